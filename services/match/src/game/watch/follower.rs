//! The task that keeps one room in step with the log, and the log in step with who is in the room.

use std::sync::Arc;
use std::time::Duration;

use hoshi_go::{ByColor, Color};
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_server::offload;
use tokio::time::{Instant, sleep, timeout_at};

use super::room::{Pending, Room, Update, resume_after};
use super::rooms::Rooms;
use super::stoppage::Stoppage;
use crate::clock::Millis;
use crate::game::domain::{Command, Event};
use crate::game::store::{Published, Tail};
use crate::game::view::{self, View};
use crate::game::{Initial, Record, Timer};
use crate::presence::{Cause, Link};

const RETRY_AFTER: Duration = Duration::from_millis(250);

/// The state of a room's task.
pub(super) struct Follower {
    rooms: Arc<Rooms>,
    room: Arc<Room>,
    record: Arc<Record>,
    next_heartbeat: Instant,
    stoppage: Stoppage,
    /// The players for whom this pod has a [`Timer::LeasedStream`].
    timers: ByColor<bool>,
}

impl Follower {
    pub(super) fn new(rooms: Arc<Rooms>, room: Arc<Room>, record: Arc<Record>) -> Self {
        let now = Instant::now();
        let stoppage = Stoppage::none(rooms.games.store.now(record.id.shard()), now.into_std());
        let (next_heartbeat, timers) = (now + rooms.heartbeat, ByColor::default());
        Self { next_heartbeat, stoppage, timers, rooms, room, record }
    }

    /// Returns once the room has closed.
    pub(super) async fn run(mut self) {
        loop {
            // Boxed, so that an idle room does not hold the space of a whole commit.
            let pending = self.room.take_pending();
            match Box::pin(self.work(pending)).await {
                Ok(()) if self.wanted_link_change().is_some() || self.stale_timer().is_some() => {
                    continue;
                }
                Ok(()) => {}
                Err(refusal) if is_lasting(&refusal) => {
                    Color::BOTH.into_iter().for_each(|seat| self.room.note_lease_ended(seat));
                    // Each watcher meets the fault for itself, and ends its stream with it.
                    self.room.send(Update {
                        from: self.record.head,
                        to: self.record.head,
                        message: None,
                    });
                    self.next_heartbeat = Instant::now() + self.rooms.heartbeat;
                }
                Err(_) => {
                    sleep(RETRY_AFTER).await;
                    self.room.request_heartbeat();
                    continue;
                }
            }
            if self.rooms.close_if_empty(self.record.id, &self.room) {
                return;
            }
            if timeout_at(self.next_heartbeat, self.room.wake.notified()).await.is_err() {
                self.room.request_heartbeat();
            }
        }
    }

    async fn work(&mut self, pending: Pending) -> Result<(), Refusal> {
        let mut recheck = pending.recheck || pending.heartbeat;
        for published in pending.published.iter().filter_map(|message| Published::decode(message)) {
            recheck |= published.after != self.record.head.length
                || self.follow(published.elements()).await.is_err();
        }
        if recheck {
            self.read_log().await?;
        }
        self.stoppage = self.latest_stoppage();
        if self.wanted_link_change().is_some() {
            // Worked out at each attempt, since the first can be what reveals an outage.
            let change = |_: &Record| Ok(self.wanted_link_change().unwrap_or(Command::Tick).into());
            self.rooms.games.execute(self.record.id, change).await?;
            self.read_log().await?;
        }
        self.end_leases().await?;
        while let Some(seat) = self.stale_timer() {
            let (store, id) = (&self.rooms.games.store, self.record.id);
            let timer = Timer::LeasedStream(store.pod, id, Initial(seat)).to_string();
            store.hold_stream(id.shard(), &timer, !self.timers[seat]).await?;
            self.timers[seat] ^= true;
        }
        if pending.heartbeat {
            self.send_heartbeat();
        }
        Ok(())
    }

