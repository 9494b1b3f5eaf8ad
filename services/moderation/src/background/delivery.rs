//! Empties the outboxes. A job may be delivered twice, and its receiver acts on it once.

use hoshi_proto::Refusal;
use hoshi_store::StoreError;
use tracing::Instrument;

use super::Background;
use crate::metrics::receiver;
use crate::store::{Schedule, decode};
use crate::stored::Job;
use crate::stored::job::Task;
use crate::time;

const FIRST_PAUSE_MS: i64 = 100;

impl Background {
    /// Tries one job of an outbox, and then removes it or schedules its next try.
    pub(super) async fn deliver(
        &self,
        outbox: Schedule,
        member: &[u8],
        now: i64,
    ) -> Result<(), Refusal> {
        let job: Job = decode(member)?;
        let span =
            tracing::info_span!("deliver", otel.kind = "consumer", receiver = receiver(outbox));
        hoshi_server::continue_trace(&span, &job.traceparent);
        self.attempt(outbox, member, job, now).instrument(span).await
    }

    async fn attempt(
        &self,
        outbox: Schedule,
        member: &[u8],
        job: Job,
        now: i64,
    ) -> Result<(), Refusal> {
        let task = job.task.clone().ok_or(StoreError::TooNew("a task"))?;
        let limit = time::std(self.config.delivery_timeout_ms);
        let sent = tokio::time::timeout(limit, self.send(&job, task, now)).await;

        let age_ms = now - job.at_ms;
        let (outcome, retry_ms) = match sent.unwrap_or_else(|_| Err("no answer in time".into())) {
            Ok(()) => ("delivered", None),
            // A sanction is never given up.
            Err(cause)
                if outbox == Schedule::Webhooks && age_ms >= self.config.webhook_patience_ms =>
            {
                tracing::error!(cause, job = job.id, "giving up a post to the webhook");
                ("dropped", None)
            }
            Err(cause) => {
                tracing::warn!(
                    cause,
                    receiver = receiver(outbox),
                    "a delivery will be tried again"
                );
                // Waiting as long again as the job is old doubles the pauses, with no count kept.
                let pause_ms = age_ms.max(FIRST_PAUSE_MS).min(self.config.max_delivery_backoff_ms);
                ("failed", Some(now + pause_ms))
            }
        };
        self.cases.metrics.delivery(outbox, outcome);
        Ok(self.cases.store.queue(outbox).reschedule(member, retry_ms).await?)
    }

    async fn send(&self, job: &Job, task: Task, now: i64) -> Result<(), String> {
        match (task, &self.webhook) {
            (Task::Alert(alert), Some(webhook)) => webhook.post(job, &alert, now).await,
            (task, _) => self.matches.enforce(&job.id, task).await,
        }
    }
}
