//! Times are milliseconds. Moments count from the Unix epoch, by Redis's clock.

use std::time::{Duration, UNIX_EPOCH};

use prost_types::Timestamp;

pub const SECOND_MS: i64 = 1000;
pub const HOUR_MS: i64 = 3600 * SECOND_MS;
pub const DAY_MS: i64 = 24 * HOUR_MS;
/// The last moment that has 13 digits, in the year 2286.
pub const LAST_MS: i64 = 9_999_999_999_999;

/// Parses a setting.
pub fn setting(text: &str) -> Result<i64, &'static str> {
    let ms = humantime::parse_duration(text).ok().and_then(|time| time.as_millis().try_into().ok());
    ms.filter(|ms| (100..=365 * DAY_MS).contains(ms))
        .ok_or("expected a time from 100ms to 365 days, such as 20m or 4h")
}

pub fn std(ms: i64) -> Duration {
    Duration::from_millis(ms.try_into().unwrap_or(0))
}

pub fn rfc3339(ms: i64) -> String {
    humantime::format_rfc3339_millis(UNIX_EPOCH + std(ms.min(LAST_MS))).to_string()
}

pub fn timestamp(ms: i64) -> Timestamp {
    Timestamp { seconds: ms.div_euclid(1000), nanos: ms.rem_euclid(1000) as i32 * 1_000_000 }
}

pub fn duration(ms: i64) -> prost_types::Duration {
    prost_types::Duration { seconds: ms / 1000, nanos: (ms % 1000) as i32 * 1_000_000 }
}

pub fn of_timestamp(time: Timestamp) -> i64 {
    of_parts(time.seconds, time.nanos).clamp(0, LAST_MS)
}

pub fn of_duration(time: prost_types::Duration) -> i64 {
    of_parts(time.seconds, time.nanos)
}

fn of_parts(seconds: i64, nanos: i32) -> i64 {
    seconds.saturating_mul(1000).saturating_add(i64::from(nanos / 1_000_000))
}
