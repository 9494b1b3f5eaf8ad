//! Connections are timed by the pod's clock and games by uptime. This converts one to the other.

use std::time::{Duration, Instant};

use hoshi_store::Reading;

use crate::clock::Millis;

/// Credit that begins this soon after the last is taken for more of the same stoppage.
const SLACK: Duration = Duration::from_millis(250);

/// When a shard's clocks last stood still, for an outage or a pause.
#[derive(Clone, Copy)]
pub(super) struct Stoppage {
    /// All of the shard's outages and pauses so far.
    credit: Millis,
    from: Instant,
    until: Instant,
}

impl Stoppage {
    pub(super) fn none(reading: Reading, now: Instant) -> Self {
        Self { credit: credit(reading), from: now, until: now }
    }

    /// Takes any new credit to have only just ended, since followers are woken when clocks shift.
    pub(super) fn updated(self, reading: Reading, now: Instant) -> Self {
        let credit = credit(reading);
        match now.checked_sub((credit - self.credit).into()) {
            Some(from) if from < now => {
                let from = if from <= self.until + SLACK { self.from.min(from) } else { from };
                Self { credit, from, until: now }
            }
            _ => Self { credit, ..self },
        }
    }

    /// The part of the time since `then` in which the clocks ran.
    pub(super) fn uptime_since(self, then: Instant, now: Instant) -> Millis {
        let stopped = self.until.saturating_duration_since(self.from.max(then));
        now.saturating_duration_since(then).saturating_sub(stopped).into()
    }
}

fn credit(reading: Reading) -> Millis {
    Millis(reading.outage_ms + reading.paused_ms)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The uptime from `then` to second 100, given the credit that was read at some seconds.
    fn uptime_since(then: u64, credits: &[(u64, i64)]) -> i64 {
        let start = Instant::now();
        let at = |second| start + Duration::from_secs(second);
        let mut stoppage = Stoppage::none(Reading::default(), start);
        for &(second, credit) in credits {
            let reading = Reading { paused_ms: credit * 1000, ..Reading::default() };
            stoppage = stoppage.updated(reading, at(second));
        }
        stoppage.uptime_since(at(then), at(100)).0 / 1000
    }

    #[test]
    fn only_the_part_of_a_stoppage_that_falls_in_a_silence_is_left_out() {
        assert_eq!([90, 95, 99].map(|then| uptime_since(then, &[(98, 5), (99, 5)])), [5, 2, 1]);
    }

    #[test]
    fn a_stoppage_that_is_read_in_pieces_is_left_out_whole() {
        assert_eq!(uptime_since(90, &[(50, 10), (94, 12), (97, 15), (100, 18)]), 2);
    }
}
