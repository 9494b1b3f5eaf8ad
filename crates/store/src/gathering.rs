//! When it pays to hold a command back until others join it.

/// A batch of this many leaves at once. A larger one would save little more.
pub(crate) const COMPANY: usize = 8;
/// Waits that may fail in a row, after a good run, before waiting is given up.
const MAX_CREDIT: u32 = 4;
/// Commands that then go without waiting before it is tried again.
const REST: u32 = 2000;

/// Learns from the last waits whether traffic is heavy enough to fill a batch in time.
#[derive(Debug)]
pub(crate) struct Gathering {
    credit: u32,
    rest: u32,
}

impl Gathering {
    pub(crate) fn new() -> Self {
        Self { credit: 0, rest: REST }
    }

    /// Whether the command that has just come should wait.
    pub(crate) fn is_worth_trying(&mut self) -> bool {
        self.rest = self.rest.saturating_sub(1);
        self.rest == 0
    }

    pub(crate) fn filled(&mut self) {
        self.credit = MAX_CREDIT.min(self.credit + 1);
    }

    pub(crate) fn timed_out(&mut self) {
        match self.credit.checked_sub(1) {
            Some(credit) => self.credit = credit,
            None => self.rest = REST,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 20,000 batches wait, given which waits fill up.
    fn waits(fills: impl Fn(usize) -> bool) -> usize {
        let (mut gathering, mut waits) = (Gathering::new(), 0);
        for _ in 0..20_000 {
            if gathering.is_worth_trying() {
                if fills(waits) {
                    gathering.filled()
                } else {
                    gathering.timed_out()
                }
                waits += 1;
            }
        }
        waits
    }

    #[test]
    fn light_traffic_hardly_ever_waits() {
        assert_eq!(waits(|_| false), 10);
    }

    #[test]
    fn heavy_traffic_goes_on_gathering_through_short_lulls() {
        assert_eq!(waits(|wait| wait % 10 < 8), 18_001);
    }
}
