//! The time systems. A clock is a value that never ticks: it is told how long a turn has taken.

use super::Millis;

/// A time system with its figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeControl {
    PerMove { limit: Millis },
    Absolute { main: Millis },
    Fischer { main: Millis, increment: Millis, cap: Option<Millis> },
    ByoYomi { main: Millis, period: Millis, periods: u32 },
    Canadian { main: Millis, period: Millis, stones: u32 },
}

/// What is on one player's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Remaining {
    pub main: Millis,
    /// Left of the current overtime period.
    pub period: Millis,
    /// Byo-yomi periods, or Canadian stones.
    pub count: u32,
}

impl TimeControl {
    /// The clock at the start of a game.
    pub fn initial(self) -> Remaining {
        match self {
            Self::PerMove { limit: main }
            | Self::Absolute { main }
            | Self::Fischer { main, .. } => Remaining { main, ..Remaining::default() },
            Self::ByoYomi { main, period, periods: count }
            | Self::Canadian { main, period, stones: count } => Remaining { main, period, count },
        }
    }

    /// How long a turn that starts with `clock` may take. Taking exactly this long loses.
    pub fn available(self, clock: Remaining) -> Millis {
        let later_periods = match self {
            Self::ByoYomi { period, .. } => period.times(clock.count.saturating_sub(1)),
            _ => Millis::ZERO,
        };
        clock.main + clock.period + later_periods
    }

    /// The longest that a turn can last. A Fischer clock can bank time without end, so it is
    /// judged by what it can bank in so many `moves`.
    pub fn longest_turn(self, moves: u32) -> Millis {
        match self {
            Self::Fischer { main, increment, cap } => {
                let saved = main + increment.times(moves);
                cap.map_or(saved, |cap| saved.min(cap))
            }
            _ => self.available(self.initial()),
        }
    }

    /// What the clock shows `spent` into a turn.
    pub fn running(self, clock: Remaining, spent: Millis) -> Remaining {
        if spent >= self.available(clock) {
            return Remaining::default();
        }
        let overtime = (spent - clock.main).or_zero();
        let main = (clock.main - spent).or_zero();
        match self {
            Self::ByoYomi { period, .. } if period > Millis::ZERO => {
                let used = u32::try_from(overtime.0 / period.0).unwrap_or(u32::MAX);
                let period = period - Millis(overtime.0 % period.0);
                Remaining { main, period, count: clock.count.saturating_sub(used) }
            }
            _ => Remaining { main, period: clock.period - overtime, count: clock.count },
        }
    }

    /// The clock after a move that took `spent`, which is less than what was available.
    pub fn after_move(self, clock: Remaining, spent: Millis) -> Remaining {
        let left = self.running(clock, spent);
        match self {
            Self::PerMove { .. } => self.initial(),
            Self::Absolute { .. } => left,
            Self::Fischer { increment, cap, .. } => {
                let main = left.main + increment;
                Remaining { main: cap.map_or(main, |cap| main.min(cap)), ..left }
            }
            Self::ByoYomi { period, .. } => Remaining { period, ..left },
            Self::Canadian { .. } if left.main > Millis::ZERO => left,
            Self::Canadian { .. } if left.count > 1 => Remaining { count: left.count - 1, ..left },
            Self::Canadian { period, stones, .. } => Remaining { period, count: stones, ..left },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn s(seconds: i64) -> Millis {
        Millis::seconds(seconds)
    }

    const BYO_YOMI: TimeControl = TimeControl::ByoYomi { main: s(10), period: s(30), periods: 3 };
    const CANADIAN: TimeControl = TimeControl::Canadian { main: s(10), period: s(60), stones: 3 };
    const FISCHER: TimeControl =
        TimeControl::Fischer { main: s(10), increment: s(5), cap: Some(s(17)) };

    /// Main time, period time and count after turns of these lengths; `None` for a loss.
    fn after(control: TimeControl, turns_ms: &[i64]) -> Option<(i64, i64, u32)> {
        let mut clock = control.initial();
        for &spent in turns_ms {
            (Millis(spent) < control.available(clock)).then_some(())?;
            clock = control.after_move(clock, Millis(spent));
        }
        Some((clock.main.0, clock.period.0, clock.count))
    }

    #[test]
    fn a_per_move_clock_starts_afresh_and_zero_loses() {
        let control = TimeControl::PerMove { limit: s(30) };
        assert_eq!(after(control, &[29_999, 29_999]), Some((30_000, 0, 0)));
        assert_eq!(after(control, &[30_000]), None);
    }

    #[test]
    fn absolute_time_only_runs_down() {
        let control = TimeControl::Absolute { main: s(10) };
        assert_eq!(after(control, &[4_000, 5_999]), Some((1, 0, 0)));
        assert_eq!(after(control, &[4_000, 6_000]), None);
    }

    #[test]
    fn fischer_checks_the_flag_before_it_adds_and_stops_at_its_cap() {
        assert_eq!(after(FISCHER, &[9_999]), Some((5_001, 0, 0)));
        assert_eq!(after(FISCHER, &[10_000]), None);
        assert_eq!(after(FISCHER, &[0, 0]), Some((17_000, 0, 0)));
    }

    #[test]
    fn a_fischer_cap_never_makes_a_game_slower() {
        let longest = |main, increment, cap: Option<i64>| {
            TimeControl::Fischer { main: s(main), increment: s(increment), cap: cap.map(s) }
                .longest_turn(100)
        };
        assert_eq!(
            [longest(60, 2, None), longest(60, 2, Some(21_600)), longest(60, 2, Some(70))],
            [s(260), s(260), s(70)]
        );
        assert!(longest(600, 1800, None) > Millis::hours(50));
    }

    #[test]
    fn one_byo_yomi_turn_can_use_several_periods() {
        assert_eq!(after(BYO_YOMI, &[9_000]), Some((1_000, 30_000, 3)));
        assert_eq!(after(BYO_YOMI, &[39_999]), Some((0, 30_000, 3)));
        assert_eq!(after(BYO_YOMI, &[40_000]), Some((0, 30_000, 2)));
        assert_eq!(after(BYO_YOMI, &[99_999, 29_999]), Some((0, 30_000, 1)));
        assert_eq!(after(BYO_YOMI, &[100_000]), None);
    }

    #[test]
    fn a_byo_yomi_clock_never_shows_less_than_nothing() {
        let shown = |spent| BYO_YOMI.running(BYO_YOMI.initial(), s(spent));
        assert_eq!(shown(45), Remaining { main: s(0), period: s(25), count: 2 });
        assert_eq!(shown(101), Remaining::default());
    }

    #[test]
    fn the_move_that_crosses_into_canadian_overtime_is_its_first_stone() {
        assert_eq!(after(CANADIAN, &[9_999]), Some((1, 60_000, 3)));
        assert_eq!(after(CANADIAN, &[15_000]), Some((0, 55_000, 2)));
        assert_eq!(after(CANADIAN, &[15_000, 5_000, 49_999]), Some((0, 60_000, 3)));
        assert_eq!(after(CANADIAN, &[15_000, 5_000, 50_000]), None);
    }
}
