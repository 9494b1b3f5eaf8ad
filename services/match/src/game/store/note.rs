//! What a feature keeps on a game. It moves with the game, and is erased with it.

use std::fmt::Display;
use std::sync::LazyLock;

use hoshi_store::{StoreError, Transaction, unpack};
use prost::Message;
use redis::Script;

use super::Logs;
use crate::game::GameId;

static READ: LazyLock<Script> =
    LazyLock::new(|| hoshi_store::script("no-writes", include_str!("note.lua")));

/// One note on one game. Each name has one owner.
pub struct Note<'a> {
    logs: &'a Logs,
    id: GameId,
    name: String,
}

impl Logs {
    /// The note that has this name on a game.
    pub fn note(&self, id: GameId, name: impl Display) -> Note<'_> {
        Note { logs: self, id, name: name.to_string() }
    }
}

impl Note<'_> {
    /// The note's bytes, which are empty if there is none.
    pub async fn get(&self) -> Result<Vec<u8>, StoreError> {
        let mut read = READ.key(self.key("log"));
        let (is_in_redis, value) =
            self.logs.store.redis.run(read.key(self.key("notes")).arg(&self.name)).await?;
        if is_in_redis {
            return Ok(value);
        }
        let archived = self.logs.archived(self.id).await?;
        Ok(archived.and_then(|(mut game, _)| game.notes.remove(&self.name)).unwrap_or_default())
    }

    /// The note as a record.
    pub async fn read<M: Message + Default>(&self) -> Result<Option<M>, StoreError> {
        let bytes = self.get().await?;
        (!bytes.is_empty()).then(|| unpack(&bytes)).transpose()
    }

    /// Has a transaction in the game's shard change the note from `old` to `new`. Empty stands for none.
    /// It fails unless Redis has the game: see [`Logs::reopen`].
    pub fn change(
        &self,
        transaction: &mut Transaction<'_>,
        old: impl AsRef<[u8]>,
        new: impl AsRef<[u8]>,
    ) {
        let notes = self.key("notes");
        transaction
            .check("EXISTS", &self.key("log"), None::<u8>, "1")
            .check("HGET", &notes, &self.name, old);
        match new.as_ref() {
            [] => transaction.write("HDEL", &notes, &self.name),
            new => transaction.write("HSET", &notes, (&self.name, new)),
        };
    }

    /// Commits a transaction with such a change, wherever the game is. Returns false if a check failed.
    pub async fn replace(
        &self,
        transaction: &mut Transaction<'_>,
        old: impl AsRef<[u8]>,
        new: impl AsRef<[u8]>,
    ) -> Result<bool, StoreError> {
        self.change(transaction, old, new);
        if transaction.commit().await? {
            return Ok(true);
        }
        self.logs.reopen(self.id).await?;
        transaction.commit().await
    }

    fn key(&self, part: &str) -> String {
        self.id.key(&self.logs.store, part)
    }
}
