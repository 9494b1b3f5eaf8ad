//! The service's instruments. No label holds a player, a game or a case.

use hoshi_proto::v1::CaseEventKind;
use opentelemetry::KeyValue;
use opentelemetry::metrics::{Counter, Histogram};

use crate::domain::CaseUpdate;
use crate::store::Schedule;
use crate::stored::{Case, Event};

/// From a minute to a day, with an edge at each of the club's alarms.
const ANSWER_BUCKETS: &[f64] =
    &[60.0, 300.0, 900.0, 1800.0, 3600.0, 7200.0, 10_800.0, 14_400.0, 28_800.0, 86_400.0];

/// The counters and the histogram of what this process does.
pub struct Metrics {
    events: Counter<u64>,
    deliveries: Counter<u64>,
    answer_time: Histogram<f64>,
}

impl Metrics {
    /// Registers the instruments, with every counter at zero.
    pub fn new() -> Self {
        let meter = opentelemetry::global::meter("hoshi");
        let name = |name| format!("hoshi.moderation.{name}");
        let counter = |of, what| meter.u64_counter(name(of)).with_description(what).build();
        let metrics = Self {
            events: counter("events", "Entries written in the audit log"),
            deliveries: counter("deliveries", "Attempts to deliver from an outbox"),
            answer_time: meter
                .f64_histogram(name("answer_time"))
                .with_description("Time from a filing or a reopening to its answer")
                .with_unit("s")
                .with_boundaries(ANSWER_BUCKETS.to_vec())
                .build(),
        };
        // A series that begins at 1 hides its first event from `increase`, and so from an alert.
        for kind in (1..).take_while(|&kind| CaseEventKind::try_from(kind).is_ok()) {
            metrics.events.add(0, &[KeyValue::new("kind", event_name(kind))]);
        }
        for outbox in [Schedule::Outbox, Schedule::Webhooks] {
            for outcome in ["delivered", "failed", "dropped"] {
                metrics.deliveries.add(0, &delivery_labels(outbox, outcome));
            }
        }
        metrics
    }

    /// Counts an entry that has been written in the audit log.
    pub fn audited(&self, event: &Event) {
        self.events.add(1, &[KeyValue::new("kind", event_name(event.kind))]);
    }

    /// Counts a stored update's audit entries, and its time to an answer if it gave one.
    pub fn changed(&self, before: Option<&Case>, update: &CaseUpdate) {
        update.events.iter().for_each(|event| self.audited(event));
        if update.case.is_direct() {
            return;
        }
        let round = update.case.round();
        let was = before.map(Case::round).map(|round| (round.open_ms, round.answer_ms));
        if let Some(at_ms) =
            round.answer_ms.filter(|_| was != Some((round.open_ms, round.answer_ms)))
        {
            self.answer_time.record(seconds(at_ms - round.open_ms), &[]);
        }
    }

    /// Counts one attempt to deliver a job.
    pub fn delivery(&self, outbox: Schedule, outcome: &'static str) {
        self.deliveries.add(1, &delivery_labels(outbox, outcome));
    }
}

fn delivery_labels(outbox: Schedule, outcome: &'static str) -> [KeyValue; 2] {
    [KeyValue::new("receiver", receiver(outbox)), KeyValue::new("outcome", outcome)]
}

/// Whom an outbox's jobs are for.
pub fn receiver(outbox: Schedule) -> &'static str {
    if outbox == Schedule::Webhooks { "webhook" } else { "match" }
}

/// "breached" for `CASE_EVENT_KIND_BREACHED`.
pub fn event_name(kind: i32) -> String {
    let name = CaseEventKind::try_from(kind).unwrap_or_default().as_str_name();
    name.trim_start_matches("CASE_EVENT_KIND_").to_lowercase()
}

/// Milliseconds in the unit that metrics use.
pub fn seconds(ms: i64) -> f64 {
    ms as f64 / 1000.0
}
