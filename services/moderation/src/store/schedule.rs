//! Sorted sets of work, scored by when it falls due.

use hoshi_store::StoreError;

use super::record::encode;
use super::{Store, TAKE, Transaction};
use crate::stored::Job;
use crate::stored::job::Task;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// Cases' ids, by when they next change by themselves.
    Deadlines,
    /// Cases' ids, by when their evidence is next topped up.
    TopUps,
    /// Jobs for the match service.
    Outbox,
    /// Jobs for the webhook, apart so that a slow one holds up no sanction.
    Webhooks,
}

impl Schedule {
    pub fn name(self) -> &'static str {
        match self {
            Self::Deadlines => "deadlines",
            Self::TopUps => "top-ups",
            Self::Outbox => "outbox",
            Self::Webhooks => "webhooks",
        }
    }
}

impl Store {
    /// The time, and members that are due. They fall due again after `lease_ms`.
    pub async fn take(
        &self,
        schedule: Schedule,
        most: usize,
        lease_ms: i64,
    ) -> Result<(i64, Vec<Vec<u8>>), StoreError> {
        self.redis.run(TAKE.key(self.key(schedule.name())).arg(most).arg(lease_ms)).await
    }

    /// Moves a member that is still there, or with no time, removes it.
    pub async fn reschedule(
        &self,
        schedule: Schedule,
        member: &[u8],
        at_ms: Option<i64>,
    ) -> Result<(), StoreError> {
        let key = self.key(schedule.name());
        match at_ms {
            Some(at_ms) => {
                self.redis.query(redis::cmd("ZADD").arg(key).arg("XX").arg(at_ms).arg(member)).await
            }
            None => self.redis.query(redis::cmd("ZREM").arg(key).arg(member)).await,
        }
    }

    pub async fn length(&self, schedule: Schedule) -> Result<u32, StoreError> {
        self.redis.query(redis::cmd("ZCARD").arg(self.key(schedule.name()))).await
    }
}

impl Transaction<'_> {
    pub fn schedule(&mut self, schedule: Schedule, member: &[u8], at_ms: Option<i64>) {
        match at_ms {
            Some(at_ms) => self.write(schedule.name(), "ZADD", (at_ms, member)),
            None => self.write(schedule.name(), "ZREM", member),
        }
    }

    pub fn queue(&mut self, task: Task) {
        let schedule =
            if matches!(task, Task::Alert(_)) { Schedule::Webhooks } else { Schedule::Outbox };
        let traceparent = hoshi_server::traceparent().unwrap_or_default();
        let job = Job { id: crate::id::random(), at_ms: self.now(), task: Some(task), traceparent };
        self.schedule(schedule, &encode(&job), Some(job.at_ms));
    }
}
