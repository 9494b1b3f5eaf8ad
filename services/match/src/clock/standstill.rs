//! Pauses and vacations, during which a game's clocks stand.
//!
//! Turns, absences and countings are timed in *clock time*, which is the game's time less all for which
//! its clocks have stood. So nothing else knows of a standstill, and none can refill a clock. One ends
//! by itself with no event, since every deadline already allows for it.

use super::units::{Millis, Moment};

/// Converts between the game's time and clock time.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClockTime {
    /// The end of the latest standstill, which may be still to come.
    pub runs_from: Moment,
    /// All the time for which the clocks have stood by then.
    stood: Millis,
}

impl ClockTime {
    /// Clock time at a moment of the game. One before the latest standstill counts as in it.
    pub fn at(self, moment: Moment) -> Moment {
        moment.max(self.runs_from) - self.stood
    }

    /// The moment of the game at which a later clock time comes.
    pub fn when(self, clock_time: Moment) -> Moment {
        clock_time + self.stood
    }

    /// Has the clocks stand from `now` until a moment, in place of any standstill that is going on.
    pub fn stand(&mut self, now: Moment, until: Moment) {
        if until.max(self.runs_from) > now {
            let runs_from = until.max(now);
            *self = Self { runs_from, stood: runs_from - self.at(now) };
        }
    }
}
