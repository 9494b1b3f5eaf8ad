//! Gathers the figures of the promise. Cases against `viewer` are left out, since a moderator
//! could otherwise see the moment when one was filed.

use std::ops::Range;

use hoshi_proto::{Refusal, field};

use super::Cases;
use crate::domain::sla::{Backlog, Report};
use crate::store::{Index, Place};
use crate::time::{HOUR_MS, LAST_MS};

const BATCH: usize = 1000;
const MOST_PROMISES: usize = 1_000_000;

impl Cases {
    /// Counts the deadlines that began in a period, in total and in equal parts.
    pub(crate) async fn report(
        &self,
        period: Range<i64>,
        parts: u32,
        viewer: &str,
        now: i64,
    ) -> Result<Report, Refusal> {
        let mut report = Report::new(period.clone(), parts);
        let mut after = Some(Place::new(period.start, ""));
        for _ in 0..MOST_PROMISES / BATCH {
            let mut places = self.store.page(Index::Promises, after.as_ref(), BATCH).await?;
            places.retain(|place| place.at_ms() < period.end);
            for place in &places {
                let promise = crate::store::decode::<crate::stored::Promise>(place.rest())?;
                if promise.accused != viewer {
                    report.count(&promise, now);
                }
            }
            if places.len() < BATCH {
                return Ok(report);
            }
            after = places.pop();
        }
        Err(field::invalid("start_time", "the period has over a million cases: split it"))
    }

    /// Counts the cases that are owed an answer now.
    pub(crate) async fn backlog(&self, viewer: &str, now: i64) -> Result<Backlog, Refusal> {
        let hidden = self.store.page(Index::OpenAgainst(viewer), None, BATCH).await?;
        let oldest = self.store.page(Index::OpenByAge, None, hidden.len() + 1).await?;
        let oldest = oldest.iter().find(|place| hidden.iter().all(|own| own.id() != place.id()));
        Ok(Backlog {
            open: self.due(0..LAST_MS, viewer).await?,
            overdue: self.due(0..now + 1, viewer).await?,
            due_next_hour: self.due(now + 1..now + 1 + HOUR_MS, viewer).await?,
            oldest_wait_ms: oldest.map(|place| (now - place.at_ms()).max(0)),
        })
    }

    async fn due(&self, times: Range<i64>, viewer: &str) -> Result<u32, Refusal> {
        let all = self.store.count(Index::Open, times.clone()).await?;
        Ok(all.saturating_sub(self.store.count(Index::OpenAgainst(viewer), times).await?))
    }
}
