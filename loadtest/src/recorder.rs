//! Durations and faults, gathered from all users.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hdrhistogram::Histogram;
use serde::Serialize;

pub const MOVE: &str = "PlayMove";
pub const TO_OPPONENT: &str = "move to opponent";
pub const TO_SPECTATOR: &str = "move to spectator";
pub const RETRIED: &str = "retried call";
/// How overdue a user was when the time ran out.
pub const NEVER_TAKEN: &str = "turn never taken";
pub const LATENESS: &str = "timeout lateness";

/// Faults of further kinds are counted together.
const KINDS_OF_FAULT: usize = 20;
const LONGEST_MICROS: u64 = 3_600_000_000;

/// What all the users of a run have measured.
#[derive(Default)]
pub struct Recorder(Mutex<Counts>);

#[derive(Default)]
struct Counts {
    micros: BTreeMap<&'static str, Histogram<u64>>,
    faults: BTreeMap<String, u64>,
    games_checked: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Timing {
    pub count: u64,
    pub p50_ms: f64,
    pub p99_ms: f64,
    pub max_ms: f64,
}

impl Recorder {
    /// Adds a duration, which is kept in microseconds.
    pub fn record(&self, name: &'static str, took: Duration) {
        let mut counts = self.lock();
        if !counts.micros.contains_key(name) {
            counts.micros.extend(Histogram::new_with_max(LONGEST_MICROS, 3).map(|new| (name, new)));
        }
        if let Some(histogram) = counts.micros.get_mut(name) {
            histogram.saturating_record(took.as_micros() as u64);
        }
    }

    /// The durations recorded under a name so far, after which it starts again from none.
    pub fn take(&self, name: &str) -> Option<Histogram<u64>> {
        self.lock().micros.remove(name)
    }

    /// Counts a failed call or check.
    pub fn fault(&self, mut what: String) {
        let faults = &mut self.lock().faults;
        if faults.len() >= KINDS_OF_FAULT && !faults.contains_key(&what) {
            what = "others".to_owned();
        }
        *faults.entry(what).or_default() += 1;
    }

    pub fn game_checked(&self) {
        self.lock().games_checked += 1;
    }

    pub fn games_checked(&self) -> u64 {
        self.lock().games_checked
    }

    pub fn faults(&self) -> BTreeMap<String, u64> {
        self.lock().faults.clone()
    }

    pub fn timings(&self) -> BTreeMap<&'static str, Timing> {
        let timing = |histogram: &Histogram<u64>| {
            let ms = |quantile| histogram.value_at_quantile(quantile) as f64 / 1000.0;
            Timing { count: histogram.len(), p50_ms: ms(0.5), p99_ms: ms(0.99), max_ms: ms(1.0) }
        };
        self.lock().micros.iter().map(|(&name, histogram)| (name, timing(histogram))).collect()
    }

    fn lock(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
