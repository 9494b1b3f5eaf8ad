//! Milliseconds to and from protobuf's times. Moments count from the Unix epoch.

use prost_types::{Duration, Timestamp};

const NANOS_PER_MILLI: i32 = 1_000_000;

pub fn timestamp(ms: i64) -> Timestamp {
    Timestamp { seconds: ms.div_euclid(1000), nanos: ms.rem_euclid(1000) as i32 * NANOS_PER_MILLI }
}

pub fn duration(ms: i64) -> Duration {
    Duration { seconds: ms / 1000, nanos: (ms % 1000) as i32 * NANOS_PER_MILLI }
}

pub fn timestamp_ms(Timestamp { seconds, nanos }: Timestamp) -> i64 {
    duration_ms(Duration { seconds, nanos })
}

/// Drops any part of a millisecond, and saturates.
pub fn duration_ms(Duration { seconds, nanos }: Duration) -> i64 {
    seconds.saturating_mul(1000).saturating_add((nanos / NANOS_PER_MILLI).into())
}
