//! The service's keys in Redis.
//!
//! They all share one shard. Complaints come at the pace of people, and in one slot a verdict, its
//! sanctions, its audit entries and its outbox are one script, and the queue has one order.

mod audit;
mod index;
mod record;
mod schedule;
mod transaction;

use std::fmt::Display;
use std::time::Duration;

use hoshi_store::{Census, Redis, Shard, Shards, StoreError};

pub use audit::EventId;
pub use hoshi_store::{Place, unpack as decode};
pub use index::Index;
pub use record::Record;
pub use schedule::Schedule;
pub use transaction::Transaction;

use crate::stored::Case;

#[derive(Clone)]
pub struct Store {
    redis: Redis,
    shards: Shards,
}

impl Store {
    pub async fn open(redis: Redis) -> Result<Self, StoreError> {
        Ok(Self { shards: Shards::open(&redis, "moderation", 1).await?, redis })
    }

    pub fn census<T: Send + 'static>(&self, interval: Duration) -> Census<T> {
        Census::new(self.redis.clone(), self.shards, "moderation", interval)
    }

    pub async fn now(&self) -> Result<i64, StoreError> {
        // The key only takes the script to the node whose clock counts.
        Ok(self.redis.read(&[self.key("clock")]).await?.0)
    }

    /// The records that exist, of those named.
    pub async fn get_all<T: prost::Message + Default>(
        &self,
        records: impl IntoIterator<Item = Record<'_>>,
    ) -> Result<Vec<T>, StoreError> {
        let keys: Vec<_> = records.into_iter().map(|record| self.key(record)).collect();
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        let (_, values) = self.redis.read(&keys).await?;
        values.iter().filter(|value| !value.is_empty()).map(|value| decode(value)).collect()
    }

    /// The cases at some places. One that is damaged is left out, so that it hides no other.
    pub async fn cases(&self, places: &[Place]) -> Result<Vec<Case>, StoreError> {
        let keys: Vec<_> = places.iter().map(|place| self.key(Record::Case(place.id()))).collect();
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        let (_, values) = self.redis.read(&keys).await?;
        let cases = values.iter().map(|value| decode(value));
        cases.filter(|case| !matches!(case, Err(StoreError::Damaged(_)))).collect()
    }

    pub async fn get<T: prost::Message + Default>(
        &self,
        record: Record<'_>,
    ) -> Result<Option<T>, StoreError> {
        Ok(self.get_all([record]).await?.pop())
    }

    fn key(&self, name: impl Display) -> String {
        self.shards.key(Shard(0), name)
    }
}
