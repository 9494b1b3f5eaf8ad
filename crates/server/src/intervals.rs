//! How often a service with streams and gauges tends them, and the range of such settings.

use std::time::Duration;

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Streams and gauges")]
pub struct Intervals {
    /// How often an idle stream is sent a heartbeat
    #[arg(long, env = "HOSHI_HEARTBEAT", value_name = "TIME", default_value = "15s", value_parser = time_setting)]
    pub heartbeat: Duration,
    /// How often the gauges of the whole club are measured
    #[arg(long, env = "HOSHI_GAUGE_INTERVAL", value_name = "TIME", default_value = "15s", value_parser = time_setting)]
    pub gauge_interval: Duration,
}

/// Reads a setting that a timer waits for.
pub fn time_setting(text: &str) -> Result<Duration, &'static str> {
    let range = Duration::from_millis(100)..=Duration::from_secs(365 * 24 * 60 * 60);
    let time = humantime::parse_duration(text).ok().filter(|time| range.contains(time));
    time.ok_or("expected a time from 100ms to 365 days, such as 20m or 4h")
}

/// Parses a setting that says how long something is kept.
pub fn retention_setting(text: &str) -> Result<Duration, &'static str> {
    let century = Duration::from_secs(36_525 * 24 * 60 * 60);
    let time = humantime::parse_duration(text).ok().filter(|&time| time <= century);
    time.ok_or("expected a time of up to 100 years, such as 10m or 3years")
}
