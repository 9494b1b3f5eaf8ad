//! Players: their ratings, their Authority and what they are restricted from.
//!
//! Nobody registers. A player id with no keys has a new player's profile.

mod authority;
mod handicap;
mod ledger;
mod rating;
mod restriction;
mod settle;

use std::sync::Arc;

use hoshi_store::StoreError;

pub use self::handicap::suggest;
use self::rating::Rating;
pub use self::restriction::Restrictions;
use crate::clock::Millis;
use crate::locks::Locks;
use crate::shard::Store;
use crate::stored::RatingChange;

/// The settings of ratings and Authority.
#[derive(Clone, Copy, Debug, clap::Args)]
#[group(skip)]
pub struct Config {
    /// How often a player can earn Authority with the same partner
    #[arg(long, env = "HOSHI_AUTHORITY_INTERVAL", value_name = "TIME", default_value = "24h", value_parser = Millis::at_least(0))]
    authority_interval: Millis,
}

/// Owns `player:PLAYER`, `ledger:PLAYER` and the `rating` note on a game.
pub struct Players {
    store: Arc<Store>,
    config: Config,
    /// Rates one player's games in turn. When many end together, each would otherwise be worked out
    /// from the same rating, and together they would move it too far.
    rating_locks: Locks,
}

/// What the club knows of one player.
pub struct Profile {
    pub rating: Rating,
    pub rated_games: i32,
    pub authority: i32,
}

impl Players {
    /// Reads nothing yet.
    pub fn new(store: Arc<Store>, config: Config) -> Self {
        Self { store, config, rating_locks: Locks::default() }
    }

    /// A player's profile as it is now.
    pub async fn profile(&self, player: &str) -> Result<Profile, StoreError> {
        let fields = ["rating", "certainty", "volatility", "rated_games", "authority"];
        let sums: [Option<i64>; 5] = self
            .store
            .query(redis::cmd("HMGET").arg(self.profile_key(player)).arg(&fields))
            .await?;
        let [rating, certainty, volatility, rated_games, authority] =
            sums.map(Option::unwrap_or_default);
        Ok(Profile {
            rating: Rating::after(RatingChange { before: 0, rating, certainty, volatility }),
            rated_games: rated_games as i32,
            authority: authority as i32,
        })
    }

    fn profile_key(&self, player: &str) -> String {
        self.store.player_key("player", player)
    }
}
