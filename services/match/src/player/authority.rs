//! The Authority that afterwords earn.

use hoshi_go::Color;
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::{StoreError, Swap};

use super::ledger::{APPLIED, Entry, WITHHELD};
use crate::club::{Club, MAX_ATTEMPTS};
use crate::game::Record;

impl Club {
    /// Gives an afterword's author one Authority, unless they have had one with this partner
    /// within the interval.
    pub async fn grant_authority(
        &self,
        record: &Record,
        author: Color,
        sent_ms: i64,
    ) -> Result<(), Refusal> {
        let entry = authority_entry(record, author);
        let ledger = self.player_key("ledger", entry.player);
        let partner = format!("p{}", record.players[author.opponent()]);
        for _ in 0..MAX_ATTEMPTS {
            let [state, last]: [Option<String>; 2] = self
                .redis()
                .query(redis::cmd("HMGET").arg(&ledger).arg(&entry.name).arg(&partner))
                .await?;
            if state.is_some() {
                return Ok(());
            }
            let last_ms = last.as_deref().and_then(|last| last.parse::<i64>().ok());
            if last_ms
                .is_some_and(|last_ms| (sent_ms - last_ms).abs() < self.config.authority_interval.0)
            {
                return Ok(self
                    .redis()
                    .query(redis::cmd("HSETNX").arg(&ledger).arg(&entry.name).arg(WITHHELD))
                    .await?);
            }
            let unchanged =
                Swap::default().check("HGET", &ledger, &partner, last.unwrap_or_default());
            let noted = unchanged.write(
                "HSET",
                &ledger,
                (&partner, last_ms.map_or(sent_ms, |last| last.max(sent_ms))),
            );
            if self.apply(&entry, noted).await? {
                return Ok(());
            }
        }
        Err(Reason::Contended.into())
    }

    pub async fn revoke_authority(&self, record: &Record, author: Color) -> Result<(), StoreError> {
        self.undo(&authority_entry(record, author)).await
    }

    pub async fn has_authority_from(
        &self,
        record: &Record,
        author: Color,
    ) -> Result<bool, StoreError> {
        let entry = authority_entry(record, author);
        let mut read = redis::cmd("HGET");
        let state: Option<String> = self
            .redis()
            .query(read.arg(self.player_key("ledger", entry.player)).arg(entry.name))
            .await?;
        Ok(state.as_deref() == Some(APPLIED))
    }
}

fn authority_entry(record: &Record, author: Color) -> Entry<'_> {
    Entry {
        player: &record.players[author],
        name: format!("a{}", record.id),
        amounts: &[("authority", 1)],
    }
}
