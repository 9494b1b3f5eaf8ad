//! Automatic pairing. For a live seek the player's own calls do the looking, so only a player who is
//! there looks. A job looks for a correspondence seek.

mod actions;
mod partner;
mod seek;
mod store;

use std::sync::Arc;

use hoshi_store::{Shard, Shards};
use parse_display::{Display, FromStr};

use self::seek::Window;
pub use self::seek::{Pool, Seek};
use crate::clock::Millis;
use crate::game::GameId;
use crate::game::domain::Policy;
use crate::history::History;
use crate::lobby::Lobby;
use crate::player::Players;
use crate::seating::Seating;
use crate::shard::{Job, Store};

/// All seeks are in one shard, so that one script can pair any two.
const SHARD: Shard = Shard(0);

/// The settings of pairing.
#[derive(Clone, Copy, Debug, clap::Args)]
#[group(skip)]
pub struct Config {
    /// The time for a move in a correspondence game that pairing makes
    #[arg(long, env = "HOSHI_CORRESPONDENCE_MOVE_TIME", value_name = "TIME", default_value = "24h", value_parser = Millis::at_least(1000))]
    correspondence_move_time: Millis,
    /// How many ranks apart two players may be when pairing begins
    #[arg(long, env = "HOSHI_PAIRING_WINDOW", value_name = "RANKS", default_value_t = 2)]
    pairing_window: u32,
    /// The wait for which that window widens by one rank
    #[arg(long, env = "HOSHI_PAIRING_WIDENS_EVERY", value_name = "TIME", default_value = "5s", value_parser = Millis::at_least(10))]
    pairing_widens_every: Millis,
    /// How long pairing keeps two players apart after their game was aborted
    #[arg(long, env = "HOSHI_PAIRING_AFTER_ABORT", value_name = "TIME", default_value = "10m", value_parser = Millis::at_least(0))]
    pairing_after_abort: Millis,
    /// How long a correspondence seek stands unless it is renewed
    #[arg(long, env = "HOSHI_CORRESPONDENCE_SEEK_TTL", value_name = "TIME", default_value = "7days", value_parser = Millis::at_least(1000))]
    correspondence_seek_ttl: Millis,
}

/// Owns `seek:PLAYER`, `pool:LINES:PACE:DIGEST` and `pairing:ID`.
pub struct Pairing {
    pub config: Config,
    /// The time for a move in a live game.
    pub live_move_time: Millis,
    pub policy: Policy,
    pub store: Arc<Store>,
    pub players: Arc<Players>,
    pub lobby: Arc<Lobby>,
    pub history: Arc<History>,
    pub seating: Arc<Seating>,
}

/// Two seeks were paired for this game, which may not have begun yet.
#[derive(Clone, Copy, Display, FromStr)]
#[display("pairing {0}")]
pub struct PairingJob(pub GameId);

/// This player's correspondence seek is due to look for a partner again.
#[derive(Clone, Display, FromStr)]
#[display("seek {0}")]
pub struct SeekJob(pub String);

impl Pairing {
    /// How far apart in rank two players may be.
    pub fn window(&self) -> Window {
        Window { ranks: self.config.pairing_window, widens_every: self.config.pairing_widens_every }
    }

    /// The time since the Unix epoch by which seeks are judged.
    pub fn now_ms(&self) -> i64 {
        self.store.now_ms(SHARD)
    }

    /// How long a seek in this pool lasts unless it is renewed.
    fn life_ms(&self, pool: Pool) -> i64 {
        if pool.correspondence {
            self.config.correspondence_seek_ttl
        } else {
            self.policy.presence_lease
        }
        .0
    }
}

impl Job for PairingJob {
    fn shard(&self, _: Shards) -> Shard {
        SHARD
    }
}

impl Job for SeekJob {
    fn shard(&self, _: Shards) -> Shard {
        SHARD
    }
}
