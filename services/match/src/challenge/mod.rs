//! Offers of a game. A challenge's game takes its id, so one challenge can make only one game.

mod actions;
mod domain;
mod limits;
mod rematch;
mod settle;
mod store;
mod view;

use std::sync::Arc;

use hoshi_store::{Shard, Shards};
use parse_display::{Display, FromStr};

pub use self::domain::{Answer, Challenge, Offer};
pub use self::store::OPEN;
use crate::blocks::Blocks;
use crate::clock::Millis;
use crate::feed::Feed;
use crate::game::{GameId, Games, SharedList};
use crate::history::History;
use crate::locks::Locks;
use crate::player::Players;
use crate::seating::Seating;
use crate::shard::{Job, Store};

/// The limits on challenges, and how long they last.
#[derive(Clone, Copy, Debug, clap::Args)]
#[group(skip)]
pub struct Config {
    /// Pending challenges that one player may have sent, and may have received
    #[arg(long, env = "HOSHI_MAX_PLAYER_CHALLENGES", value_name = "N", default_value_t = 100)]
    max_player_challenges: u32,
    /// Pending challenges that one player may have open to anyone
    #[arg(long, env = "HOSHI_MAX_OPEN_CHALLENGES", value_name = "N", default_value_t = 5)]
    max_open_challenges: u32,
    /// Pending challenges that one player may have sent to one other
    #[arg(long, env = "HOSHI_MAX_PAIR_CHALLENGES", value_name = "N", default_value_t = 5)]
    max_pair_challenges: u32,
    /// Challenges that one player may send to one other in an hour
    #[arg(
        long,
        env = "HOSHI_MAX_PAIR_CHALLENGES_PER_HOUR",
        value_name = "N",
        default_value = "30"
    )]
    max_pair_challenges_per_hour: u32,
    /// How long a challenge to a live game lasts, unless it says
    #[arg(long, env = "HOSHI_LIVE_CHALLENGE_TTL", value_name = "TIME", default_value = "10m", value_parser = Millis::at_least(1000))]
    live_challenge_ttl: Millis,
    /// How long a challenge to a correspondence game lasts, unless it says
    #[arg(long, env = "HOSHI_CORRESPONDENCE_CHALLENGE_TTL", value_name = "TIME", default_value = "7days", value_parser = Millis::at_least(1000))]
    correspondence_challenge_ttl: Millis,
}

/// Owns `challenge:ID`, `open-challenges`, `challenges-sent:PLAYER`, `challenges-received:PLAYER`,
/// `challenged:DIGEST:PLAYER` and the `rematch` note on a game.
pub struct Challenges {
    pub config: Config,
    pub store: Arc<Store>,
    pub games: Arc<Games>,
    pub feed: Arc<Feed>,
    pub history: Arc<History>,
    pub seating: Arc<Seating>,
    pub players: Arc<Players>,
    pub blocks: Arc<Blocks>,
    /// Takes one challenger's offers in turn, so that a burst of them cannot all pass the limits.
    pub locks: Locks,
    /// The challenges that anyone may accept, under the name [`OPEN`].
    pub open: SharedList,
}

/// The challenge has changed, or is due to expire.
#[derive(Clone, Copy, Display, FromStr)]
#[display("challenge {0}")]
pub struct ChallengeJob(pub GameId);

impl Job for ChallengeJob {
    fn shard(&self, _: Shards) -> Shard {
        self.0.shard()
    }
}
