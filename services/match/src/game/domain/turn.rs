//! The arithmetic of the turn that is being timed.

use hoshi_go::Color;

use super::{Game, Loss, Phase};
use crate::clock::{ClockTime, Millis, Moment, Remaining};
use crate::presence::Cause;

/// Why a clock stands still.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    FirstMove,
    Absence(Cause),
    Pause,
    Vacation,
}

/// The running turn, with all that bears on it worked out. Its fields are in clock time, and its
/// methods take and give the game's.
pub struct Timing {
    pub color: Color,
    clock_time: ClockTime,
    /// In the game's time.
    pause_end: Moment,
    /// The clock would run from here on, were the player present.
    runs_from: Moment,
    available: Millis,
    lag_wait: Millis,
    wait: Option<Wait>,
    remind_after: Option<Millis>,
}

/// The game waiting for a player who is absent in their own turn.
#[derive(Clone, Copy)]
struct Wait {
    from: Moment,
    cause: Cause,
    /// The part of the wait for which the clock is held.
    hold: Millis,
    /// When the player loses by abandonment, unless only their clock can end the game.
    until: Option<Moment>,
}

impl Game {
    /// `None` outside play.
    pub fn timing(&self) -> Option<Timing> {
        let Phase::Playing(turn) = &self.phase else { return None };
        let color = self.position.to_move();
        let (seat, policy, live) = (&self.seats[color], &self.terms.policy, self.terms.is_live());
        let arriving = live && !self.has_moved(color);
        let runs_from = turn.started
            + turn.held
            + if arriving { policy.first_move_extra } else { Millis::ZERO };
        let available = self.terms.control.available(seat.clock);

        let kept_waiting = turn.started - seat.last_moved > policy.long_wait;
        let wait = seat.presence_state.absence().and_then(|absence| {
            let from = absence.since.max(turn.started);
            // Nobody has to sit through a long wait. An outage is still not charged to them.
            let excused = kept_waiting && absence.since <= turn.started;
            let hold = match absence.cause {
                Cause::Dropped if excused => return None,
                Cause::Dropped => policy.reconnect_wait.min(seat.presence_state.hold_budget()),
                Cause::ServerLost => policy.reconnect_wait,
            };
            let until = (!excused).then_some(from + policy.reconnect_wait);
            Some(Wait { from, cause: absence.cause, hold, until })
        });
        // Never at the very start of a turn, however little is on the clock.
        let remind_after = Millis((available.times(policy.reminder_percent).0 / 100).max(1));
        Some(Timing {
            color,
            clock_time: self.clock_time,
            pause_end: self.pause_end,
            runs_from,
            available,
            lag_wait: policy.lag_wait.min(seat.lag_quota),
            // Leaving with no time on the clock holds nothing.
            wait: wait.filter(|wait| wait.from < runs_from + available),
            remind_after: (!live && !turn.reminded).then_some(remind_after),
        })
    }

    /// What a player's clock shows.
    pub fn clock_at(&self, color: Color, now: Moment) -> Remaining {
        match self.timing().filter(|timing| timing.color == color) {
            Some(timing) => self.terms.control.running(self.seats[color].clock, timing.spent(now)),
            None => self.seats[color].clock,
        }
    }

    /// What is left of a player's hold budget, allowing for a hold that is going on.
    pub fn hold_budget_at(&self, color: Color, now: Moment) -> Millis {
        let drawing = |timing: &Timing| {
            timing.color == color && timing.wait.is_some_and(|wait| wait.cause == Cause::Dropped)
        };
        let drawn = self.timing().filter(drawing).map_or(Millis::ZERO, |timing| timing.held(now));
        self.seats[color].presence_state.hold_budget() - drawn
    }
}

impl Timing {
    /// How long the present absence has held the clock.
    pub fn held(&self, now: Moment) -> Millis {
        let now = self.clock_time.at(now);
        self.wait.map_or(Millis::ZERO, |wait| (now - wait.from).or_zero().min(wait.hold))
    }

    /// The time that the turn has cost so far.
    pub fn spent(&self, now: Moment) -> Millis {
        (self.clock_time.at(now) - self.runs_from - self.held(now)).or_zero()
    }

    /// Whether a move that cost `spent` is too late.
    pub fn is_late(&self, spent: Millis) -> bool {
        spent >= self.available
    }

    /// When the player loses, lag apart.
    pub fn deadline(&self) -> Moment {
        self.clock_time.when(self.zero()).min(self.enforced().0)
    }

    /// When the server ends the game, and for what.
    pub fn enforced(&self) -> (Moment, Loss) {
        let flag = self.zero() + self.lag_wait;
        let (due, loss) = match self.wait.and_then(|wait| wait.until) {
            Some(until) if until <= self.zero() => (until, Loss::Abandonment),
            Some(until) => (flag.min(until), Loss::Time),
            None => (flag, Loss::Time),
        };
        (self.clock_time.when(due), loss)
    }

    /// When the player is reminded, if that is still to come in this turn.
    pub fn reminder(&self) -> Option<Moment> {
        self.remind_after.map(|after| self.clock_time.when(self.runs_from + after))
    }

    /// Why the clock stands still now, and until when.
    pub fn hold(&self, now: Moment) -> Option<(Hold, Moment)> {
        if now < self.clock_time.runs_from {
            let hold = if now < self.pause_end { Hold::Pause } else { Hold::Vacation };
            return Some((hold, self.clock_time.runs_from));
        }
        let when = |time| self.clock_time.when(time);
        let first_move_ends = when(self.runs_from + self.held(now));
        match self.wait.map(|wait| (wait.cause, when(wait.from + wait.hold))) {
            Some((cause, until)) if now < until => Some((Hold::Absence(cause), until)),
            _ => (now < first_move_ends).then_some((Hold::FirstMove, first_move_ends)),
        }
    }

    fn zero(&self) -> Moment {
        self.runs_from + self.available + self.wait.map_or(Millis::ZERO, |wait| wait.hold)
    }
}
