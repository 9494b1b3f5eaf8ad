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

    /// Applies a finished game's changes, or takes an annulled game's back. Returns what its end did
    /// to the ratings, and then what its annulment did.
    pub async fn settle_rating(
        &self,
        game: &Summary,
    ) -> Result<[Option<ByColor<RatingChange>>; 2], StoreError> {
        let (players, outcome) = (&game.players, game.outcome());
        if !game.terms.rated {
            return Ok([None, None]);
        }
        if matches!(outcome, Outcome::Abort(_) | Outcome::NoResult) {
            return self.uncount(game.id, players).await.map(|()| [None, None]);
        }
        let _turn = self.rating_locks.hold(&[&players.black, &players.white]).await;
        let annulled = *outcome == Outcome::Annulment;

        // The first to be stored holds. An annulment stores none, to shut out a slower pod's.
        let mut worked_out = RatingChanges::default();
        if !annulled {
            let black = self.profile(&players.black).await?.rating;
            let ratings = ByColor { black, white: self.profile(&players.white).await?.rating };
            let changes = rating::changes(ratings, &game.terms.settings, outcome.winner());
            for color in Color::BOTH {
                let rating = changes[color].rating.min(self.gain_left(players, color).await?);
                worked_out.changes.push(RatingChange { rating, ..changes[color] });
            }
        }
        self.note(game.id).fill(&self.store, &worked_out).await?;

        let Some(changes) = self.rating_changes(game.id).await? else { return Ok([None, None]) };
        let mut taken_back = changes;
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
                let before =
                    rating::billionths(self.profile(entry.player).await?.rating.0.rating) + rating;
                taken_back[color] = RatingChange { before, rating: -rating, ..Default::default() };
            } else {
                self.apply(&entry, self.note_gain(players, color, rating)).await?;
            }
        }
        Ok([Some(changes), annulled.then_some(taken_back)])
    }

    fn note(&self, id: GameId) -> Field {
        id.note(&self.store, "rating")
    }
}
