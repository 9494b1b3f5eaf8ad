//! Reads, then writes that happen together and only if nothing that was read has changed.

use std::fmt::Display;

use hoshi_store::{StoreError, Swap};
use prost::Message;
use redis::ToRedisArgs;

use super::record::encode;
use super::{Record, Store, decode};
use crate::id;

/// How far a record's times may be behind the moment when it is stored.
const MAX_LAG_MS: i64 = 2000;

pub struct Transaction<'a> {
    store: &'a Store,
    reads: Vec<(String, Vec<u8>)>,
    /// A key, a command, and its other arguments.
    writes: Vec<(String, &'static str, Vec<Vec<u8>>)>,
    now: i64,
    limit_ms: i64,
}

impl Store {
    pub fn begin(&self) -> Transaction<'_> {
        Transaction { store: self, reads: vec![], writes: vec![], now: 0, limit_ms: i64::MAX }
    }
}

impl Transaction<'_> {
    pub async fn read<T: Message + Default>(
        &mut self,
        record: Record<'_>,
    ) -> Result<Option<T>, StoreError> {
        let key = self.store.key(record);
        let (now, mut values) = self.store.read(std::slice::from_ref(&key)).await?;
        let value = values.pop().unwrap_or_default();
        let message = (!value.is_empty()).then(|| decode(&value)).transpose()?;
        self.reads.push((key, value));
        self.now = now;
        Ok(message)
    }

    /// Redis's time at the last read.
    pub fn now(&self) -> i64 {
        self.now
    }

    /// Makes the commit fail from this moment on, when the decision would be another.
    pub fn before(&mut self, moment_ms: Option<i64>) {
        self.limit_ms = self.limit_ms.min(moment_ms.unwrap_or(i64::MAX));
    }

    pub fn put(&mut self, record: Record<'_>, message: &impl Message) {
        self.write(record, "SET", encode(message));
    }

    /// For a record that means nothing after a time.
    pub fn put_for(&mut self, record: Record<'_>, message: &impl Message, life_ms: i64) {
        self.write(record, "SET", (encode(message), "PX", life_ms));
    }

    pub(super) fn write(&mut self, name: impl Display, verb: &'static str, rest: impl ToRedisArgs) {
        self.writes.push((self.store.key(name), verb, rest.to_redis_args()));
    }

    /// False if nothing was written, and the caller should start again.
    pub async fn commit(self) -> Result<bool, StoreError> {
        if self.writes.is_empty() {
            return Ok(true);
        }
        let mark = self.store.key(format_args!("done:{}", id::random()));
        let mut swap = Swap::once(&mark, self.limit_ms.min(self.now + MAX_LAG_MS));
        for (key, value) in &self.reads {
            swap = swap.expect(key, value);
        }
        for (key, verb, rest) in &self.writes {
            swap = swap.write(verb, key, rest);
        }
        swap.run(&self.store.redis).await
    }
}
