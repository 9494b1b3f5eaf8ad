//! The arithmetic of the report.

use std::ops::Range;

use crate::stored::Promise;

/// The promises made in one period.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub period: Range<i64>,
    pub received: u32,
    pub in_time: u32,
    pub breaches: u32,
    waits_ms: Vec<i64>,
}

/// The cases that are owed an answer now.
#[derive(Clone, Copy, Debug, Default)]
pub struct Backlog {
    pub open: u32,
    pub overdue: u32,
    pub due_next_hour: u32,
    pub oldest_wait_ms: Option<i64>,
}

/// The figures of a period, in total and in equal parts.
#[derive(Clone, Debug)]
pub struct Report {
    pub total: Tally,
    pub parts: Vec<Tally>,
}

impl Report {
    /// An empty report.
    pub fn new(period: Range<i64>, parts: u32) -> Self {
        let tally = |period| Tally { period, ..Tally::default() };
        let edge = |part: u32| {
            period.start + (period.end - period.start) * i64::from(part) / i64::from(parts)
        };
        let parts = (0..parts).map(|part| tally(edge(part)..edge(part + 1))).collect();
        Self { total: tally(period), parts }
    }

    /// Counts a deadline in the total, and in the part in which it began.
    pub fn count(&mut self, promise: &Promise, now: i64) {
        let part = self.parts.partition_point(|part| part.period.end <= promise.open_ms);
        for tally in self.parts.get_mut(part).into_iter().chain([&mut self.total]) {
            tally.received += 1;
            match promise.answer_ms {
                Some(answer_ms) if answer_ms < promise.due_ms => tally.in_time += 1,
                None if now < promise.due_ms => {}
                _ => tally.breaches += 1,
            }
            tally.waits_ms.extend(promise.answer_ms.map(|answer_ms| answer_ms - promise.open_ms));
        }
    }
}

impl Tally {
    /// The share answered in time, of the deadlines that are met or missed. `None` if none is.
    pub fn share_in_time(&self) -> Option<f64> {
        let settled = self.in_time + self.breaches;
        (settled > 0).then(|| f64::from(self.in_time) / f64::from(settled))
    }

    /// The time to an answer, by nearest rank.
    pub fn percentile_ms(&mut self, percent: usize) -> Option<i64> {
        let rank = (self.waits_ms.len() * percent).div_ceil(100).checked_sub(1)?;
        self.waits_ms.sort_unstable();
        self.waits_ms.get(rank).copied()
    }
}
