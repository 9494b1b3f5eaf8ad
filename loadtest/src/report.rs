//! A run's figures, and the thresholds that judge them.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use humantime::parse_duration;
use serde::Serialize;

use crate::club::Usage;
use crate::recorder::{LATENESS, MOVE, NEVER_TAKEN, TO_OPPONENT, Timing};

#[derive(Default, Serialize)]
pub struct Report {
    pub users: usize,
    pub seconds: f64,
    pub timings: BTreeMap<&'static str, Timing>,
    /// Games whose result and final board were as expected.
    pub games_checked: u64,
    pub faults: BTreeMap<String, u64>,
    /// Known only for a club of the run's own, on Linux.
    pub cost: Option<Cost>,
}

/// CPU is that of the measured time. Memory is as it ends, and idle before the first user came.
#[derive(Clone, Copy, Serialize)]
pub struct Cost {
    pub service_cpu_seconds: f64,
    pub redis_cpu_seconds: f64,
    /// What a virtual machine's host withheld from its cores. It shows in every latency.
    pub stolen_seconds: f64,
    pub service_idle_bytes: u64,
    pub service_bytes: u64,
    pub redis_bytes: u64,
}

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Thresholds")]
pub struct Thresholds {
    /// Failed calls and failed checks to allow
    #[arg(long, value_name = "N", default_value_t = 0)]
    max_faults: u64,
    /// The limit for the 99th percentile of each RPC
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    max_call_p99: Option<Duration>,
    /// The limit for the 99th percentile from a move to its opponent
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    max_move_p99: Option<Duration>,
    /// The limit for the 99th percentile of a timeout's lateness
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    max_lateness_p99: Option<Duration>,
}

impl Cost {
    pub fn new(idle: Usage, before: Usage, after: Usage) -> Self {
        Self {
            service_cpu_seconds: after.service_cpu_seconds - before.service_cpu_seconds,
            redis_cpu_seconds: after.redis_cpu_seconds - before.redis_cpu_seconds,
            stolen_seconds: after.stolen_seconds - before.stolen_seconds,
            service_idle_bytes: idle.service_bytes,
            service_bytes: after.service_bytes,
            redis_bytes: after.redis_bytes,
        }
    }

    pub fn service_kib_each(&self, users: usize) -> f64 {
        self.service_bytes.saturating_sub(self.service_idle_bytes) as f64 / 1024.0 / users as f64
    }
}

impl Report {
    pub fn timing(&self, name: &str) -> Timing {
        self.timings.get(name).copied().unwrap_or_default()
    }

    /// The service's and Redis's.
    pub fn cpu_micros_a_move(&self) -> Option<(f64, f64)> {
        let moves = self.timings.get(MOVE)?.count as f64;
        let cost = self.cost?;
        Some((cost.service_cpu_seconds * 1e6 / moves, cost.redis_cpu_seconds * 1e6 / moves))
    }

    /// Of one core.
    pub fn stolen_percent(&self) -> f64 {
        self.cost.map_or(0.0, |cost| 100.0 * cost.stolen_seconds / self.seconds)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{:22}{:>10}{:>10}{:>10}{:>10}{:>10}",
            "", "count", "a second", "p50 ms", "p99 ms", "max ms"
        )?;
        for (name, Timing { count, p50_ms, p99_ms, max_ms }) in &self.timings {
            let rate = *count as f64 / self.seconds;
            writeln!(f, "{name:22}{count:10}{rate:10.1}{p50_ms:10.2}{p99_ms:10.2}{max_ms:10.2}")?;
        }
        if let Some((service, redis)) = self.cpu_micros_a_move() {
            writeln!(f, "CPU a move: {service:.0} µs in the club and {redis:.0} µs in Redis")?;
        }
        if let Some(cost) = self.cost {
            let (service, redis) = (cost.service_bytes >> 20, cost.redis_bytes >> 20);
            let each = cost.service_kib_each(self.users);
            writeln!(
                f,
                "Memory: {service} MiB in the club ({each:.1} KiB a user) and {redis} MiB in Redis"
            )?;
        }
        let stolen = self.stolen_percent();
        if stolen >= 1.0 {
            writeln!(f, "The machine's host stole {stolen:.0}% of a core, which adds to latency")?;
        }
        for (fault, count) in &self.faults {
            writeln!(f, "{count} x {fault}")?;
        }
        let faults: u64 = self.faults.values().sum();
        write!(
            f,
            "{} users for {:.0} s, {} games checked, {faults} faults",
            self.users, self.seconds, self.games_checked
        )
    }
}

impl Thresholds {
    pub fn failures(&self, report: &Report) -> Vec<String> {
        let mut failures = Vec::new();
        let faults: u64 = report.faults.values().sum();
        if faults > self.max_faults {
            failures.push(format!("{faults} faults, with {} allowed", self.max_faults));
        }
        if report.timings.is_empty() {
            failures.push("nothing was measured".to_owned());
        }
        // An RPC's name is one word.
        let calls = report.timings.keys().filter(|name| !name.contains(' '));
        let limits = calls
            .map(|&name| (name, self.max_call_p99))
            .chain([(TO_OPPONENT, self.max_move_p99), (LATENESS, self.max_lateness_p99)]);
        let backlog = report.timings.get_key_value(NEVER_TAKEN);
        let stricter = self.max_call_p99.into_iter().chain(self.max_move_p99).min();
        let backlog = backlog.map(|(&name, _)| (name, stricter));
        for (name, limit) in limits.chain(backlog) {
            let Some(limit) = limit else { continue };
            match report.timings.get(name) {
                None => failures.push(format!("{name} has a limit, but was never measured")),
                Some(timing) if timing.p99_ms > limit.as_secs_f64() * 1000.0 => {
                    failures.push(format!("{name}: p99 is {} ms, over {limit:?}", timing.p99_ms));
                }
                Some(_) => {}
            }
        }
        failures
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backlog_is_judged_by_the_stricter_limit() {
        let timing = |p99_ms| Timing { p99_ms, ..Timing::default() };
        let timings =
            [(MOVE, timing(1.0)), (TO_OPPONENT, timing(1.0)), (NEVER_TAKEN, timing(30.0))];
        let report = Report { timings: timings.into(), ..Report::default() };
        let [max_call_p99, max_move_p99] = [50, 10].map(|ms| Some(Duration::from_millis(ms)));
        let thresholds = Thresholds { max_call_p99, max_move_p99, ..Thresholds::default() };
        assert_eq!(thresholds.failures(&report), ["turn never taken: p99 is 30 ms, over 10ms"]);
    }
}
