//! Profiles, and the rating changes that games make to them.

use hoshi_go::{ByColor, Color};
use hoshi_proto::Refusal;
use hoshi_store::{StoreError, Swap};
use tokio::sync::{Mutex, MutexGuard};
use xxhash_rust::xxh3::xxh3_64;

use super::ledger::Entry;
use super::rating::{self, Change, Rating};
use crate::club::Club;
use crate::game::domain::Outcome;
use crate::game::{GameId, Record};
use crate::stored::{self, RatingChanges};

const LOCKS: usize = 256;

pub struct Profile {
    pub rating: Rating,
    pub rated_games: i32,
    pub authority: i32,
}

/// Rates one player's games in turn on this pod. When many end together, each would otherwise be
/// worked out from the same rating, and together they would move it too far.
pub struct RatingLocks([Mutex<()>; LOCKS]);

impl RatingLocks {
    pub fn new() -> Self {
        Self(std::array::from_fn(|_| Mutex::new(())))
    }

    async fn hold(
        &self,
        players: &ByColor<String>,
    ) -> (MutexGuard<'_, ()>, Option<MutexGuard<'_, ()>>) {
        let [one, other] =
            Color::BOTH.map(|color| xxh3_64(players[color].as_bytes()) as usize % LOCKS);
        // Always the lower first, so that two games cannot wait on each other.
        let first = self.0[one.min(other)].lock().await;
        (first, if one == other { None } else { Some(self.0[one.max(other)].lock().await) })
    }
}

impl Club {
    pub async fn profile(&self, player: &str) -> Result<Profile, StoreError> {
        let fields = ["rating", "certainty", "volatility", "rated_games", "authority"];
        let sums: [Option<i64>; 5] = self
            .redis()
            .query(redis::cmd("HMGET").arg(self.player_key("player", player)).arg(&fields))
            .await?;
        let [rating, certainty, volatility, rated_games, authority] =
            sums.map(Option::unwrap_or_default);
        Ok(Profile {
            rating: Rating::after(Change { before: 0, rating, certainty, volatility }),
            rated_games: rated_games as i32,
            authority: authority as i32,
        })
    }

    /// The changes of a game that has been rated.
    pub async fn rating_changes(&self, id: GameId) -> Result<Option<ByColor<Change>>, StoreError> {
        let mut read = redis::cmd("HGET");
        let bytes: Option<Vec<u8>> =
            self.redis().query(read.arg(self.games.store.key(id, "notes")).arg("rating")).await?;
        let stored: RatingChanges =
            bytes.map(|bytes| stored::unpack(&bytes)).transpose()?.unwrap_or_default();
        let [black, white] = stored.changes[..] else { return Ok(None) };
        Ok(Some(ByColor { black: black.into(), white: white.into() }))
    }

    /// Applies a finished game's changes, or takes an annulled game's back. Returns those in force.
    pub async fn settle_rating(&self, record: &Record) -> Result<Option<ByColor<Change>>, Refusal> {
        let (terms, players) = (&record.game.terms, &record.players);
        let Some(outcome) = record.game.outcome().filter(|_| terms.rated) else { return Ok(None) };
        let _turn = self.rating_locks.hold(players).await;
        let annulled = match outcome {
            Outcome::Abort(_) | Outcome::NoResult => return Ok(None),
            Outcome::Annulment => true,
            Outcome::Count(_) | Outcome::Forfeit(_) => false,
        };

        // The first to be stored holds. An annulment stores none, to shut out a slower pod's.
        let mut worked_out = RatingChanges::default();
        if !annulled {
            let (black, white) = (
                self.profile(&players.black).await?.rating,
                self.profile(&players.white).await?.rating,
            );
            let changes =
                rating::changes(ByColor { black, white }, &terms.settings, outcome.winner());
            worked_out.changes = vec![changes.black.into(), changes.white.into()];
        }
        let notes = self.games.store.key(record.id, "notes");
        self.redis()
            .query::<()>(
                redis::cmd("HSETNX").arg(notes).arg("rating").arg(stored::pack(&worked_out)),
            )
            .await?;

        let Some(changes) = self.rating_changes(record.id).await? else { return Ok(None) };
        for color in Color::BOTH {
            let Change { rating, certainty, volatility, .. } = changes[color];
            let amounts = [
                ("rating", rating),
                ("certainty", certainty),
                ("volatility", volatility),
                ("rated_games", 1),
            ];
            let entry = Entry {
                player: &players[color],
                name: format!("r{}", record.id),
                amounts: &amounts,
            };
            if annulled {
                self.undo(&entry).await?
            } else {
                self.apply(&entry, Swap::default()).await.map(drop)?
            }
        }
        Ok((!annulled).then_some(changes))
    }
}

impl From<Change> for stored::rating_changes::Change {
    fn from(Change { before, rating, certainty, volatility }: Change) -> Self {
        Self { before, rating, certainty, volatility }
    }
}

impl From<stored::rating_changes::Change> for Change {
    fn from(stored: stored::rating_changes::Change) -> Self {
        Self {
            before: stored.before,
            rating: stored.rating,
            certainty: stored.certainty,
            volatility: stored.volatility,
        }
    }
}
