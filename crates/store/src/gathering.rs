//! When it pays to hold a command back until others join it.

use std::time::{Duration, Instant};

/// A batch of this many leaves at once. A larger one would save little more.
pub(crate) const COMPANY: usize = 8;
/// The commands over which traffic is judged.
const WINDOW: u32 = 256;
/// Waits that may time out in a row, after a good run, before waiting is given up.
const MAX_CREDIT: u32 = 4;

/// Waiting begins when traffic could fill batches in time, and goes on while it does. The rate
/// alone would not do, since a few callers that each await their answer can never fill one.
#[derive(Debug)]
pub(crate) struct Gathering {
    patience: Duration,
    window_began: Instant,
    counted: u32,
    credit: u32,
}

impl Gathering {
    pub(crate) fn new(patience: Duration, now: Instant) -> Self {
        Self { patience, window_began: now, counted: 0, credit: 0 }
    }

    /// How long the next batch may wait.
    pub(crate) fn patience(&self) -> Option<Duration> {
        (self.credit > 0).then_some(self.patience)
    }

    /// Notes a batch that leaves with this many patient commands.
    pub(crate) fn left(&mut self, commands: usize, now: Instant) {
        self.counted += commands as u32;
        if self.counted >= WINDOW {
            let took = now - std::mem::replace(&mut self.window_began, now);
            if took < self.patience * std::mem::take(&mut self.counted) / COMPANY as u32 {
                self.credit = self.credit.max(1);
            }
        }
    }

    pub(crate) fn filled(&mut self) {
        self.credit = MAX_CREDIT.min(self.credit + 1);
    }

    pub(crate) fn timed_out(&mut self) {
        self.credit = self.credit.saturating_sub(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 2,560 commands that come at this rate wait, given which waits fill up.
    fn waits(patience_ms: u64, a_second: u32, fills: impl Fn(u32) -> bool) -> u32 {
        let began = Instant::now();
        let (mut gathering, mut waits) =
            (Gathering::new(Duration::from_millis(patience_ms), began), 0);
        for number in 1..=2560 {
            if gathering.patience().is_some() {
                if fills(waits) {
                    gathering.filled()
                } else {
                    gathering.timed_out()
                }
                waits += 1;
            }
            gathering.left(1, began + Duration::from_secs(1) * number / a_second);
        }
        waits
    }

    #[test]
    fn nothing_waits_in_light_traffic_or_with_no_patience() {
        assert_eq!((waits(5, 1500, |_| true), waits(0, 100_000, |_| true)), (0, 0));
    }

    #[test]
    fn one_fast_caller_hardly_ever_waits() {
        assert_eq!(waits(5, 5000, |_| false), 9);
    }

    #[test]
    fn heavy_traffic_goes_on_gathering_through_short_lulls() {
        assert_eq!(waits(5, 2000, |wait| wait % 10 < 8), 2560 - WINDOW);
    }
}
