//! Mutes and suspensions, as the moderation service has ordered them.

use std::collections::BTreeMap;
use std::sync::Arc;

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::{StoreError, Transaction, pack, unpack};

use super::withdrawal::Withdrawal;
use crate::clock::Millis;
use crate::leavers::Leavers;
use crate::shard::Store;
use crate::stored::Restriction;

/// How long a former player's lifted restriction keeps a late order from imposing it again.
const SHORTEST_LIFE: Millis = Millis::hours(24);

/// Owns `restrictions:PLAYER`, and `former-restrictions:HASH` for a player who has left.
pub struct Restrictions {
    pub store: Arc<Store>,
    pub leavers: Arc<Leavers>,
}

impl Restrictions {
    /// Imposes a sanction's restriction. One whose end is 0 lifts it for good, so that imposing it
    /// afterwards does nothing. A suspension withdraws the player's offers.
    pub async fn set(
        &self,
        player: &str,
        sanction: &str,
        restriction: Restriction,
    ) -> Result<(), StoreError> {
        if self.leavers.is_pending(player).await? {
            return self.set_former(&self.leavers.hash(player), sanction, restriction).await;
        }
        let mut transaction = self.begin(&self.key(player), sanction, restriction);
        if restriction.suspension && restriction.end_time_ms > self.now_ms(player) {
            self.store.enqueue(&mut transaction, &Withdrawal::All { player: player.into() }, 0);
        }
        transaction.commit().await.map(drop)
    }

    /// The same for a player who has left, by the hash of their id. It holds if they come back.
    pub async fn set_former(
        &self,
        hash: &str,
        sanction: &str,
        restriction: Restriction,
    ) -> Result<(), StoreError> {
        let key = self.former_key(hash);
        let life_ms = (restriction.end_time_ms - self.now_ms(hash)).max(SHORTEST_LIFE.0);
        let mut transaction = self.begin(&key, sanction, restriction);
        transaction.write("PEXPIRE", &key, (life_ms, "NX")).write("PEXPIRE", &key, (life_ms, "GT"));
        transaction.commit().await.map(drop)
    }

    /// Keeps the restrictions that are in force on a player who is leaving.
    pub async fn keep(&self, player: &str) -> Result<(), StoreError> {
        for (sanction, restriction) in self.in_force(player).await? {
            self.set_former(&self.leavers.hash(player), &sanction, restriction).await?;
        }
        Ok(())
    }

    /// Refuses chat and free text to a player who is muted or suspended.
    pub async fn check_may_write(&self, player: &str) -> Result<(), Refusal> {
        if self.in_force(player).await?.is_empty() { Ok(()) } else { Err(Reason::Muted.into()) }
    }

    /// What keeps a player from new games, if anything does.
    pub async fn ban(&self, player: &str) -> Result<Option<Reason>, StoreError> {
        let (is_leaving, all) =
            tokio::try_join!(self.leavers.is_leaving(player), self.in_force(player))?;
        let is_suspended = all.values().any(|restriction| restriction.suspension);
        Ok(is_leaving.then_some(Reason::PlayerLeft).or(is_suspended.then_some(Reason::Suspended)))
    }

    async fn in_force(&self, player: &str) -> Result<BTreeMap<String, Restriction>, StoreError> {
        let read = async |key| {
            self.store.query::<Vec<(String, Vec<u8>)>>(redis::cmd("HGETALL").arg(key)).await
        };
        let (own, former) = tokio::try_join!(
            read(self.key(player)),
            read(self.former_key(&self.leavers.hash(player)))
        )?;
        let all = own.into_iter().chain(former).map(|(sanction, it)| Ok((sanction, unpack(&it)?)));
        let mut all: BTreeMap<_, Restriction> = all.collect::<Result<_, StoreError>>()?;
        all.retain(|_, restriction| restriction.end_time_ms > self.now_ms(player));
        Ok(all)
    }

    fn begin(&self, key: &str, sanction: &str, restriction: Restriction) -> Transaction<'_> {
        let mut transaction = self.store.begin();
        if restriction.end_time_ms != 0 {
            transaction.check("HGET", key, sanction, "");
        }
        transaction.write("HSET", key, (sanction, pack(&restriction)));
        transaction
    }

    fn now_ms(&self, name: &str) -> i64 {
        self.store.now_ms(self.store.shards.of(name))
    }

    fn key(&self, player: &str) -> String {
        self.store.player_key("restrictions", player)
    }

    fn former_key(&self, hash: &str) -> String {
        self.store.player_key("former-restrictions", hash)
    }
}
