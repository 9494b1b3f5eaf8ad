//! Erases finished games once they are older than the operator wants to keep.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use hoshi_store::{Shard, StoreError};

use crate::challenge::Challenges;
use crate::clock::Millis;
use crate::game::{GameId, Games};
use crate::history::History;
use crate::shard::Store;

const SWEEP_EVERY: Duration = Duration::from_secs(1);
/// The most games that one sweep erases in a shard.
const BATCH: usize = 64;

/// Owns `kept`, a shard's finished games by when they ended.
pub struct Erasure {
    pub store: Arc<Store>,
    pub games: Arc<Games>,
    pub history: Arc<History>,
    pub challenges: Arc<Challenges>,
}

impl Erasure {
    /// Notes a finished game, so that a retention can find it, even one that is set years later.
    pub async fn keep(&self, id: GameId, ended_ms: i64) -> Result<(), StoreError> {
        let key = self.key(id.shard());
        self.store.query(redis::cmd("ZADD").arg(key).arg(ended_ms).arg(id.as_str())).await
    }

    /// Erases the games that ended more than `age` ago, for ever.
    pub async fn run(self: Arc<Self>, age: Millis) {
        loop {
            for shard in self.store.shards.all() {
                if let Err(error) = self.sweep(shard, self.store.now_ms(shard) - age.0).await {
                    tracing::debug!(%error, "old games are left for the next sweep");
                }
            }
            tokio::time::sleep(SWEEP_EVERY).await;
        }
    }

    /// Uses no script, since a full Redis refuses those, and this is what frees it.
    async fn sweep(&self, shard: Shard, before_ms: i64) -> Result<(), StoreError> {
        let kept = self.key(shard);
        let mut range = redis::cmd("ZRANGE");
        range.arg(&kept).arg("-inf").arg(before_ms).arg(&["BYSCORE", "LIMIT", "0"]).arg(BATCH);
        let old: Vec<(Vec<u8>, i64)> = self.store.query(range.arg("WITHSCORES")).await?;
        let erasures = old.iter().map(async |(member, ended_ms)| {
            if let Some(id) = self.games.id(member) {
                self.erase(id, *ended_ms).await?;
            }
            self.store.query::<()>(redis::cmd("ZREM").arg(&kept).arg(member)).await
        });
        try_join_all(erasures).await.map(drop)
    }

    async fn erase(&self, id: GameId, ended_ms: i64) -> Result<(), StoreError> {
        for player in self.games.logs.players(id).await? {
            self.history.remove(&player, id, ended_ms).await?;
        }
        self.challenges.erase(id).await?;
        self.games.logs.erase(id).await
    }

    fn key(&self, shard: Shard) -> String {
        self.store.key(shard, "kept")
    }
}
