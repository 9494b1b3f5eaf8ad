//! The service's instruments. No label holds a player or a game.

use std::time::Duration;

use hoshi_server::SECONDS_BUCKETS;
use opentelemetry::KeyValue;
use opentelemetry::metrics::{Counter, Histogram};

use super::domain::{Event, Forfeit, Loss, Outcome, Terms};
use super::record::Record;
use crate::clock::Millis;

const RESULTS: [&str; 7] =
    ["count", "resignation", "time", "abandonment", "abort", "no_result", "annulment"];

/// Counts games, moves and how late timers fire.
pub struct Metrics {
    started: Counter<u64>,
    finished: Counter<u64>,
    moves: Counter<u64>,
    lateness: Histogram<f64>,
}

impl Metrics {
    /// Registers the instruments with the global meter.
    pub fn new() -> Self {
        let meter = opentelemetry::global::meter("hoshi");
        let counter = |name: &'static str, what: &'static str| {
            meter.u64_counter(name).with_description(what).build()
        };
        let metrics = Self {
            started: counter("hoshi.games.started", "Games created"),
            finished: counter("hoshi.games.finished", "Games ended"),
            moves: counter("hoshi.moves", "Moves recorded"),
            lateness: meter
                .f64_histogram("hoshi.timer.lateness")
                .with_description("Time from a deadline until its event is stored")
                .with_unit("s")
                .with_boundaries(SECONDS_BUCKETS.to_vec())
                .build(),
        };
        // A series that begins at 1 hides its first event from `rate`.
        metrics.moves.add(0, &[]);
        for pace in ["live", "correspondence"] {
            metrics.started.add(0, &[KeyValue::new("pace", pace)]);
        }
        for result in RESULTS {
            metrics.finished.add(0, &[KeyValue::new("result", result)]);
        }
        metrics
    }

    /// Counts a new game.
    pub fn game_started(&self, terms: &Terms) {
        self.started.add(
            1,
            &[KeyValue::new("pace", if terms.is_live() { "live" } else { "correspondence" })],
        );
    }

    /// Counts the events of a commit that left the game as `record`.
    pub fn committed(&self, record: &Record, events: &[Event]) {
        for event in events {
            match event {
                Event::Moved { .. } => self.moves.add(1, &[]),
                // A game that is annulled after its end has been counted already.
                Event::Finished(Outcome::Annulment) if record.endings.len() > 1 => {}
                Event::Finished(outcome) => {
                    self.finished.add(1, &[KeyValue::new("result", name(outcome))]);
                }
                _ => {}
            }
        }
    }

    /// Records how long after its deadline an event was stored.
    pub fn timer_fired(&self, late: Millis) {
        self.lateness.record(Duration::from(late).as_secs_f64(), &[]);
    }
}

fn name(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Count(_) => "count",
        Outcome::Forfeit(Forfeit { loss: Loss::Resignation, .. }) => "resignation",
        Outcome::Forfeit(Forfeit { loss: Loss::Time, .. }) => "time",
        Outcome::Forfeit(Forfeit { loss: Loss::Abandonment, .. }) => "abandonment",
        Outcome::Abort(_) => "abort",
        Outcome::NoResult => "no_result",
        Outcome::Annulment => "annulment",
    }
}
