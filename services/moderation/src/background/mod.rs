//! The work that no call starts. Every pod does all of it, and Redis shares it out.

mod delivery;
mod gauges;

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::cases::Cases;
use crate::config::Config;
use crate::match_client::MatchClient;
use crate::store::{EventId, Record, Schedule};
use crate::stored::Case;
use crate::webhook::Webhook;

const TICK: Duration = Duration::from_millis(200);
/// The pause between collections of what staff did in the match service.
const COLLECTION_PAUSE: Duration = Duration::from_secs(5);
/// The pause between looks for what is due to be archived or erased.
const ARCHIVE_PAUSE: Duration = Duration::from_millis(500);
const BATCH: usize = 32;
/// How soon a deadline is tried again if the pod that took it dies.
const DEADLINE_LEASE_MS: i64 = 2000;

/// What the background tasks share.
pub struct Background {
    pub cases: Arc<Cases>,
    pub matches: Arc<MatchClient>,
    pub webhook: Option<Webhook>,
    pub config: Config,
    pub gauge_interval: Duration,
    /// How long a decided case and an audit entry stay in Redis.
    pub compact_after_ms: i64,
    /// Whether Redis answers.
    pub ready: watch::Sender<bool>,
    /// The end of the audit log, which wakes the moderators' streams.
    pub latest_event: watch::Sender<EventId>,
}

impl Background {
    /// Starts every task. They stop when the returned set is dropped.
    pub fn spawn(self) -> JoinSet<()> {
        let delivery_lease_ms = 2 * self.config.delivery_timeout_ms;
        let mut schedules = vec![
            (Schedule::Deadlines, DEADLINE_LEASE_MS),
            (Schedule::TopUps, self.config.evidence_refresh_ms),
            (Schedule::Outbox, delivery_lease_ms),
        ];
        schedules.extend(self.webhook.as_ref().map(|_| (Schedule::Webhooks, delivery_lease_ms)));

        let (background, mut tasks) = (Arc::new(self), JoinSet::new());
        for (schedule, lease_ms) in schedules {
            tasks.spawn(Arc::clone(&background).work(schedule, lease_ms));
        }
        tasks.spawn(Arc::clone(&background).follow_audit_log());
        tasks.spawn(Arc::clone(&background).collect_staff_actions());
        tasks.spawn(Arc::clone(&background).archive());
        tasks.spawn(background.report_gauges());
        tasks
    }

    async fn work(self: Arc<Self>, schedule: Schedule, lease_ms: i64) {
        loop {
            // `follow_audit_log` reports a Redis that is out of reach.
            let taken = self.cases.store.queue(schedule).take(BATCH, lease_ms).await;
            let (now, members) = taken.unwrap_or_default();
            let done = join_all(members.iter().map(|member| self.handle(schedule, member, now)));
            if let Some(refusal) = done.await.into_iter().find_map(Result::err) {
                let (schedule, cause) = (schedule.name(), refusal.reason.wire_name());
                tracing::warn!(schedule, cause, "some work is put off");
            }
            if members.len() < BATCH {
                sleep(TICK).await;
            }
        }
    }

    async fn handle(&self, schedule: Schedule, member: &[u8], now: i64) -> Result<(), Refusal> {
        let id = || str::from_utf8(member).unwrap_or_default();
        let outcome = match schedule {
            // Loading a case is what makes its deadlines pass.
            Schedule::Deadlines => {
                self.cases.change(id(), Reason::CaseNotFound, |_| Ok(())).await.map(drop)
            }
            Schedule::TopUps => self.top_up(id()).await,
            Schedule::Outbox | Schedule::Webhooks => self.deliver(schedule, member, now).await,
        };
        match outcome {
            Err(refusal) if refusal.reason == Reason::CaseNotFound => {
                Ok(self.cases.store.queue(schedule).reschedule(member, None).await?)
            }
            outcome => outcome,
        }
    }

    async fn top_up(&self, id: &str) -> Result<(), Refusal> {
        let case: Case =
            self.cases.store.get(Record::Case(id)).await?.ok_or(Reason::CaseNotFound)?;
        let later = self.matches.later_evidence(&case).await;
        self.cases.evidence(case.complaint_id(), later).await.map(drop)
    }

    async fn collect_staff_actions(self: Arc<Self>) {
        let mut was_failing = false;
        loop {
            sleep(COLLECTION_PAUSE).await;
            let failure = self.cases.collect_staff_actions(&self.matches).await.err();
            if let Some(refusal) = failure.as_ref().filter(|_| !was_failing) {
                tracing::warn!(cause = refusal.message, "staff actions cannot be collected");
            }
            was_failing = failure.is_some();
        }
    }

    async fn archive(self: Arc<Self>) {
        let mut was_failing = false;
        loop {
            sleep(ARCHIVE_PAUSE).await;
            let failure = self.archive_due().await.err();
            if let Some(refusal) = failure.as_ref().filter(|_| !was_failing) {
                tracing::warn!(
                    cause = refusal.reason.wire_name(),
                    "cases cannot be archived for now"
                );
            }
            was_failing = failure.is_some();
        }
    }

    async fn archive_due(&self) -> Result<(), Refusal> {
        let (now, keep_ms) =
            (self.cases.store.now().await?, self.config.keep_cases.map(|it| it.as_millis() as i64));
        // A case is erased from the archive, so it must be there by then.
        self.cases
            .archive_before(now - self.compact_after_ms.min(keep_ms.unwrap_or(i64::MAX)))
            .await?;
        if let Some(keep_ms) = keep_ms {
            while self.cases.store.erase_old(now - keep_ms, BATCH).await? {}
        }
        Ok(())
    }

    async fn follow_audit_log(self: Arc<Self>) {
        loop {
            let latest = self.cases.store.latest_event().await;
            let ready = latest.is_ok();
            let changed = self.ready.send_if_modified(|was| std::mem::replace(was, ready) != ready);
            match latest {
                Ok(id) => {
                    self.latest_event.send_if_modified(|was| std::mem::replace(was, id) != id);
                }
                Err(error) if changed => tracing::warn!(%error, "moderation has lost Redis"),
                Err(_) => {}
            }
            sleep(TICK).await;
        }
    }
}
