//! Erases finished games once they are older than the operator wants to keep.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use hoshi_store::{Shard, StoreError, Swap};

use crate::clock::Millis;
use crate::club::Club;
use crate::game::GameId;
use crate::listing::Listed;

const SWEEP_EVERY: Duration = Duration::from_secs(1);
/// The most games that one sweep erases in a shard.
const BATCH: usize = 64;

impl Club {
    /// Notes a finished game, so that a retention can find it, even one that is set years later.
    pub fn keep(&self, id: GameId, ended_ms: i64) -> Swap {
        Swap::default().write("ZADD", &self.key(id.shard(), "kept"), (ended_ms, id.as_str()))
    }

    pub async fn erase_games_older_than(self: Arc<Self>, age: Millis) {
        loop {
            for shard in self.games.store.shards.all() {
                if let Err(error) = self.sweep(shard, self.now_ms(shard) - age.0).await {
                    tracing::debug!(%error, "old games are left for the next sweep");
                }
            }
            tokio::time::sleep(SWEEP_EVERY).await;
        }
    }

    /// Uses no script, since a full Redis refuses those, and this is what frees it.
    async fn sweep(&self, shard: Shard, before_ms: i64) -> Result<(), StoreError> {
        let kept = self.key(shard, "kept");
        let mut range = redis::cmd("ZRANGE");
        range.arg(&kept).arg("-inf").arg(before_ms).arg(&["BYSCORE", "LIMIT", "0"]).arg(BATCH);
        let old: Vec<(Vec<u8>, i64)> = self.redis().query(range.arg("WITHSCORES")).await?;
        let erasures = old.iter().map(async |(member, time_ms)| {
            if let Some(id) = self.games.store.game_id(member) {
                self.erase(Listed { time_ms: *time_ms, id }).await?;
            }
            self.redis().query::<()>(redis::cmd("ZREM").arg(&kept).arg(member)).await
        });
        try_join_all(erasures).await.map(drop)
    }

    async fn erase(&self, game: Listed) -> Result<(), StoreError> {
        let key = |part| self.games.store.key(game.id, part);
        let mut read = redis::cmd("LRANGE");
        let players: Vec<String> =
            match self.redis().query(read.arg(key("players")).arg(0).arg(1)).await {
                Err(StoreError::Damaged(_)) => Vec::new(),
                players => players?,
            };
        for player in &players {
            for list in ["history", "public-history"] {
                let mut remove = redis::cmd("ZREM");
                remove.arg(self.player_key(list, player)).arg(game.to_string());
                match self.redis().query(&remove).await {
                    Ok(()) | Err(StoreError::Damaged(_)) => {}
                    failed => return failed,
                }
            }
        }
        // The challenge that began the game would begin it again.
        let challenge = self.challenge_key(game.id);
        let keys = ["log", "players", "chat", "notes"].map(key);
        self.redis().query(redis::cmd("DEL").arg(&keys).arg(challenge)).await
    }
}
