//! The ledger that lets each game change a profile exactly once.

use hoshi_store::{StoreError, Transaction};

use super::Players;
use crate::shard::Field;

// What a ledger says of a game's effect. It only ever moves towards `UNDONE`.
pub(super) const APPLIED: &str = "1";
pub(super) const WITHHELD: &str = "2";
const UNDONE: &str = "3";

/// One game's effect on one profile.
pub(super) struct Entry<'a> {
    pub player: &'a str,
    pub name: String,
    /// What is added to each of the profile's fields.
    pub amounts: &'a [(&'a str, i64)],
}

impl Players {
    /// One field of a player's ledger.
    pub(super) fn ledger(&self, player: &str, name: &str) -> Field {
        Field { key: self.store.player_key("ledger", player), name: name.to_owned() }
    }

    /// Commits `also` with the entry's change, unless the ledger knows the entry.
    pub(super) async fn apply(
        &self,
        entry: &Entry<'_>,
        also: Transaction<'_>,
    ) -> Result<bool, StoreError> {
        self.transfer(entry, also, ("", APPLIED), 1).await
    }

    /// Takes the entry's change back, and keeps it from being made later.
    pub(super) async fn undo(&self, entry: &Entry<'_>) -> Result<(), StoreError> {
        if !self.transfer(entry, self.store.begin(), ("", UNDONE), 0).await? {
            self.transfer(entry, self.store.begin(), (APPLIED, UNDONE), -1).await?;
        }
        Ok(())
    }

    async fn transfer(
        &self,
        entry: &Entry<'_>,
        mut transaction: Transaction<'_>,
        (from, to): (&str, &str),
        times: i64,
    ) -> Result<bool, StoreError> {
        let state = self.ledger(entry.player, &entry.name);
        state.expect(&mut transaction, from);
        state.set(&mut transaction, to);
        for &(field, amount) in entry.amounts {
            transaction.write("HINCRBY", &self.profile_key(entry.player), (field, amount * times));
        }
        transaction.commit().await
    }
}
