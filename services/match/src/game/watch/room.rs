//! What a game's watchers on this pod share with its keeper.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use hoshi_go::{ByColor, Color};
use hoshi_proto::v1::WatchGameResponse;
use hoshi_server::LastHeard;
use tokio::sync::{Notify, broadcast};

use crate::game::Head;

/// A watcher or a keeper that falls further behind than this reads the log instead.
const BACKLOG: usize = 16;

pub(super) struct Room {
    state: Mutex<State>,
    pub wake: Notify,
    updates: broadcast::Sender<Arc<Update>>,
}

struct State {
    /// As of the last update.
    head: Head,
    visitors: usize,
    streams: ByColor<Streams>,
    mail: Mail,
}

/// One player's streams that count as presence.
#[derive(Clone, Copy, Default)]
pub(super) struct Streams {
    pub open: usize,
    /// The last sign of life on any that has closed.
    pub last_heard: Option<Instant>,
}

/// What the keeper has to do.
#[derive(Default)]
pub(super) struct Mail {
    pub published: Vec<Vec<u8>>,
    /// Something may have been missed.
    pub doubt: bool,
    /// The watchers need a heartbeat.
    pub announce: bool,
}

/// A message that takes a watcher from one head to another. With no message, a cue to check.
pub(super) struct Update {
    pub from: Head,
    pub to: Head,
    pub message: Option<WatchGameResponse>,
}

pub struct Visitor {
    /// The seat whose presence the stream is.
    pub seat: Option<Color>,
    pub heard: Option<LastHeard>,
}

/// A watcher's place in a room, given up when dropped.
pub(super) struct Visit {
    room: Arc<Room>,
    visitor: Visitor,
    pub updates: broadcast::Receiver<Arc<Update>>,
    /// The head that `updates` goes on from.
    pub head: Head,
}

impl Room {
    pub(super) fn new(head: Head) -> Self {
        let state = State { head, visitors: 0, streams: ByColor::default(), mail: Mail::default() };
        Self {
            state: Mutex::new(state),
            wake: Notify::new(),
            updates: broadcast::Sender::new(BACKLOG),
        }
    }

    pub(super) fn enter(self: &Arc<Self>, visitor: Visitor) -> Visit {
        let mut state = self.lock();
        state.visitors += 1;
        if let Some(seat) = visitor.seat {
            state.streams[seat].open += 1;
            self.wake.notify_one();
        }
        Visit {
            room: Arc::clone(self),
            visitor,
            updates: self.updates.subscribe(),
            head: state.head,
        }
    }

    pub(super) fn post(&self, message: &[u8]) {
        self.with_mail(|mail| match mail.published.len() {
            ..BACKLOG => mail.published.push(message.to_vec()),
            _ => mail.doubt = true,
        });
    }

    pub(super) fn doubt(&self) {
        self.with_mail(|mail| mail.doubt = true);
    }

    pub(super) fn announce(&self) {
        self.with_mail(|mail| mail.announce = true);
    }

    pub(super) fn take_mail(&self) -> Mail {
        std::mem::take(&mut self.lock().mail)
    }

    pub(super) fn streams(&self) -> ByColor<Streams> {
        self.lock().streams
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lock().visitors == 0
    }

    pub(super) fn send(&self, update: Update) {
        let mut state = self.lock();
        state.head = update.to;
        // It fails only if nobody is listening.
        let _ = self.updates.send(Arc::new(update));
    }

    fn with_mail(&self, change: impl FnOnce(&mut Mail)) {
        change(&mut self.lock().mail);
        self.wake.notify_one();
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        let mut state = self.room.lock();
        state.visitors -= 1;
        if let Some(seat) = self.visitor.seat {
            let silence = self.visitor.heard.as_ref().map_or(Duration::ZERO, LastHeard::silence);
            let streams = &mut state.streams[seat];
            streams.open -= 1;
            streams.last_heard = streams.last_heard.max(Instant::now().checked_sub(silence));
        }
        self.room.wake.notify_one();
    }
}
