//! One stream: in order, with no gap, and nothing twice.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::{Stream, stream};
use hoshi_go::Color;
use hoshi_proto::Refusal;
use hoshi_proto::v1::{Reason, WatchGameResponse};
use hoshi_server::offload;
use prost::Message;
use tokio::time::sleep_until;

use super::follower::Follower;
use super::room::{Subscription, Viewer, resume_after};
use super::rooms::Rooms;
use crate::game::domain::Command;
use crate::game::store::Log;
use crate::game::view::{self, View};
use crate::game::{GameId, Head, Record};
use crate::presence::Link;

/// The most events that a reader which is far behind holds in memory.
const CATCH_UP_BATCH: usize = 128;
/// A batch also ends at this size. It then fits one chunk of the reply, so a reader who stalls leaves
/// it all where the shell counts it against their share of memory.
const CATCH_UP_BYTES: usize = 24 << 10;

struct Watcher {
    rooms: Arc<Rooms>,
    id: GameId,
    subscription: Subscription,
    /// Where the reader will be once it has had all of `ready`.
    head: Head,
    ready: VecDeque<WatchGameResponse>,
    behind: bool,
    /// Set for a player's stream that the server cannot ping.
    lease: Option<Lease>,
}

#[derive(Clone, Copy)]
struct Lease {
    seat: Color,
    resume_after: Duration,
    is_renewed: bool,
}

/// Starts after `cursor`, or with a snapshot of `record`. An error is the stream's last item.
pub fn watch(
    rooms: &Arc<Rooms>,
    record: &Arc<Record>,
    cursor: Option<Head>,
    mut viewer: Viewer,
) -> impl Stream<Item = Result<WatchGameResponse, Refusal>> + use<> {
    viewer.seat = viewer.seat.filter(|&seat| record.game.tracks(seat));
    let resume_after = resume_after(&record.game);
    let lease = viewer.seat.filter(|_| viewer.heard.is_none());
    let lease = lease.map(|seat| Lease { seat, resume_after, is_renewed: false });
    let follow = |room| Follower::new(Arc::clone(rooms), room, Arc::clone(record)).run();
    let subscription = rooms.enter(record, viewer, follow);
    let view = View::now(record, &rooms.games.store);
    let head = cursor.unwrap_or(record.head);
    let first = match cursor {
        None => Some(view.snapshot_message(false)),
        Some(cursor) => (cursor == record.head).then(|| view.heartbeat_message()),
    };
    let behind = head != record.head || subscription.head.length > head.length;
    let watcher = Watcher {
        rooms: Arc::clone(rooms),
        id: record.id,
        subscription,
        head,
        ready: first.into_iter().collect(),
        behind,
        lease,
    };
    stream::unfold(Some(watcher), |watcher| async {
        let mut watcher = watcher?;
        let next = match watcher.lease {
            // Boxed, so that other streams do not hold the space of a commit and a timer.
            Some(lease) => Box::pin(watcher.next_within(lease)).await,
            None => watcher.next().await,
        };
        let watcher = next.is_ok().then_some(watcher);
        Some((next, watcher))
    })
}

impl Watcher {
    /// The next message of a leased stream, or `RESUME_STREAM` once a sign of life is due.
    async fn next_within(&mut self, lease: Lease) -> Result<WatchGameResponse, Refusal> {
        let room = Arc::clone(&self.subscription.room);
        if !lease.is_renewed {
            self.lease = Some(Lease { is_renewed: true, ..lease });
            room.note_renewal(lease.seat);
            let renew = |_: &Record| Ok(Command::Link(lease.seat, Link::Lease).into());
            match self.rooms.games.execute(self.id, renew).await {
                // A full Redis stops no reads, and cannot record a drop either.
                Err(refusal) if refusal.reason != Reason::StoreFull => return Err(refusal),
                _ => {}
            }
        }
        let sign_is_due = async {
            let due = || Some(room.streams()[lease.seat].renewed? + lease.resume_after);
            while let Some(due) = due().filter(|&due| due > Instant::now()) {
                sleep_until(due.into()).await;
            }
        };
        tokio::select! {
            biased;
            next = self.next() => return next,
            () = sign_is_due => {}
        }
        self.subscription.will_resume = true;
        Err(Refusal::new(Reason::ResumeStream, "call again at once with the last cursor"))
    }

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
            let received =
                self.rooms.draining().run_until_cancelled(self.subscription.updates.recv()).await;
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
        let (games, head) = (&self.rooms.games, self.head);
        let log = games.log(self.id).await?;
        let (log, seen, latest) = offload(move || replay(log, head)).await??;
        let view = View::now(&latest, &games.store);

        if let Some(mut record) = seen {
            let chat = games.logs.chat(&latest).await?;
            let mut bytes = 0;
            for element in log.elements.iter().skip(head.length as usize).take(CATCH_UP_BATCH) {
                let entry = record.extend(element)?;
                let message = view::event_message(&record, &entry, &chat);
                bytes += message.encoded_len();
                self.ready.push_back(message);
                if bytes >= CATCH_UP_BYTES {
                    break;
                }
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

/// Gives back the log, with the game at `head` if the log leads through that, and the game now.
fn replay(log: Log, head: Head) -> Result<(Log, Option<Record>, Record), Refusal> {
    let (mut record, rest) = log.start()?;
    let mut seen = (record.head == head).then(|| record.clone());
    for element in rest {
        record.extend(element)?;
        if record.head == head {
            seen = Some(record.clone());
        }
    }
    Ok((log, seen, record))
}
