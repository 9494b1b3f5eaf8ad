//! A transaction on the service's records, which is stored once and soon after it was decided.

use std::fmt::Display;

use hoshi_store::StoreError;
use prost::Message;
use redis::ToRedisArgs;

use super::{Record, Store};
use crate::id;

/// How far a record's times may be behind the moment when it is stored.
const MAX_LAG_MS: i64 = 2000;

/// The key that counts the cases which have left Redis.
pub(super) const DEPARTURES: &str = "departures";

/// A [`hoshi_store::Transaction`] that names records rather than keys.
pub struct Transaction<'a> {
    pub(super) store: &'a Store,
    pub(super) inner: hoshi_store::Transaction<'a>,
    limit_ms: i64,
}

impl Store {
    /// Begins a transaction.
    pub fn begin(&self) -> Transaction<'_> {
        Transaction { store: self, inner: self.redis.begin(), limit_ms: i64::MAX }
    }
}

impl Transaction<'_> {
    /// Reads a record, which must be unchanged at the commit.
    pub async fn read<T: Message + Default>(
        &mut self,
        record: Record<'_>,
    ) -> Result<Option<T>, StoreError> {
        let found = self.inner.read(&self.store.key(record)).await?;
        if found.is_some() || !record.is_archived() {
            return Ok(found);
        }
        // The count shows if the record is changed and archived again before the commit.
        let counter = self.store.key(DEPARTURES);
        let departures: Vec<u8> = self.store.redis.query(redis::cmd("GET").arg(&counter)).await?;
        let Some(value) = self.store.archived(&[record]).await?.into_values().next() else {
            return Ok(None);
        };
        self.inner.check("GET", &counter, None::<u8>, departures);
        hoshi_store::unpack(&value).map(Some)
    }

    /// Redis's time at the last read.
    pub fn now(&self) -> i64 {
        self.inner.now()
    }

    /// Makes the commit fail from this moment on, when the decision would be another.
    pub fn before(&mut self, moment_ms: Option<i64>) {
        self.limit_ms = self.limit_ms.min(moment_ms.unwrap_or(i64::MAX));
    }

    /// Stores a record.
    pub fn put(&mut self, record: Record<'_>, message: &impl Message) {
        self.inner.put(&self.store.key(record), message);
    }

    /// Stores a record that means nothing after a time.
    pub fn put_for(&mut self, record: Record<'_>, message: &impl Message, life_ms: i64) {
        self.inner.put_for(&self.store.key(record), message, life_ms);
    }

    /// Deletes a record from Redis.
    pub fn delete(&mut self, record: Record<'_>) {
        self.inner.delete(&self.store.key(record));
    }

    pub(super) fn write(&mut self, name: impl Display, verb: &'static str, rest: impl ToRedisArgs) {
        self.inner.write(verb, &self.store.key(name), rest);
    }

    /// Returns false if nothing was written, and the caller should start again.
    pub async fn commit(mut self) -> Result<bool, StoreError> {
        if self.inner.is_empty() {
            return Ok(true);
        }
        let mark = self.store.key(format_args!("done:{}", id::random()));
        let limit_ms = self.limit_ms.min(self.now() + MAX_LAG_MS);
        self.inner.once(&mark, limit_ms).commit().await
    }
}
