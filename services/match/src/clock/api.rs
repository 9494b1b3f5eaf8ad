//! Time controls and durations to and from the API.

use hoshi_proto::v1::time_control::{Absolute, ByoYomi, Canadian, Fischer, PerMove, System};
use hoshi_proto::v1::{self, Reason};
use hoshi_proto::{Refusal, field, time};
use prost_types::Duration;

use super::{Millis, TimeControl};

const SHORTEST: Millis = Millis::seconds(1);
const MAX_COUNT: u32 = 100;

/// A time as the API gives it.
pub fn duration(Millis(millis): Millis) -> Duration {
    time::duration(millis)
}

/// Rounds down. `None` for a negative or malformed duration.
pub fn millis(duration: Duration) -> Option<Millis> {
    let is_sound = duration.seconds >= 0 && (0..1_000_000_000).contains(&duration.nanos);
    is_sound.then(|| Millis(time::duration_ms(duration)))
}

/// Checks a request's time control, and fills in what it leaves unset.
pub fn resolve(
    asked: Option<v1::TimeControl>,
    default_limit: Millis,
) -> Result<TimeControl, Refusal> {
    let per_move = System::PerMove(PerMove::default());
    Ok(match asked.and_then(|control| control.system).unwrap_or(per_move) {
        System::PerMove(PerMove { limit: None }) => TimeControl::PerMove { limit: default_limit },
        System::PerMove(asked) => {
            TimeControl::PerMove { limit: time(asked.limit, SHORTEST, "per_move.limit")? }
        }
        System::Absolute(asked) => {
            TimeControl::Absolute { main: time(asked.main_time, SHORTEST, "absolute.main_time")? }
        }
        System::Fischer(asked) => {
            let main = time(asked.main_time, SHORTEST, "fischer.main_time")?;
            let increment = time(asked.increment, Millis::ZERO, "fischer.increment")?;
            let cap = asked.cap.map(|cap| time(Some(cap), main, "fischer.cap")).transpose()?;
            TimeControl::Fischer { main, increment, cap }
        }
        System::ByoYomi(asked) => TimeControl::ByoYomi {
            main: time(asked.main_time, Millis::ZERO, "byo_yomi.main_time")?,
            period: time(asked.period, SHORTEST, "byo_yomi.period")?,
            periods: count(asked.periods, "byo_yomi.periods")?,
        },
        System::Canadian(asked) => TimeControl::Canadian {
            main: time(asked.main_time, Millis::ZERO, "canadian.main_time")?,
            period: time(asked.period, SHORTEST, "canadian.period")?,
            stones: count(asked.stones, "canadian.stones")?,
        },
    })
}

/// The lag that a move reports, which is zero if unset. A negative one is refused.
pub fn lag(reported: Option<Duration>) -> Result<Millis, Refusal> {
    millis(reported.unwrap_or_default()).ok_or_else(|| field::invalid("lag", "is negative"))
}

impl From<TimeControl> for v1::TimeControl {
    fn from(control: TimeControl) -> Self {
        let time = |millis| Some(duration(millis));
        let system = match control {
            TimeControl::PerMove { limit } => System::PerMove(PerMove { limit: time(limit) }),
            TimeControl::Absolute { main } => System::Absolute(Absolute { main_time: time(main) }),
            TimeControl::Fischer { main, increment, cap } => System::Fischer(Fischer {
                main_time: time(main),
                increment: time(increment),
                cap: cap.map(duration),
            }),
            TimeControl::ByoYomi { main, period, periods } => System::ByoYomi(ByoYomi {
                main_time: time(main),
                period: time(period),
                periods: periods as i32,
            }),
            TimeControl::Canadian { main, period, stones } => System::Canadian(Canadian {
                main_time: time(main),
                period: time(period),
                stones: stones as i32,
            }),
        };
        Self { system: Some(system) }
    }
}

fn time(asked: Option<Duration>, least: Millis, name: &str) -> Result<Millis, Refusal> {
    millis(asked.unwrap_or_default())
        .filter(|time| (least..=Millis::LONGEST).contains(time))
        .ok_or_else(|| out_of_range(name, &format!("{least} to 365 days")))
}

fn count(asked: i32, name: &str) -> Result<u32, Refusal> {
    let count = u32::try_from(asked).ok().filter(|count| (1..=MAX_COUNT).contains(count));
    count.ok_or_else(|| out_of_range(name, "1 to 100"))
}

fn out_of_range(name: &str, range: &str) -> Refusal {
    let field = format!("time_control.{name}");
    Refusal::new(Reason::InvalidTimeControl, format!("{field} is from {range}"))
        .with("field", field)
}
