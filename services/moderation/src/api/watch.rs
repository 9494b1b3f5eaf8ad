//! The moderators' stream. It reads the audit log at its client's pace, so it buffers one batch.

use std::collections::VecDeque;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use hoshi_proto::v1::{CaseEventKind, Reason, WatchQueueResponse};
use hoshi_proto::{Language, Refusal, field};
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};
use tonic::Status;

use super::{Api, view};
use crate::domain::Moderator;
use crate::store::{EventId, Store};
use crate::stored::Event;
use crate::time;

const BATCH: usize = 100;

struct Watcher {
    store: Store,
    by: Moderator,
    latest: watch::Receiver<EventId>,
    heartbeat: Duration,
    heartbeat_at: Instant,
    pending: VecDeque<(EventId, Event)>,
    read: EventId,
    /// The client's cursor, which does not move for an event that is kept from it.
    shown: EventId,
}

impl Api {
    /// Streams the events after a cursor, or from now if it is empty, until the process drains.
    pub(super) async fn watch(
        &self,
        by: Moderator,
        cursor: &str,
    ) -> Result<BoxStream<'static, Result<WatchQueueResponse, Status>>, Refusal> {
        let start = match cursor {
            "" => EventId::before(self.cases.store.now().await?),
            _ => EventId::parse(cursor)
                .ok_or_else(|| field::invalid("cursor", "is not from this stream"))?,
        };
        let watcher = Watcher {
            store: self.cases.store.clone(),
            by,
            latest: self.latest_event.clone(),
            heartbeat: self.heartbeat,
            heartbeat_at: Instant::now(),
            pending: VecDeque::new(),
            read: start,
            shown: start,
        };
        let language = Language::current();
        let state = Some((watcher, self.draining.clone()));
        let messages = stream::unfold(state, move |state| async move {
            let (mut watcher, draining) = state?;
            let next = draining.run_until_cancelled(watcher.next()).await;
            Some(match next.unwrap_or_else(|| Err(Reason::ShuttingDown.into())) {
                Ok(message) => (Ok(message), Some((watcher, draining))),
                Err(refusal) => (Err(refusal.into_status(language)), None),
            })
        });
        Ok(messages.boxed())
    }
}

impl Watcher {
    async fn next(&mut self) -> Result<WatchQueueResponse, Refusal> {
        let event = self.next_event().await?;
        self.heartbeat_at = Instant::now() + self.heartbeat;
        self.shown = event.as_ref().map_or(self.shown, |(id, _)| *id);
        Ok(WatchQueueResponse {
            cursor: self.shown.to_string(),
            event: event.map(|(id, event)| view::event(id, &event)),
            server_time: Some(time::timestamp(self.store.now().await?)),
        })
    }

    /// `None` when a heartbeat is due.
    async fn next_event(&mut self) -> Result<Option<(EventId, Event)>, Refusal> {
        while self.pending.is_empty() && Instant::now() < self.heartbeat_at {
            self.latest.mark_unchanged();
            let batch = self.store.events_after(self.read, BATCH).await?;
            if let Some((last, _)) = batch.last() {
                self.read = *last;
                self.pending.extend(batch.into_iter().filter(|(_, event)| {
                    is_about_queue(event) && !event.parties.iter().any(|it| self.by.is(it))
                }));
            } else if let Ok(Err(_)) = timeout_at(self.heartbeat_at, self.latest.changed()).await {
                return Err(Reason::ShuttingDown.into());
            }
        }
        Ok(self.pending.pop_front())
    }
}

/// The other entries of the audit log are for admins, who read them there.
fn is_about_queue(event: &Event) -> bool {
    let is_request = |kind| matches!(kind, CaseEventKind::Unmasked | CaseEventKind::GameRevealed);
    !event.case_id.is_empty() && !event.kind.try_into().is_ok_and(is_request)
}
