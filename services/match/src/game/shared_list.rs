//! A list of the whole club's, with a copy for each backend that is confined to a prefix.
//!
//! Such a backend reads its copy, and so passes over no other backend's players. Prefixes are known only
//! from tokens, so a copy is made when its backend first reads the list, a batch with each read.

use std::sync::Arc;

use futures_util::future::try_join_all;
use hoshi_proto::Refusal;
use hoshi_store::{Order, Place, Shard, StoreError};

use super::id::GameId;
use super::listing::{self, Page, PageRequest};
use crate::shard::{Field, Store};

/// The members of one shard that one read copies.
const BATCH: usize = 256;
/// The state of a copy that has every member. Until then its state is the last place that it has.
const COMPLETE: &str = "complete";

/// Owns `NAME-of:PREFIX`, and `NAME-prefixes`, which has the state of each copy.
pub struct SharedList {
    pub store: Arc<Store>,
    /// The name of the whole list's key in each shard. Its owner writes it.
    pub name: &'static str,
}

/// Every prefix that would cover a player.
pub fn prefixes_of(player: &str) -> impl Iterator<Item = &str> {
    player.char_indices().map(|(at, letter)| &player[..at + letter.len_utf8()])
}

impl SharedList {
    /// Brings the copies in line with the list for one member, which is about these players. Call it
    /// after each change to the list.
    pub async fn update(
        &self,
        id: GameId,
        time_ms: i64,
        players: &[&str],
    ) -> Result<(), StoreError> {
        let prefixes: Vec<_> = players.iter().flat_map(|player| prefixes_of(player)).collect();
        if prefixes.is_empty() {
            return Ok(());
        }
        let mut read = redis::cmd("HMGET");
        read.arg(self.state(id.shard(), "").key).arg(&prefixes);
        let states: Vec<Option<String>> = self.store.query(&read).await?;
        for (prefix, _) in prefixes.iter().zip(states).filter(|(_, state)| state.is_some()) {
            self.copy(id.shard(), &listing::place(time_ms, id), prefix).await?;
        }
        Ok(())
    }

    /// A page for a caller with this prefix, which may be empty. `players_of` says whom a member is about.
    pub async fn page<F: Future<Output = Result<Vec<String>, StoreError>>>(
        &self,
        prefix: &str,
        request: &PageRequest,
        players_of: impl Fn(GameId) -> F,
    ) -> Result<Page, Refusal> {
        let keys = self.store.shards.all().map(|shard| self.key_for(shard, prefix, &players_of));
        Ok(request.read(&self.store, &try_join_all(keys).await?).await?)
    }

    /// The key of a prefix's copy if that is complete, and otherwise of the whole list.
    async fn key_for<F: Future<Output = Result<Vec<String>, StoreError>>>(
        &self,
        shard: Shard,
        prefix: &str,
        players_of: &impl Fn(GameId) -> F,
    ) -> Result<String, StoreError> {
        let whole = self.store.key(shard, self.name);
        if prefix.is_empty() {
            return Ok(whole);
        }
        match self.fill(shard, prefix, players_of).await {
            Ok(true) => Ok(self.copy_key(shard, prefix)),
            Ok(false) | Err(StoreError::Full) => Ok(whole),
            Err(error) => Err(error),
        }
    }

    /// Copies the next batch, if any is left. Returns whether the copy is complete.
    async fn fill<F: Future<Output = Result<Vec<String>, StoreError>>>(
        &self,
        shard: Shard,
        prefix: &str,
        players_of: &impl Fn(GameId) -> F,
    ) -> Result<bool, StoreError> {
        let state = self.state(shard, prefix);
        let reached = match state.get::<String>(&self.store).await? {
            Some(reached) if reached == COMPLETE => return Ok(true),
            Some(reached) => reached,
            // From now on each change to the list reaches the copy.
            None => self
                .store
                .query::<()>(redis::cmd("HSETNX").arg(&state.key).arg(prefix).arg(""))
                .await
                .map(|()| String::new())?,
        };
        let (whole, after) = ([self.store.key(shard, self.name)], Place::from_token(&reached));
        let places = self.store.redis.page(&whole, Order::Rising, after.as_ref(), BATCH).await?;
        for place in &places {
            if let Some(id) = listing::id_at(place)
                && players_of(id).await?.iter().any(|player| player.starts_with(prefix))
            {
                self.copy(shard, place, prefix).await?;
            }
        }
        let (next, mut transaction) = (places.get(BATCH - 1).map(Place::token), self.store.begin());
        state.expect(&mut transaction, reached);
        state.set(&mut transaction, next.as_deref().unwrap_or(COMPLETE));
        transaction.commit().await.map(|_| next.is_none())
    }

    /// Puts a member into a copy if the list has it, and otherwise takes it out.
    async fn copy(&self, shard: Shard, place: &Place, prefix: &str) -> Result<(), StoreError> {
        let (copy, mut transaction) = (self.copy_key(shard, prefix), self.store.begin());
        transaction.check("ZSCORE", &self.store.key(shard, self.name), place.as_bytes(), "0");
        if !transaction.index(&copy, place, true).commit().await? {
            self.store.redis.unlist(&copy, place).await?;
        }
        Ok(())
    }

    fn copy_key(&self, shard: Shard, prefix: &str) -> String {
        self.store.key(shard, format_args!("{}-of:{prefix}", self.name))
    }

    fn state(&self, shard: Shard, prefix: &str) -> Field {
        Field {
            key: self.store.key(shard, format_args!("{}-prefixes", self.name)),
            name: prefix.into(),
        }
    }
}
