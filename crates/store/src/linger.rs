//! When it pays to hold a command back until others join it.

use std::time::{Duration, Instant};

/// A batch of this many is sent at once. A larger one would save little more.
pub(crate) const FULL_BATCH: usize = 8;
/// The commands over which traffic is judged.
const WINDOW: u32 = 256;
/// Waits that may time out in a row, after a good run, before waiting is given up.
const MAX_CREDIT: u32 = 4;

/// Waiting begins when traffic could fill batches in time, and goes on while it does. The rate
/// alone would not do, since a few callers that each await their answer can never fill one.
#[derive(Debug)]
pub(crate) struct Linger {
    limit: Duration,
    window_began: Instant,
    counted: u32,
    credit: u32,
}

impl Linger {
    /// No command will be held back for longer than `limit`.
    pub(crate) fn new(limit: Duration, now: Instant) -> Self {
        Self { limit, window_began: now, counted: 0, credit: 0 }
    }

    /// How long the next batch may wait, or `None` if it should be sent at once.
    pub(crate) fn limit(&self) -> Option<Duration> {
        (self.credit > 0).then_some(self.limit)
    }

    /// Notes a batch that is sent with this many commands that could have waited.
    pub(crate) fn sent(&mut self, commands: usize, now: Instant) {
        self.counted += commands as u32;
        if self.counted >= WINDOW {
            let took = now - std::mem::replace(&mut self.window_began, now);
            if took < self.limit * std::mem::take(&mut self.counted) / FULL_BATCH as u32 {
                self.credit = self.credit.max(1);
            }
        }
    }

    /// Notes a wait that ended with a full batch.
    pub(crate) fn filled(&mut self) {
        self.credit = MAX_CREDIT.min(self.credit + 1);
    }

    /// Notes a wait that reached its limit.
    pub(crate) fn timed_out(&mut self) {
        self.credit = self.credit.saturating_sub(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 2,560 commands that come at this rate wait, given which waits fill up.
    fn waits(limit_ms: u64, a_second: u32, fills: impl Fn(u32) -> bool) -> u32 {
        let began = Instant::now();
        let (mut linger, mut waits) = (Linger::new(Duration::from_millis(limit_ms), began), 0);
        for number in 1..=2560 {
            if linger.limit().is_some() {
                if fills(waits) {
                    linger.filled()
                } else {
                    linger.timed_out()
                }
                waits += 1;
            }
            linger.sent(1, began + Duration::from_secs(1) * number / a_second);
        }
        waits
    }

    #[test]
    fn nothing_waits_in_light_traffic_or_with_a_limit_of_zero() {
        assert_eq!((waits(5, 1500, |_| true), waits(0, 100_000, |_| true)), (0, 0));
    }

    #[test]
    fn one_fast_caller_hardly_ever_waits() {
        assert_eq!(waits(5, 5000, |_| false), 9);
    }

    #[test]
    fn heavy_traffic_goes_on_waiting_through_short_lulls() {
        assert_eq!(waits(5, 2000, |wait| wait % 10 < 8), 2560 - WINDOW);
    }
}
