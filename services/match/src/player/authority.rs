//! The Authority that afterwords earn.

use hoshi_go::Color;
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::StoreError;

use super::Players;
use super::ledger::{APPLIED, Entry, WITHHELD};
use crate::game::Summary;
use crate::shard::MAX_ATTEMPTS;

impl Players {
    /// Gives an afterword's author one Authority, unless they have had one with this partner
    /// within the interval.
    pub async fn grant_authority(
        &self,
        game: &Summary,
        author: Color,
        sent_ms: i64,
    ) -> Result<(), Refusal> {
        let entry = entry(game, author);
        let state = self.ledger(entry.player, &entry.name);
        let partner = self.ledger(entry.player, &format!("p{}", game.players[author.opponent()]));
        for _ in 0..MAX_ATTEMPTS {
            if state.get::<String>(&self.store).await?.is_some() {
                return Ok(());
            }
            let last: String = partner.get(&self.store).await?.unwrap_or_default();
            let last_ms = last.parse::<i64>().ok();
            let mut transaction = self.store.begin();
            if last_ms.is_some_and(|ms| (sent_ms - ms).abs() < self.config.authority_interval.0) {
                state.expect(&mut transaction, "");
                state.set(&mut transaction, WITHHELD);
                return Ok(transaction.commit().await.map(drop)?);
            }
            partner.expect(&mut transaction, last);
            partner.set(&mut transaction, sent_ms.max(last_ms.unwrap_or(0)).to_string());
            if self.apply(&entry, transaction).await? {
                return Ok(());
            }
        }
        Err(Reason::Contended.into())
    }

    /// Takes back the Authority from an afterword, and keeps it from being granted later.
    pub async fn revoke_authority(&self, game: &Summary, author: Color) -> Result<(), StoreError> {
        self.undo(&entry(game, author)).await
    }

    /// Whether the author's afterword in this game has earned them Authority.
    pub async fn has_authority_from(
        &self,
        game: &Summary,
        author: Color,
    ) -> Result<bool, StoreError> {
        let Entry { player, name, .. } = entry(game, author);
        let state: Option<String> = self.ledger(player, &name).get(&self.store).await?;
        Ok(state.as_deref() == Some(APPLIED))
    }
}

fn entry(game: &Summary, author: Color) -> Entry<'_> {
    let (player, name) = (&game.players[author], format!("a{}", game.id));
    Entry { player, name, amounts: &[("authority", 1)] }
}
