//! Each player's finished games, by when they ended.
//!
//! Redis lists those that it still has, and the archive has the rest. A reader asks Redis first, so a
//! game that moves meanwhile is found twice rather than never. Redis's copy is then the newer.

mod count;
mod filter;
mod page;

use std::sync::Arc;

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::StoreError;

pub use self::filter::Filter;
use crate::game::listing::{self, PageRequest};
use crate::game::{Games, Summary};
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
    /// Lists a finished game for its players.
    pub async fn add(&self, game: &Summary) -> Result<(), StoreError> {
        let place = listing::place(game.ended_ms(), game.id);
        for player in game.seats().map(|seat| &game.players[seat]) {
            let mut transaction = self.store.begin();
            transaction.index(&self.store.player_key(ALL, player), &place, true);
            transaction.index(&self.store.player_key(PUBLIC, player), &place, !game.terms.private);
            transaction.commit().await?;
        }
        Ok(())
    }

    /// Takes a game that has been archived off the lists in Redis. It works when Redis is full, and
    /// passes over a list that is damaged.
    pub async fn remove(&self, game: &Summary) -> Result<(), StoreError> {
        let place = listing::place(game.ended_ms(), game.id);
        for player in game.seats().map(|seat| &game.players[seat]) {
            for key in [ALL, PUBLIC].map(|list| self.store.player_key(list, player)) {
                match self.store.redis.unlist(&key, &place).await {
                    Ok(()) | Err(StoreError::Damaged(_)) => {}
                    failed => return failed,
                }
            }
        }
        Ok(())
    }

    /// A player's latest games that ended after `since_ms`, newest first. New games depend on this, so
    /// while the archive is down it makes do with those in Redis.
    pub async fn recent(&self, player: &str, since_ms: i64) -> Result<Vec<Summary>, Refusal> {
        let filter = Filter { ended: since_ms + 1..i64::MAX, ..Filter::all(player, true) };
        let request = PageRequest { size: RECENT, after: None };
        let games = match self.page(&filter, &request).await {
            Err(refusal) if refusal.reason == Reason::ArchiveUnavailable => {
                self.listed(&filter, &request).await?.into_values().rev().flatten().collect()
            }
            page => page?.0,
        };
        Ok(games.into_iter().map(|game| game.summary).collect())
    }

    fn key(&self, filter: &Filter) -> String {
        self.store.player_key(if filter.with_private { ALL } else { PUBLIC }, &filter.player)
    }
}