    /// A command that would bring the log closer to who has a stream open here. It also restores
    /// a link that other pods broke because they took this one for dead.
    fn wanted_link_change(&self) -> Option<Command> {
        let (game, streams) = (&self.record.game, self.room.streams());
        let link = Link::Pod(self.rooms.games.store.pod);
        let lease = resume_after(game);
        Color::BOTH.into_iter().find_map(|color| {
            let links = game.seats[color].presence_state.links();
            let is_leased = streams[color].leased > 0
                && streams[color].renewed.is_some_and(|renewed| renewed.elapsed() < lease)
                && !self.rooms.draining().is_cancelled();
            match (streams[color].pinged > 0, links.contains(&link)) {
                // The player has closed a stream on another pod, which took it for their last.
                (false, _) if is_leased && links.is_empty() && game.tracks(color) => {
                    Some(Command::Link(color, Link::Lease))
                }
                (true, false) if game.tracks(color) => Some(Command::Link(color, link)),
                (false, true) => {
                    let silence = streams[color].last_heard.map_or(Millis::ZERO, |heard| {
                        self.latest_stoppage().uptime_since(heard, Instant::now().into_std())
                    });
                    let (ago, cause) = match self.rooms.draining().is_cancelled() {
                        true => (Millis::ZERO, Cause::ServerLost),
                        false => (silence.min(game.terms.policy.presence_lease), Cause::Dropped),
                    };
                    Some(Command::Unlink { color: Some(color), link, ago, cause })
                }
                _ => None,
            }
        })
    }

    /// A player whose leased streams here have come or gone since their timer was last set.
    fn stale_timer(&self) -> Option<Color> {
        let streams = self.room.streams();
        Color::BOTH.into_iter().find(|&seat| self.timers[seat] != (streams[seat].leased > 0))
    }

    /// Makes the closing of a player's last leased stream a drop at once.
    async fn end_leases(&self) -> Result<(), Refusal> {
        let is_draining = self.rooms.draining().is_cancelled();
        let cause = if is_draining { Cause::ServerLost } else { Cause::Dropped };
        for seat in Color::BOTH.into_iter().filter(|&seat| self.room.streams()[seat].ends_lease) {
            let (color, link, ago) = (Some(seat), Link::Lease, Millis::ZERO);
            let end = |_: &Record| Ok(Command::Unlink { color, link, ago, cause }.into());
            self.rooms.games.execute(self.record.id, end).await?;
            self.room.note_lease_ended(seat);
        }
        Ok(())
    }

    fn latest_stoppage(&self) -> Stoppage {
        let reading = self.rooms.games.store.now(self.record.id.shard());
        self.stoppage.updated(reading, Instant::now().into_std())
    }

    async fn read_log(&mut self) -> Result<(), Refusal> {
        match self.rooms.games.logs.tail(self.record.id, self.record.head).await? {
            Tail::Continues(elements) => self.follow(elements.iter().map(Vec::as_slice)).await,
            Tail::Diverged(log) => {
                self.record = offload(move || log.replay()).await??.into();
                self.send_heartbeat();
                Ok(())
            }
            Tail::Missing => Err(Reason::GameNotFound.into()),
        }
    }

    async fn follow(&mut self, elements: impl Iterator<Item = &[u8]>) -> Result<(), Refusal> {
        for element in elements {
            let mut record = Record::clone(&self.record);
            let entry = record.extend(element)?;
            let chat = match entry.event {
                Event::Said { .. } => self.rooms.games.logs.chat(&record).await?,
                _ => Vec::new(),
            };
            let message = view::event_message(&record, &entry, &chat);
            self.room.send(Update {
                from: self.record.head,
                to: record.head,
                message: Some(message),
            });
            self.record = record.into();
            self.rooms.games.offer(&self.record);
            self.next_heartbeat = Instant::now() + self.rooms.heartbeat;
        }
        Ok(())
    }

    fn send_heartbeat(&mut self) {
        let message = View::now(&self.record, &self.rooms.games.store).heartbeat_message();
        self.room.send(Update {
            from: self.record.head,
            to: self.record.head,
            message: Some(message),
        });
        self.next_heartbeat = Instant::now() + self.rooms.heartbeat;
    }
}

fn is_lasting(refusal: &Refusal) -> bool {
    !matches!(refusal.reason, Reason::StoreUnavailable | Reason::StoreFull | Reason::Contended)
}
