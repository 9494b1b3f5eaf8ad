//! The service's instruments. No label holds a player, a game or a case.

use hoshi_proto::v1::CaseEventKind;
use opentelemetry::KeyValue;
use opentelemetry::metrics::{Counter, Gauge, Histogram};

use crate::domain::Docket;
use crate::domain::sla::{Backlog, Tally};
use crate::store::Schedule;
use crate::stored::Case;

/// From a minute to a day, with an edge at each of the club's alarms.
const ANSWER_BUCKETS: &[f64] =
    &[60.0, 300.0, 900.0, 1800.0, 3600.0, 7200.0, 10_800.0, 14_400.0, 28_800.0, 86_400.0];

pub struct Metrics {
    events: Counter<u64>,
    deliveries: Counter<u64>,
    answer_time: Histogram<f64>,
    open: Gauge<f64>,
    overdue: Gauge<f64>,
    due_next_hour: Gauge<f64>,
    oldest_wait: Gauge<f64>,
    share_in_time: Gauge<f64>,
    breaches: Gauge<f64>,
    median: Gauge<f64>,
    p95: Gauge<f64>,
    undelivered: Gauge<f64>,
}

impl Metrics {
    pub fn new() -> Self {
        let meter = opentelemetry::global::meter("hoshi");
        let name = |name| format!("hoshi.moderation.{name}");
        let counter = |of, what| meter.u64_counter(name(of)).with_description(what).build();
        let gauge = |of, what| meter.f64_gauge(name(of)).with_description(what).build();
        let seconds =
            |of, what| meter.f64_gauge(name(of)).with_description(what).with_unit("s").build();
        Self {
            events: counter("events", "Entries written in the audit log"),
            deliveries: counter("deliveries", "Attempts to deliver from an outbox"),
            answer_time: meter
                .f64_histogram(name("answer_time"))
                .with_description("Time from a filing or a reopening to its answer")
                .with_unit("s")
                .with_boundaries(ANSWER_BUCKETS.to_vec())
                .build(),
            open: gauge("open", "Cases that are owed an answer"),
            overdue: gauge("overdue", "Open cases past their deadline"),
            due_next_hour: gauge("due_next_hour", "Open cases that fall due within an hour"),
            oldest_wait: seconds("oldest_wait", "How long the oldest open case has waited"),
            share_in_time: gauge("day.share_in_time", "Share answered in time, of the last day's"),
            breaches: gauge("day.breaches", "Deadlines missed, of the last day's"),
            median: seconds("day.median", "Median time to an answer, of the last day's"),
            p95: seconds("day.p95", "95th percentile of the time to an answer, of the last day's"),
            undelivered: gauge("undelivered", "Jobs in an outbox"),
        }
    }

    pub fn changed(&self, before: Option<&Case>, docket: &Docket) {
        for event in &docket.events {
            self.events.add(1, &[KeyValue::new("kind", event_name(event.kind))]);
        }
        let round = docket.case.round();
        let was = before.map(Case::round).map(|round| (round.open_ms, round.answer_ms));
        if let Some(at_ms) =
            round.answer_ms.filter(|_| was != Some((round.open_ms, round.answer_ms)))
        {
            self.answer_time.record(seconds(at_ms - round.open_ms), &[]);
        }
    }

    pub fn delivery(&self, outbox: Schedule, outcome: &'static str) {
        let labels = [KeyValue::new("outbox", outbox.name()), KeyValue::new("outcome", outcome)];
        self.deliveries.add(1, &labels);
    }

    pub fn undelivered(&self, outbox: Schedule, jobs: u32) {
        self.undelivered.record(jobs.into(), &[KeyValue::new("outbox", outbox.name())]);
    }

    pub fn promise(&self, backlog: Backlog, mut day: Tally) {
        self.open.record(backlog.open.into(), &[]);
        self.overdue.record(backlog.overdue.into(), &[]);
        self.due_next_hour.record(backlog.due_next_hour.into(), &[]);
        self.oldest_wait.record(backlog.oldest_wait_ms.map_or(0.0, seconds), &[]);
        self.share_in_time.record(day.share_in_time().unwrap_or(1.0), &[]);
        self.breaches.record(day.breaches.into(), &[]);
        self.median.record(day.percentile_ms(50).map_or(0.0, seconds), &[]);
        self.p95.record(day.percentile_ms(95).map_or(0.0, seconds), &[]);
    }
}

/// "breached" for `CASE_EVENT_KIND_BREACHED`.
pub fn event_name(kind: i32) -> String {
    let name = CaseEventKind::try_from(kind).unwrap_or_default().as_str_name();
    name.trim_start_matches("CASE_EVENT_KIND_").to_lowercase()
}

fn seconds(ms: i64) -> f64 {
    ms as f64 / 1000.0
}
