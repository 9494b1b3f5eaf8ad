//! Each player's finished games, by when they ended.

use std::sync::Arc;

use hoshi_proto::Refusal;
use hoshi_store::{Order, StoreError};

use crate::game::listing::{self, Page, PageRequest};
use crate::game::{GameId, Games, Summary};
use crate::shard::Store;

const ALL: &str = "history";
/// Others read a list of their own, since even a page token tells of a game.
const PUBLIC: &str = "public-history";

/// The most games that [`History::recent`] gives.
const RECENT: usize = 64;

/// Owns `history:PLAYER` and `public-history:PLAYER`.
pub struct History {
    pub store: Arc<Store>,
    pub games: Arc<Games>,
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

    /// A player's latest games that ended after `since_ms`, newest first.
    pub async fn recent(&self, player: &str, since_ms: i64) -> Result<Vec<Summary>, Refusal> {
        let keys = [self.store.player_key(ALL, player)];
        let places = self.store.redis.page(&keys, Order::Falling, None, RECENT).await?;
        let ids = places.iter().filter(|place| place.at_ms() > since_ms).filter_map(listing::id_at);
        listing::fetch(ids.collect(), |id| self.games.summary(id)).await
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
