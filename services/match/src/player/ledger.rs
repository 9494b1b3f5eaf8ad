//! The ledger that lets each game change a profile exactly once.

use hoshi_store::{StoreError, Swap};

use crate::club::Club;

// What a ledger says of a game's effect. It only ever moves towards `UNDONE`.
pub(super) const APPLIED: &str = "1";
pub(super) const WITHHELD: &str = "2";
const UNDONE: &str = "3";

/// One game's effect on one profile.
pub(super) struct Entry<'a> {
    pub player: &'a str,
    pub name: String,
    pub amounts: &'a [(&'a str, i64)],
}

impl Club {
    /// Makes `also` and the entry's change, unless the ledger knows the entry.
    pub(super) async fn apply(&self, entry: &Entry<'_>, also: Swap) -> Result<bool, StoreError> {
        self.transfer(entry, also, ("", APPLIED), 1).await
    }

    /// Takes the entry's change back, and keeps it from being made later.
    pub(super) async fn undo(&self, entry: &Entry<'_>) -> Result<(), StoreError> {
        if !self.transfer(entry, Swap::default(), ("", UNDONE), 0).await? {
            self.transfer(entry, Swap::default(), (APPLIED, UNDONE), -1).await?;
        }
        Ok(())
    }

    async fn transfer(
        &self,
        entry: &Entry<'_>,
        also: Swap,
        (from, to): (&str, &str),
        times: i64,
    ) -> Result<bool, StoreError> {
        let (ledger, profile) =
            (self.player_key("ledger", entry.player), self.player_key("player", entry.player));
        let noted = also.check("HGET", &ledger, &entry.name, from).write(
            "HSET",
            &ledger,
            (&entry.name, to),
        );
        let add = |swap: Swap, &(field, amount): &(&str, i64)| {
            swap.write("HINCRBY", &profile, (field, amount * times))
        };
        entry.amounts.iter().fold(noted, add).run(self.redis()).await
    }
}
