//! Mutes and suspensions, as the moderation service has ordered them.

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::StoreError;

use crate::club::Club;
use crate::stored::{self, Restriction};

impl Club {
    /// With no end, lifts the restriction for good: imposing it afterwards does nothing.
    pub async fn set_restriction(
        &self,
        player: &str,
        sanction: &str,
        suspension: bool,
        end_ms: Option<i64>,
    ) -> Result<(), StoreError> {
        let restriction =
            stored::pack(&Restriction { suspension, end_time_ms: end_ms.unwrap_or(0) });
        let mut write = redis::cmd(if end_ms.is_some() { "HSETNX" } else { "HSET" });
        self.redis()
            .query(
                write.arg(self.player_key("restrictions", player)).arg(sanction).arg(restriction),
            )
            .await
    }

    pub async fn check_may_write(&self, player: &str) -> Result<(), Refusal> {
        if self.restrictions(player).await?.is_empty() { Ok(()) } else { Err(Reason::Muted.into()) }
    }

    pub async fn check_may_start(&self, player: &str) -> Result<(), Refusal> {
        if self.is_suspended(player).await? { Err(Reason::Suspended.into()) } else { Ok(()) }
    }

    pub async fn is_suspended(&self, player: &str) -> Result<bool, StoreError> {
        Ok(self.restrictions(player).await?.iter().any(|restriction| restriction.suspension))
    }

    /// Those in force.
    async fn restrictions(&self, player: &str) -> Result<Vec<Restriction>, StoreError> {
        let all: Vec<Vec<u8>> = self
            .redis()
            .query(redis::cmd("HVALS").arg(self.player_key("restrictions", player)))
            .await?;
        let mut all = all
            .iter()
            .map(|bytes| stored::unpack(bytes))
            .collect::<Result<Vec<Restriction>, _>>()?;
        let now_ms = self.now_ms(self.shard_of(player));
        all.retain(|restriction| restriction.end_time_ms > now_ms);
        Ok(all)
    }
}
