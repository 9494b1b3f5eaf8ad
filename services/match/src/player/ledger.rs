//! The ledger that lets each game change a profile exactly once.
//!
//! An entry is written together with the profile, so it starts in the player's ledger. When its game
//! is archived it moves to a note on the game. The profile counts such moves, so that a writer who
//! looked in both places during one starts again.

use hoshi_go::Color;
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::{StoreError, Transaction};

use super::Players;
use crate::game::store::Note;
use crate::game::{Initial, Summary};
use crate::shard::{Field, MAX_ATTEMPTS};

// What a ledger says of a game's effect. It only ever moves towards `UNDONE`.
pub(super) const APPLIED: &[u8] = b"1";
pub(super) const WITHHELD: &[u8] = b"2";
const UNDONE: &[u8] = b"3";

pub(super) const RATING: char = 'r';
pub(super) const AUTHORITY: char = 'a';

/// One game's effect on one profile.
pub(super) struct Entry<'a> {
    pub game: &'a Summary,
    pub seat: Color,
    pub kind: char,
    /// What is added to each of the profile's fields.
    pub amounts: &'a [(&'a str, i64)],
}

impl Players {
    /// Moves a game's entries out of its players' ledgers, into notes on the game.
    pub async fn close_ledgers(&self, game: &Summary) -> Result<(), Refusal> {
        for seat in game.seats() {
            let entries = [RATING, AUTHORITY].map(|kind| Entry { game, seat, kind, amounts: &[] });
            let (fields, partner) =
                (entries.each_ref().map(|it| self.field(it)), self.partner_field(game, seat));
            let mut read = redis::cmd("HMGET");
            read.arg(&partner.key).arg(&fields[0].name).arg(&fields[1].name).arg(&partner.name);
            let (rating, authority, last_ms): (Vec<u8>, Vec<u8>, _) =
                self.store.query(&read).await?;

            let (mut transaction, mut is_done) = (self.store.begin(), true);
            for ((entry, field), state) in entries.iter().zip(&fields).zip([rating, authority]) {
                if !state.is_empty() {
                    let note = self.entry_note(entry);
                    let noted = note.get().await?;
                    is_done &= noted >= state
                        || note.replace(self.store.begin().even_if_full(), noted, &state).await?;
                    field.expect(&mut transaction, state);
                    transaction.write("HDEL", &field.key, &field.name);
                }
            }
            if let Some(last_ms) = last_ms {
                self.move_partner(&mut transaction, game, seat, last_ms);
            }
            if !transaction.is_empty() {
                let moves = self.moves(&game.players[seat]);
                transaction.even_if_full().write("HINCRBY", &moves.key, (&moves.name, 1));
                if !(is_done && transaction.commit().await?) {
                    return Err(Reason::Contended.into());
                }
            }
        }
        Ok(())
    }

    /// An entry's state, which is empty if it has none, and a transaction that fails if that changes.
    pub(super) async fn begin(
        &self,
        entry: &Entry<'_>,
    ) -> Result<(Vec<u8>, Transaction<'_>), StoreError> {
        let (mut transaction, mut state) = (self.store.begin(), Vec::new());
        for field in [self.moves(&entry.game.players[entry.seat]), self.field(entry)] {
            state = field.get(&self.store).await?.unwrap_or_default();
            field.expect(&mut transaction, &state);
        }
        if state.is_empty() {
            state = self.entry_note(entry).get().await?;
        }
        Ok((state, transaction))
    }

    /// Commits an entry's new state, and adds its amounts to the profile so many times.
    pub(super) async fn commit(
        &self,
        entry: &Entry<'_>,
        mut transaction: Transaction<'_>,
        state: &[u8],
        times: i64,
    ) -> Result<bool, StoreError> {
        self.field(entry).set(&mut transaction, state);
        let profile = self.profile_key(&entry.game.players[entry.seat]);
        for &(field, amount) in entry.amounts {
            transaction.write("HINCRBY", &profile, (field, amount * times));
        }
        transaction.commit().await
    }

    /// Takes the entry's change back, and keeps it from being made later.
    pub(super) async fn undo(&self, entry: &Entry<'_>) -> Result<(), Refusal> {
        for _ in 0..MAX_ATTEMPTS {
            let (state, transaction) = self.begin(entry).await?;
            let times = -i64::from(state == APPLIED);
            if *state >= *WITHHELD || self.commit(entry, transaction, UNDONE, times).await? {
                return Ok(());
            }
        }
        Err(Reason::Contended.into())
    }

    /// One field of a player's ledger.
    pub(super) fn ledger(&self, player: &str, name: String) -> Field {
        Field { key: self.store.player_key("ledger", player), name }
    }

    fn field(&self, Entry { game, seat, kind, .. }: &Entry<'_>) -> Field {
        self.ledger(&game.players[*seat], format!("{kind}{}", game.id))
    }

    fn entry_note(&self, Entry { game, seat, kind, .. }: &Entry<'_>) -> Note<'_> {
        self.games.logs.note(game.id, format_args!("ledger {kind}{}", Initial(*seat)))
    }

    fn moves(&self, player: &str) -> Field {
        Field { key: self.profile_key(player), name: "closed".to_owned() }
    }
}
