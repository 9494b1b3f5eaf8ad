//! Players: their profiles, ratings and Authority, how they are found, and what they are restricted from.
//!
//! Nobody registers. A player id with no keys has a new player's profile.

mod authority;
mod directory;
mod handicap;
mod ledger;
mod pair;
mod profile;
mod rating;
mod restriction;
mod settle;
#[cfg(test)]
mod simulation;
mod withdrawal;

use std::sync::Arc;

pub use self::directory::List;
pub use self::handicap::{KOMI_RANGE, MAX_STONES, head_start, suggest, usual_komi};
pub use self::profile::Profile;
pub use self::rating::{Rating, parse_rank, rank_text};
pub use self::restriction::Restrictions;
pub use self::settle::noted_changes;
pub use self::withdrawal::Withdrawal;
use crate::clock::Millis;
use crate::game::Games;
use crate::leavers::Leavers;
use crate::locks::Locks;
use crate::shard::Store;

/// The settings of ratings and Authority.
#[derive(Clone, Copy, Debug, clap::Args)]
#[group(skip)]
pub struct Config {
    /// How often a player can earn Authority with the same partner
    #[arg(long, env = "HOSHI_AUTHORITY_INTERVAL", value_name = "TIME", default_value = "24h", value_parser = Millis::at_least(0))]
    authority_interval: Millis,
    /// Rated games that the same two players may begin in a day. Further ones are unrated
    #[arg(long, env = "HOSHI_MAX_PAIR_RATED_GAMES", value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(..=10_000))]
    max_pair_rated_games: u32,
    /// Rating points that a player may gain from one opponent in a day
    #[arg(long, env = "HOSHI_MAX_PAIR_RATING_GAIN", value_name = "POINTS", default_value_t = 350)]
    max_pair_rating_gain: u32,
    /// The deviation from which a rank is provisional
    #[arg(long, env = "HOSHI_PROVISIONAL_DEVIATION", value_name = "POINTS", default_value_t = 160)]
    provisional_deviation: u32,
    /// Each such time without a rated game widens a player's deviation as one rating period does
    #[arg(long, env = "HOSHI_REST_PERIOD", value_name = "TIME", default_value = "2days", value_parser = Millis::at_least(1))]
    rest_period: Millis,
    /// How long a player counts as online after they were last seen
    #[arg(long, env = "HOSHI_ONLINE_FOR", value_name = "TIME", default_value = "2m", value_parser = Millis::at_least(1000))]
    online_for: Millis,
}

/// Owns `player:PLAYER`, `ledger:PLAYER`, `rated:DIGEST:PLAYER`, `gained:DIGEST:PLAYER`,
/// `partner:DIGEST:PLAYER`, `directory`, and the notes `rating` and `ledger ...` on a game.
pub struct Players {
    store: Arc<Store>,
    games: Arc<Games>,
    leavers: Arc<Leavers>,
    config: Config,
    /// Rates one player's games in turn. When many end together, each would otherwise be worked out
    /// from the same rating, and together they would move it too far.
    rating_locks: Locks,
}

impl Players {
    /// Reads nothing yet.
    pub fn new(games: Arc<Games>, leavers: Arc<Leavers>, config: Config) -> Self {
        Self {
            store: Arc::clone(&games.store),
            games,
            leavers,
            config,
            rating_locks: Locks::default(),
        }
    }

    fn profile_key(&self, player: &str) -> String {
        self.store.player_key("player", player)
    }
}
