//! Times: seconds by the standard, and hours and minutes in many collections.

use std::time::Duration;

use crate::number::number;

/// Some thirty years, which a float still holds to the millisecond.
const MOST_SECONDS: f64 = 1e9;

const UNITS: &[(f64, &[&str])] = &[
    (86_400.0, &["d", "day", "days"]),
    (3600.0, &["h", "hr", "hrs", "hour", "hours", "時間", "小时", "小時", "시간"]),
    (60.0, &["m", "min", "mins", "minute", "minutes", "分", "分钟", "分鐘", "분"]),
    (1.0, &["s", "sec", "secs", "second", "seconds", "秒", "초"]),
];

/// Reads `90.5` or `1h 30m`, to the millisecond. Servers write a clock that ran out as negative.
pub(crate) fn read(text: &str) -> Option<Duration> {
    let seconds = number(text).or_else(|| with_units(text)).filter(|&all| all <= MOST_SECONDS)?;
    Some(Duration::from_millis((seconds * 1000.0).round() as u64))
}

/// Writes seconds, to the millisecond.
pub(crate) fn write(time: Duration) -> String {
    let text = format!("{}.{:03}", time.as_secs(), time.subsec_millis());
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn with_units(text: &str) -> Option<f64> {
    let mut rest = text.trim();
    let mut seconds = None;
    while !rest.is_empty() {
        let (amount, after) = rest.split_at(rest.find(char::is_alphabetic)?);
        let (unit, after) = after.split_at(after.find(char::is_numeric).unwrap_or(after.len()));
        let unit = unit.trim().to_lowercase();
        let (length, _) = UNITS.iter().find(|(_, names)| names.contains(&unit.as_str()))?;
        *seconds.get_or_insert(0.0) += number(amount)? * length;
        rest = after;
    }
    seconds
}
