use std::sync::{Arc, LazyLock};

use futures_util::{StreamExt, TryStreamExt, stream};
use hoshi_go::{ByColor, Color};
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::StoreError;
use redis::Script;

use crate::game::{GameId, Games, Record};

static ENTER: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("enter.lua")));

/// An id that has had no game for this long is left from a creation that failed.
const CREATION_LIMIT_MS: i64 = 60_000;
const READS_AT_ONCE: usize = 32;

pub struct Lobby {
    games: Arc<Games>,
    max_open_games: u32,
}

impl Lobby {
    pub fn new(games: Arc<Games>, max_open_games: u32) -> Self {
        Self { games, max_open_games }
    }

    /// Lists a game that is about to be created, for both players or for neither.
    pub async fn enter(&self, id: GameId, players: &ByColor<String>) -> Result<(), Refusal> {
        for color in Color::BOTH {
            let player = &players[color];
            // A full lobby may hold games that are over, which reading it clears out.
            if !self.add(id, player).await?
                && (self.list(player).await.is_err() || !self.add(id, player).await?)
            {
                self.leave(id, players).await?;
                let message = format!(
                    "{color} has {} unfinished games, the most allowed",
                    self.max_open_games
                );
                return Err(Refusal::new(Reason::TooManyGames, message));
            }
        }
        Ok(())
    }

    pub async fn leave(&self, id: GameId, players: &ByColor<String>) -> Result<(), StoreError> {
        self.remove(id, &players.black).await?;
        self.remove(id, &players.white).await
    }

    /// A player's unfinished games, in no order.
    pub async fn list(&self, player: &str) -> Result<Vec<Arc<Record>>, Refusal> {
        let store = &self.games.store;
        let mut all = redis::cmd("ZRANGE");
        let listed: Vec<(String, i64)> =
            store.redis.query(all.arg(self.key(player)).arg(0).arg(-1).arg("WITHSCORES")).await?;
        let ids: Vec<_> = listed
            .iter()
            .filter_map(|(id, since_ms)| Some((store.game_id(id)?, *since_ms)))
            .collect();
        let reads = stream::iter(ids).map(|(id, since_ms)| self.unfinished(player, id, since_ms));
        let found: Vec<_> = reads.buffer_unordered(READS_AT_ONCE).try_collect().await?;
        Ok(found.into_iter().flatten().collect())
    }

    async fn unfinished(
        &self,
        player: &str,
        id: GameId,
        since_ms: i64,
    ) -> Result<Option<Arc<Record>>, Refusal> {
        let stale = match self.games.current(id).await {
            Ok(record) if record.ended.is_none() && record.seat_of(player).is_some() => {
                return Ok(Some(record));
            }
            Ok(_) => true,
            Err(refusal) if refusal.reason == Reason::GameNotFound => {
                self.games.store.now(id.shard()).wall_ms - since_ms > CREATION_LIMIT_MS
            }
            // One damaged game must not hide the others.
            Err(refusal) if refusal.reason == Reason::RecordDamaged => false,
            Err(refusal) => return Err(refusal),
        };
        if stale {
            self.remove(id, player).await?;
        }
        Ok(None)
    }

    async fn add(&self, id: GameId, player: &str) -> Result<bool, StoreError> {
        let store = &self.games.store;
        let mut enter = ENTER.key(self.key(player));
        store
            .redis
            .run(enter.arg(id.as_str()).arg(store.now(id.shard()).wall_ms).arg(self.max_open_games))
            .await
    }

    async fn remove(&self, id: GameId, player: &str) -> Result<(), StoreError> {
        self.games
            .store
            .redis
            .query(redis::cmd("ZREM").arg(self.key(player)).arg(id.as_str()))
            .await
    }

    fn key(&self, player: &str) -> String {
        let shards = self.games.store.shards;
        shards.key(shards.of(player), format_args!("lobby:{player}"))
    }
}
