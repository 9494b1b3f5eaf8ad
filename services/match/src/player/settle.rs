//! Rates a finished game: its two changes are worked out once, stored, and then applied.

use hoshi_go::{ByColor, Color};
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::{StoreError, pack, unpack};

use super::ledger::{APPLIED, Entry, RATING};
use super::{Players, rating};
use crate::game::domain::Outcome;
use crate::game::store::{Finished, Note};
use crate::game::{GameId, Summary};
use crate::shard::MAX_ATTEMPTS;
use crate::stored::{RatingChange, RatingChanges};

const NOTE: &str = "rating";

/// The changes of a game that has been rated, from notes that have been read already.
pub fn noted_changes(game: &Finished) -> Result<Option<ByColor<RatingChange>>, StoreError> {
    Ok(game.notes.get(NOTE).map(|note| unpack(note)).transpose()?.and_then(by_color))
}

fn by_color(stored: RatingChanges) -> Option<ByColor<RatingChange>> {
    let [black, white] = stored.changes[..] else { return None };
    Some(ByColor { black, white })
}

impl Players {
    /// The changes of a game that has been rated.
    pub async fn rating_changes(
        &self,
        id: GameId,
    ) -> Result<Option<ByColor<RatingChange>>, StoreError> {
        Ok(self.note(id).read().await?.and_then(by_color))
    }

    /// Erases what a game says of one seat's rating. Returns false if the game changed meanwhile.
    pub async fn forget_rating(&self, id: GameId, seat: Color) -> Result<bool, StoreError> {
        let Some(mut changes) = self.rating_changes(id).await? else { return Ok(true) };
        let note = |it: ByColor<_>| pack(&RatingChanges { changes: vec![it.black, it.white] });
        let old = note(changes);
        changes[seat] = RatingChange::default();
        self.note(id).replace(&mut self.store.begin(), old, note(changes)).await
    }

    /// Applies a finished game's changes, or takes an annulled game's back. Returns what its end did
    /// to the ratings, and then what its annulment did.
    pub async fn settle_rating(
        &self,
        game: &Summary,
    ) -> Result<[Option<ByColor<RatingChange>>; 2], Refusal> {
        let (players, outcome) = (&game.players, game.outcome());
        if !game.terms.rated {
            return Ok([None, None]);
        }
        if matches!(outcome, Outcome::Abort(_) | Outcome::NoResult) {
            return Ok(self.uncount(game.id, players).await.map(|()| [None, None])?);
        }
        let _turn = self.rating_locks.hold(&[&players.black, &players.white]).await;
        let annulled = *outcome == Outcome::Annulment;

        // The first to be stored holds. An annulment stores none, to shut out a slower pod's.
        let mut worked_out = RatingChanges::default();
        if !annulled {
            let black = self.profile(&players.black).await?;
            let profiles = ByColor { black, white: self.profile(&players.white).await? };
            let ratings = ByColor::from_fn(|color| profiles[color].rating);
            let changes = rating::changes(ratings, &game.terms.settings, outcome.winner());
            for color in Color::BOTH {
                let rating = changes[color].rating.min(self.gain_left(players, color).await?);
                // The game ends a rest, so what that has cost is stored with it.
                let rest = ratings[color].sum().certainty - profiles[color].sum.certainty;
                let certainty = changes[color].certainty + rest;
                worked_out.changes.push(RatingChange { rating, certainty, ..changes[color] });
            }
        }
        if self.note(game.id).get().await?.is_empty() {
            self.note(game.id).replace(&mut self.store.begin(), "", pack(&worked_out)).await?;
        }

        let Some(changes) = self.rating_changes(game.id).await? else { return Ok([None, None]) };
        let mut taken_back = changes;
        for color in game.seats() {
            // An imported rating has replaced what earlier games did, so there is none of that to take back.
            let is_replaced = annulled
                && self.profile(&players[color]).await?.details.import_time_ms > game.ended_ms();
            let RatingChange { rating, certainty, volatility, .. } =
                if is_replaced { RatingChange::default() } else { changes[color] };
            let amounts = &[
                ("rating", rating),
                ("certainty", certainty),
                ("volatility", volatility),
                ("rated_games", 1),
            ];
            let entry = Entry { game, seat: color, kind: RATING, amounts };
            if annulled {
                self.undo(&entry).await?;
                let before =
                    rating::billionths(self.profile(&players[color]).await?.rating.0.rating)
                        + rating;
                taken_back[color] = RatingChange { before, rating: -rating, ..Default::default() };
            } else {
                self.apply(&entry, rating).await?;
            }
            self.enrol(&players[color]).await?;
        }
        Ok([Some(changes), annulled.then_some(taken_back)])
    }

    async fn apply(&self, entry: &Entry<'_>, gain: i64) -> Result<(), Refusal> {
        for _ in 0..MAX_ATTEMPTS {
            let (state, mut transaction) = self.begin(entry).await?;
            self.note_gain(&mut transaction, &entry.game.players, entry.seat, gain);
            let player = &entry.game.players[entry.seat];
            transaction.write("HSET", &self.profile_key(player), ("rated_ms", self.now_ms(player)));
            if !state.is_empty() || self.commit(entry, transaction, APPLIED, 1).await? {
                return Ok(());
            }
        }
        Err(Reason::Contended.into())
    }

    fn note(&self, id: GameId) -> Note<'_> {
        self.games.logs.note(id, NOTE)
    }
}
