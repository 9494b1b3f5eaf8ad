//! The gauges of the queue, which one pod reports for all.

use std::sync::Arc;

use hoshi_proto::Refusal;
use opentelemetry::KeyValue;

use super::Background;
use crate::domain::sla::{Backlog, Tally};
use crate::metrics::{receiver, seconds};
use crate::store::Schedule;
use crate::time::DAY_MS;

struct Figures {
    backlog: Backlog,
    undelivered: Vec<(Schedule, u32)>,
    /// These four are not numbers while the archive is down.
    share_in_time: f64,
    breaches: f64,
    median: f64,
    p95: f64,
}

impl Background {
    /// Registers the gauges and keeps them fresh. It never returns.
    pub(super) async fn report_gauges(self: Arc<Self>) {
        let reporter = self.cases.store.reporter::<Figures>(self.gauge_interval);
        let count = |name, what, read| reporter.gauge((name, ""), what, read);
        let time = |name, what, read| reporter.gauge((name, "s"), what, read);
        count("hoshi.moderation.open", "Cases that are owed an answer", |it| {
            it.backlog.open.into()
        });
        count("hoshi.moderation.overdue", "Open cases past their deadline", |it| {
            it.backlog.overdue.into()
        });
        count("hoshi.moderation.due_next_hour", "Open cases that fall due within an hour", |it| {
            it.backlog.due_next_hour.into()
        });
        time("hoshi.moderation.oldest_wait", "How long the oldest open case has waited", |it| {
            it.backlog.oldest_wait_ms.map_or(0.0, seconds)
        });
        count("hoshi.moderation.day.share_in_time", "Answered in time, of the last day's", |it| {
            it.share_in_time
        });
        count("hoshi.moderation.day.breaches", "Deadlines missed, of the last day's", |it| {
            it.breaches
        });
        time("hoshi.moderation.day.median", "Median time to an answer, of the last day's", |it| {
            it.median
        });
        time("hoshi.moderation.day.p95", "95th percentile of those times", |it| it.p95);
        reporter.series(("hoshi.moderation.undelivered", ""), "Jobs in an outbox", |it, gauge| {
            for &(outbox, jobs) in &it.undelivered {
                gauge.observe(jobs.into(), &[KeyValue::new("receiver", receiver(outbox))]);
            }
        });
        reporter.run(|| async { self.measure().await.ok() }).await;
    }

    async fn measure(&self) -> Result<Figures, Refusal> {
        let cases = &self.cases;
        let mut undelivered = Vec::new();
        for outbox in [Schedule::Outbox, Schedule::Webhooks] {
            undelivered.push((outbox, cases.store.queue(outbox).length().await?));
        }
        // No player has the empty id, so nothing is left out.
        let now = cases.store.now().await?;
        let mut day = cases.report(now - DAY_MS..now + 1, 0, "", now).await.ok().map(|it| it.total);
        let mut figure = |read: fn(&mut Tally) -> f64| day.as_mut().map_or(f64::NAN, read);
        Ok(Figures {
            backlog: cases.backlog("", now).await?,
            undelivered,
            share_in_time: figure(|day| day.share_in_time().unwrap_or(1.0)),
            breaches: figure(|day| day.breaches.into()),
            median: figure(|day| day.percentile_ms(50).map_or(0.0, seconds)),
            p95: figure(|day| day.percentile_ms(95).map_or(0.0, seconds)),
        })
    }
}
