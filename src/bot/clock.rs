//! Describes a game's clock to an engine, and decides how long to wait for its move.
//!
//! GTP itself knows only Canadian time. KGS adds byo-yomi, and KataGo adds Fischer time. An engine
//! without those gets the nearest Canadian clock that is no more generous.

use std::time::Duration;

use hoshi_go::Color;
use hoshi_proto::v1::PlayerClock;
use hoshi_proto::v1::time_control::System;

use crate::client::duration;

/// The most of a turn that an engine is not told of. It is left for replacing one that hangs.
const RESERVE: Duration = Duration::from_secs(4);

/// Returns the extension's command that describes this clock exactly, if GTP's own does not.
pub fn exact_settings(system: System) -> Option<String> {
    match system {
        System::ByoYomi(clock) => {
            let (main, period) = (seconds(clock.main_time), seconds(clock.period));
            Some(format!("kgs-time_settings byoyomi {main} {period} {}", clock.periods))
        }
        System::Fischer(clock) => {
            let times = format!("{} {}", seconds(clock.main_time), seconds(clock.increment));
            Some(match clock.cap {
                // The last number would limit a single move.
                Some(_) => {
                    format!("kata-time_settings fischer-capped {times} {} -1", seconds(clock.cap))
                }
                None => format!("kata-time_settings fischer {times}"),
            })
        }
        _ => None,
    }
}

/// Returns GTP's own command for this clock. Fischer's increment becomes a period for one stone,
/// since a player can spend that much on every move.
pub fn settings(system: System) -> String {
    let (main, period, stones) = match system {
        System::PerMove(clock) => (0, seconds(clock.limit), 1),
        System::Absolute(clock) => (seconds(clock.main_time), 0, 0),
        System::Fischer(clock) => {
            let increment = seconds(clock.increment);
            (seconds(clock.main_time).saturating_sub(increment), increment, (increment > 0).into())
        }
        System::ByoYomi(clock) => (seconds(clock.main_time), seconds(clock.period), 1),
        System::Canadian(clock) => (seconds(clock.main_time), seconds(clock.period), clock.stones),
    };
    format!("time_settings {main} {period} {stones}")
}

/// Returns the `time_left` command for a clock that has run for `spent` since it was read.
/// `is_exact` says whether the engine took [`exact_settings`].
pub fn time_left(
    color: Color,
    system: System,
    is_exact: bool,
    clock: PlayerClock,
    spent: Duration,
) -> String {
    let main = duration(clock.main_time).saturating_sub(spent).as_secs();
    let overtime = duration(clock.main_time).saturating_add(duration(clock.period_time));
    let overtime = overtime.saturating_sub(spent).as_secs();
    let (time, stones) = match system {
        System::PerMove(_) => (main, 1),
        System::Fischer(control) if !is_exact => match seconds(control.increment) {
            increment if main > increment || increment == 0 => (main - increment, 0),
            _ => (main, 1),
        },
        // KGS gives the periods that are left in place of the stones.
        System::ByoYomi(_) if main == 0 => (overtime, if is_exact { clock.periods } else { 1 }),
        System::Canadian(_) if main == 0 => (overtime, clock.stones),
        _ => (main, 0),
    };
    format!("time_left {} {time} {stones}", color.initial())
}

/// Returns how much to keep from the engine, of the time that is `left` before the bot loses.
pub fn reserve(left: Duration) -> Duration {
    RESERVE.min(left / 3)
}

/// Returns how long to wait for a move, of the time that is `left` before the bot loses. Where
/// later moves must live on the same time, half of their share is kept for them.
pub fn longest_wait(system: System, clock: PlayerClock, left: Duration) -> Duration {
    let shared = match system {
        System::Absolute(_) => left,
        System::Fischer(control) => left.saturating_sub(duration(control.increment)),
        System::Canadian(_) if clock.stones > 1 => left.min(duration(clock.period_time)),
        _ => Duration::ZERO,
    };
    left - (shared / 2).max(reserve(left) * 3 / 4)
}

fn seconds(time: Option<prost_types::Duration>) -> u64 {
    duration(time).as_secs()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::terms;

    fn system(words: &str) -> System {
        terms::parse(&format!("a {words}")).unwrap().time_control.unwrap().system.unwrap()
    }

    fn clock(main: i64, period: i64, count: i32) -> PlayerClock {
        let [main_time, period_time] =
            [main, period].map(|seconds| Some(prost_types::Duration { seconds, nanos: 0 }));
        PlayerClock { main_time, period_time, periods: count, stones: count, ..Default::default() }
    }

    #[test]
    fn the_time_left_is_given_in_the_system_that_the_engine_was_told_of() {
        for (words, is_exact, clock, expected) in [
            ("30s", false, clock(30, 0, 0), "26 1"),
            ("10m+0s", false, clock(3, 0, 0), "0 0"),
            ("10m+10s", true, clock(100, 0, 0), "96 0"),
            ("10m+10s", false, clock(100, 0, 0), "86 0"),
            ("10m+10s", false, clock(12, 0, 0), "8 1"),
            ("10m+3x30s", true, clock(100, 30, 3), "96 0"),
            ("10m+3x30s", true, clock(0, 30, 2), "26 2"),
            ("10m+3x30s", false, clock(1, 30, 3), "27 1"),
            ("10m+25/5m", false, clock(0, 200, 12), "196 12"),
        ] {
            let command = time_left(Color::Black, system(words), is_exact, clock, RESERVE);
            assert_eq!(command, format!("time_left B {expected}"), "{words}");
        }
    }

    #[test]
    fn a_hang_leaves_time_for_this_move_and_for_later_ones() {
        for (words, stones, left, expected) in [
            ("30s", 0, 30, 27),
            ("10m+0s", 0, 100, 50),
            ("10m+10s", 0, 100, 55),
            ("0s+25/100s", 1, 100, 97),
            ("0s+25/100s", 9, 100, 50),
        ] {
            let wait = longest_wait(
                system(words),
                clock(0, left, stones),
                Duration::from_secs(left as u64),
            );
            assert_eq!(wait.as_secs(), expected, "{words}");
        }
    }
}
