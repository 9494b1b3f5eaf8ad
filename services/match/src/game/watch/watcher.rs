//! One stream: in order, with no gap, and nothing twice.

use std::collections::VecDeque;
use std::sync::Arc;

use futures_util::{Stream, stream};
use hoshi_proto::Refusal;
use hoshi_proto::v1::{Reason, WatchGameResponse};

use super::room::Visit;
use super::{Rooms, Visitor};
use crate::game::api::view::{self, View};
use crate::game::{GameId, Head, Record};

/// The most events that a reader which is far behind holds in memory.
const CATCH_UP_BATCH: usize = 128;

struct Watcher {
    rooms: Arc<Rooms>,
    id: GameId,
    visit: Visit,
    /// Where the reader will be once it has had all of `ready`.
    head: Head,
    ready: VecDeque<WatchGameResponse>,
    behind: bool,
}

/// Starts after `cursor`, or with a snapshot of `record`. An error is the stream's last item.
pub fn watch(
    rooms: &Arc<Rooms>,
    record: &Arc<Record>,
    cursor: Option<Head>,
    visitor: Visitor,
) -> impl Stream<Item = Result<WatchGameResponse, Refusal>> + use<> {
    let visit = rooms.enter(record, visitor);
    let view = View::now(record, &rooms.games);
    let head = cursor.unwrap_or(record.head);
    let first = match cursor {
        None => Some(view.snapshot_message(false)),
        Some(cursor) => (cursor == record.head).then(|| view.heartbeat_message()),
    };
    let behind = head != record.head || visit.head.length > head.length;
    let watcher = Watcher {
        rooms: Arc::clone(rooms),
        id: record.id,
        visit,
        head,
        ready: first.into_iter().collect(),
        behind,
    };
    stream::unfold(Some(watcher), |watcher| async {
        let mut watcher = watcher?;
        let next = watcher.next().await;
        let watcher = next.is_ok().then_some(watcher);
        Some((next, watcher))
    })
}

impl Watcher {
    async fn next(&mut self) -> Result<WatchGameResponse, Refusal> {
        loop {
            if let Some(message) = self.ready.pop_front() {
                if self.ready.is_empty() {
                    self.ready.shrink_to_fit();
                }
                return Ok(message);
            }
            if self.behind {
                Box::pin(self.catch_up()).await?;
                continue;
            }
            let received = self.rooms.draining.run_until_cancelled(self.visit.updates.recv()).await;
            let Ok(update) = received.ok_or(Reason::ShuttingDown)? else {
                self.behind = true;
                continue;
            };
            let is_event = update.from != update.to;
            match &update.message {
                Some(message) if update.from == self.head => {
                    self.head = update.to;
                    return Ok(message.clone());
                }
                // Read from the log already.
                Some(_) if is_event && update.to.length <= self.head.length => {}
                _ => self.behind = true,
            }
        }
    }

    async fn catch_up(&mut self) -> Result<(), Refusal> {
        let games = &self.rooms.games;
        let log = games.log(self.id).await?;
        let (mut record, rest) = log.start()?;
        let (seen, unseen) =
            rest.split_at(rest.len().min((self.head.length as usize).saturating_sub(1)));
        for element in seen {
            record.extend(element)?;
        }
        let latest = log.replay()?;
        let view = View::now(&latest, games);

        if record.head == self.head {
            let chat = games.store.chat(&latest).await?;
            for element in unseen.iter().take(CATCH_UP_BATCH) {
                let entry = record.extend(element)?;
                self.ready.push_back(view::event_message(&record, &entry, &chat));
            }
            self.head = record.head;
            // Old events show the clocks as they were then.
            self.ready.extend((self.head == latest.head).then(|| view.heartbeat_message()));
        } else {
            self.ready.push_back(view.snapshot_message(true));
            self.head = latest.head;
        }
        self.behind = self.head != latest.head;
        Ok(())
    }
}
