//! Each player's finished games, by when they ended.

use std::sync::Arc;

use hoshi_store::StoreError;

use crate::game::listing::{self, Page, PageRequest};
use crate::game::{GameId, Summary};
use crate::shard::Store;

const ALL: &str = "history";
/// Others read a list of their own, since even a page token tells of a game.
const PUBLIC: &str = "public-history";

/// Owns `history:PLAYER` and `public-history:PLAYER`.
pub struct History {
    pub store: Arc<Store>,
}

impl History {
    /// Lists a finished game for one of its players.
    pub async fn add(&self, player: &str, summary: &Summary) -> Result<(), StoreError> {
        let place = listing::place(summary.ended_ms(), summary.id);
        let mut transaction = self.store.begin();
        transaction.index(&self.store.player_key(ALL, player), &place, true);
        transaction.index(&self.store.player_key(PUBLIC, player), &place, !summary.terms.private);
        transaction.commit().await.map(drop)
    }

    /// Takes a game out of a player's history. It works when Redis is full, and passes over a list
    /// that is damaged.
    pub async fn remove(&self, player: &str, id: GameId, ended_ms: i64) -> Result<(), StoreError> {
        for key in [ALL, PUBLIC].map(|list| self.store.player_key(list, player)) {
            match self.store.redis.unlist(&key, &listing::place(ended_ms, id)).await {
                Ok(()) | Err(StoreError::Damaged(_)) => {}
                failed => return failed,
            }
        }
        Ok(())
    }

    /// A page of a player's games, newest first.
    pub async fn page(
        &self,
        player: &str,
        with_private: bool,
        request: &PageRequest,
    ) -> Result<Page, StoreError> {
        let key = self.store.player_key(if with_private { ALL } else { PUBLIC }, player);
        request.read(&self.store, &[key]).await
    }
}
