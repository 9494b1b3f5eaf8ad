//! Streams of a game's events.
//!
//! A pod keeps one room for each game that it has watchers of. The room follows the log, renders
//! each event once, and holds its players' presence. Neither the room nor a watcher trusts what
//! it is handed: whoever finds a gap reads the log.

mod keeper;
mod room;
mod stoppage;
mod watcher;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hoshi_store::{Delivery, Shard, Subscriber};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use self::keeper::Keeper;
use self::room::Room;
pub use self::room::Visitor;
pub use self::watcher::watch;
use super::{GameId, Games, Record};

pub struct Rooms {
    games: Arc<Games>,
    subscriber: Arc<Subscriber>,
    rooms: Mutex<HashMap<GameId, Arc<Room>>>,
    heartbeat: Duration,
    draining: CancellationToken,
    keepers: TaskTracker,
}

impl Rooms {
    pub fn new(
        games: Arc<Games>,
        subscriber: Arc<Subscriber>,
        heartbeat: Duration,
        draining: CancellationToken,
    ) -> Self {
        Self {
            games,
            subscriber,
            rooms: Mutex::default(),
            heartbeat,
            draining,
            keepers: TaskTracker::new(),
        }
    }

    pub fn draining(&self) -> &CancellationToken {
        &self.draining
    }

    /// Takes what a game's channel carries.
    pub fn deliver(&self, id: GameId, delivery: Delivery<'_>) {
        let Some(room) = self.lock().get(&id).cloned() else { return };
        match delivery {
            Delivery::Subscribed => room.doubt(),
            Delivery::Message(message) => room.post(message),
        }
    }

    /// Has a shard's watchers sent new clocks, because an outage or a pause has moved deadlines.
    pub fn clocks_shifted(&self, shard: Shard) {
        self.lock()
            .iter()
            .filter(|(id, _)| id.shard() == shard)
            .for_each(|(_, room)| room.announce());
    }

    /// Waits until every room has emptied and given up its players' presence.
    pub async fn close(&self) {
        self.keepers.close();
        self.keepers.wait().await;
    }

    fn enter(self: &Arc<Self>, record: &Arc<Record>, visitor: Visitor) -> room::Visit {
        // Under the lock, so that the keeper cannot close the room in between.
        let mut rooms = self.lock();
        let room = rooms.entry(record.id).or_insert_with(|| {
            let room = Arc::new(Room::new(record.head));
            self.subscriber.join(record.id.shard(), record.id.as_str());
            self.keepers
                .spawn(Keeper::new(Arc::clone(self), Arc::clone(&room), Arc::clone(record)).run());
            room
        });
        room.enter(visitor)
    }

    fn close_if_empty(&self, id: GameId, room: &Room) -> bool {
        let mut rooms = self.lock();
        let closed = room.is_empty() && rooms.remove(&id).is_some();
        if closed {
            self.subscriber.leave(id.shard(), id.as_str());
        }
        closed
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<GameId, Arc<Room>>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
