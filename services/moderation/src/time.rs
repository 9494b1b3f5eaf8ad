//! Times are milliseconds. Moments count from the Unix epoch, by Redis's clock.

use std::time::{Duration, UNIX_EPOCH};

use hoshi_proto::time::timestamp_ms;
pub use hoshi_proto::time::{duration, duration_ms, timestamp};
use prost_types::Timestamp;

pub const SECOND_MS: i64 = 1000;
pub const HOUR_MS: i64 = 3600 * SECOND_MS;
pub const DAY_MS: i64 = 24 * HOUR_MS;
/// The last moment that has 13 digits, in the year 2286.
pub const LAST_MS: i64 = 9_999_999_999_999;

/// Parses a setting.
pub fn setting(text: &str) -> Result<i64, &'static str> {
    hoshi_server::time_setting(text).map(|time| time.as_millis() as i64)
}

/// A standard duration. A negative time gives zero.
pub fn std(ms: i64) -> Duration {
    Duration::from_millis(ms.try_into().unwrap_or(0))
}

/// A moment as text, in UTC with milliseconds.
pub fn rfc3339(ms: i64) -> String {
    humantime::format_rfc3339_millis(UNIX_EPOCH + std(ms.min(LAST_MS))).to_string()
}

/// A timestamp as a moment, held between the epoch and [`LAST_MS`].
pub fn of_timestamp(time: Timestamp) -> i64 {
    timestamp_ms(time).clamp(0, LAST_MS)
}
