//! Players: their ratings, their Authority and what they are restricted from.
//!
//! Nobody registers. A player id with no keys has a new player's profile.

mod authority;
mod handicap;
mod ledger;
mod pair;
mod rating;
mod restriction;
mod settle;
mod withdrawal;

use std::sync::Arc;

use hoshi_store::StoreError;

pub use self::handicap::{KOMI_RANGE, MAX_STONES, head_start, suggest, usual_komi};
use self::rating::Rating;
pub use self::rating::rank_text;
pub use self::restriction::Restrictions;
pub use self::settle::noted_changes;
pub use self::withdrawal::Withdrawal;
use crate::clock::Millis;
use crate::game::Games;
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
    /// Rated games that the same two players may begin in a day. Further ones are unrated
    #[arg(long, env = "HOSHI_MAX_PAIR_RATED_GAMES", value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(..=10_000))]
    max_pair_rated_games: u32,
    /// Rating points that a player may gain from one opponent in a day
    #[arg(long, env = "HOSHI_MAX_PAIR_RATING_GAIN", value_name = "POINTS", default_value_t = 350)]
    max_pair_rating_gain: u32,
}

/// Owns `player:PLAYER`, `ledger:PLAYER`, `rated:DIGEST:PLAYER`, `gained:DIGEST:PLAYER`,
/// `partner:DIGEST:PLAYER`, and the notes `rating` and `ledger ...` on a game.
pub struct Players {
    store: Arc<Store>,
    games: Arc<Games>,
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
    pub is_program: bool,
}

impl Players {
    /// Reads nothing yet.
    pub fn new(games: Arc<Games>, config: Config) -> Self {
        Self { store: Arc::clone(&games.store), games, config, rating_locks: Locks::default() }
    }

    /// A player's profile as it is now.
    pub async fn profile(&self, player: &str) -> Result<Profile, StoreError> {
        let fields = ["rating", "certainty", "volatility", "rated_games", "authority", "program"];
        let sums: [Option<i64>; 6] = self
            .store
            .query(redis::cmd("HMGET").arg(self.profile_key(player)).arg(&fields))
            .await?;
        let [rating, certainty, volatility, rated_games, authority, program] =
            sums.map(Option::unwrap_or_default);
        Ok(Profile {
            rating: Rating::after(RatingChange { before: 0, rating, certainty, volatility }),
            rated_games: rated_games as i32,
            authority: authority as i32,
            is_program: program != 0,
        })
    }

    /// Marks a player as a program, or as a person.
    pub async fn set_program(&self, player: &str, is_program: bool) -> Result<(), StoreError> {
        let key = self.profile_key(player);
        self.store.query(redis::cmd("HSET").arg(key).arg("program").arg(is_program)).await
    }

    fn profile_key(&self, player: &str) -> String {
        self.store.player_key("player", player)
    }
}
