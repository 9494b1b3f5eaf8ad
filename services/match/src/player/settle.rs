//! Rates a finished game: its two changes are worked out once, stored, and then applied.

use hoshi_go::{ByColor, Color};
use hoshi_store::StoreError;

use super::ledger::Entry;
use super::{Players, rating};
use crate::game::domain::Outcome;
use crate::game::{GameId, Summary};
use crate::shard::Field;
use crate::stored::{RatingChange, RatingChanges};

impl Players {
    /// The changes of a game that has been rated.
    pub async fn rating_changes(
        &self,
        id: GameId,
    ) -> Result<Option<ByColor<RatingChange>>, StoreError> {
        let stored: RatingChanges = self.note(id).read(&self.store).await?.unwrap_or_default();
        let [black, white] = stored.changes[..] else { return Ok(None) };
        Ok(Some(ByColor { black, white }))
    }

    /// Applies a finished game's changes, or takes an annulled game's back. Returns those in force.
    pub async fn settle_rating(
        &self,
        game: &Summary,
    ) -> Result<Option<ByColor<RatingChange>>, StoreError> {
        let (players, outcome) = (&game.players, game.outcome());
        if !game.terms.rated || matches!(outcome, Outcome::Abort(_) | Outcome::NoResult) {
            return Ok(None);
        }
        let _turn = self.rating_locks.hold(&[&players.black, &players.white]).await;
        let annulled = *outcome == Outcome::Annulment;

        // The first to be stored holds. An annulment stores none, to shut out a slower pod's.
        let mut worked_out = RatingChanges::default();
        if !annulled {
            let black = self.profile(&players.black).await?.rating;
            let ratings = ByColor { black, white: self.profile(&players.white).await?.rating };
            let changes = rating::changes(ratings, &game.terms.settings, outcome.winner());
            worked_out.changes = vec![changes.black, changes.white];
        }
        self.note(game.id).fill(&self.store, &worked_out).await?;

        let Some(changes) = self.rating_changes(game.id).await? else { return Ok(None) };
        for color in Color::BOTH {
            let RatingChange { rating, certainty, volatility, .. } = changes[color];
            let amounts = &[
                ("rating", rating),
                ("certainty", certainty),
                ("volatility", volatility),
                ("rated_games", 1),
            ];
            let entry = Entry { player: &players[color], name: format!("r{}", game.id), amounts };
            if annulled {
                self.undo(&entry).await?;
            } else {
                self.apply(&entry, self.store.begin()).await?;
            }
        }
        Ok((!annulled).then_some(changes))
    }

    fn note(&self, id: GameId) -> Field {
        id.note(&self.store, "rating")
    }
}
