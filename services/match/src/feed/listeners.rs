//! Wakes the readers of a feed that has grown.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hoshi_store::{Delivery, Shard, Shards};
use tokio::sync::watch;

use crate::game::prefixes_of;

/// The feeds that this pod's streams wait on.
pub struct Listeners {
    shards: Shards,
    topics: Mutex<HashMap<Topic, watch::Sender<()>>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    Player(String),
    /// The players in a shard whose ids start with a prefix, which may be empty.
    Shard(Shard, String),
}

impl Listeners {
    /// The name of the channel, in each shard, that says whose feed has grown.
    pub const CHANNEL: &str = "news";

    /// Starts with nobody listening.
    pub fn new(shards: Shards) -> Self {
        Self { shards, topics: Mutex::default() }
    }

    /// Takes what the shards' `news` channels carry: the ids of players who have been told something.
    pub fn deliver(&self, delivery: Delivery<'_>) {
        let topics = self.lock();
        let Delivery::Message(player) = delivery else {
            return topics.values().for_each(|grown| grown.send_replace(()));
        };
        let (shard, player) = (self.shards.of(player), String::from_utf8_lossy(player));
        let backends =
            prefixes_of(&player).chain([""]).map(|prefix| Topic::Shard(shard, prefix.into()));
        let grew = backends.chain([Topic::Player(player.to_string())]);
        grew.filter_map(|topic| topics.get(&topic)).for_each(|grown| grown.send_replace(()));
    }

    pub(super) fn listen(&self, topic: Topic) -> watch::Receiver<()> {
        self.lock().entry(topic).or_default().subscribe()
    }

    /// Forgets a topic once its last receiver has been dropped.
    pub(super) fn tidy(&self, topic: &Topic) {
        let mut topics = self.lock();
        if topics.get(topic).is_some_and(watch::Sender::is_closed) {
            topics.remove(topic);
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Topic, watch::Sender<()>>> {
        self.topics.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
