//! Mutes and suspensions, as the moderation service has ordered them.

use std::sync::Arc;

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::{StoreError, pack, unpack};

use super::withdrawal::Withdrawal;
use crate::shard::Store;
use crate::stored::Restriction;

/// Owns `restrictions:PLAYER`.
pub struct Restrictions {
    pub store: Arc<Store>,
}

impl Restrictions {
    /// Imposes a sanction's restriction until `end_ms`. With no end it lifts the restriction for
    /// good, so that imposing it afterwards does nothing. A suspension withdraws the player's offers.
    pub async fn set(
        &self,
        player: &str,
        sanction: &str,
        suspension: bool,
        end_ms: Option<i64>,
    ) -> Result<(), StoreError> {
        let restriction = pack(&Restriction { suspension, end_time_ms: end_ms.unwrap_or(0) });
        let (key, mut transaction) = (self.key(player), self.store.begin());
        if let Some(end_ms) = end_ms {
            transaction.check("HGET", &key, sanction, "");
            if suspension && end_ms > self.store.now_ms(self.store.shards.of(player)) {
                self.store.enqueue(&mut transaction, &Withdrawal::All { player: player.into() }, 0);
            }
        }
        transaction.write("HSET", &key, (sanction, restriction)).commit().await.map(drop)
    }

    /// Refuses chat and free text to a player who is muted or suspended.
    pub async fn check_may_write(&self, player: &str) -> Result<(), Refusal> {
        if self.in_force(player).await?.is_empty() { Ok(()) } else { Err(Reason::Muted.into()) }
    }

    /// Whether a player is kept from new games.
    pub async fn is_suspended(&self, player: &str) -> Result<bool, StoreError> {
        Ok(self.in_force(player).await?.iter().any(|restriction| restriction.suspension))
    }

    async fn in_force(&self, player: &str) -> Result<Vec<Restriction>, StoreError> {
        let all: Vec<Vec<u8>> = self.store.query(redis::cmd("HVALS").arg(self.key(player))).await?;
        let mut all: Vec<Restriction> =
            all.iter().map(|it| unpack(it)).collect::<Result<_, _>>()?;
        let now_ms = self.store.now_ms(self.store.shards.of(player));
        all.retain(|restriction| restriction.end_time_ms > now_ms);
        Ok(all)
    }

    fn key(&self, player: &str) -> String {
        self.store.player_key("restrictions", player)
    }
}
