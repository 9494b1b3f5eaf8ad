//! What all the features share. Each adds its own methods, in its own module.

use std::sync::Arc;

use hoshi_server::Intervals;
use hoshi_store::{Redis, Shard};

use crate::Config;
use crate::audit::Audit;
use crate::feed::Listeners;
use crate::game::Games;
use crate::game::watch::Rooms;
use crate::headroom::Headroom;
use crate::player::RatingLocks;

/// How often a change is worked out afresh because another came first.
pub const MAX_ATTEMPTS: usize = 16;

pub struct Club {
    pub config: Config,
    pub intervals: Intervals,
    pub games: Arc<Games>,
    pub rooms: Arc<Rooms>,
    pub listeners: Listeners,
    pub rating_locks: RatingLocks,
    pub headroom: Headroom,
    pub audit: Audit,
}

impl Club {
    pub fn redis(&self) -> &Redis {
        &self.games.store.redis
    }

    pub fn key(&self, shard: Shard, name: impl std::fmt::Display) -> String {
        self.games.store.shards.key(shard, name)
    }

    /// The key of that name in every shard.
    pub fn keys(&self, name: &str) -> Vec<String> {
        self.games.store.shards.all().map(|shard| self.key(shard, name)).collect()
    }

    pub fn shard_of(&self, player: &str) -> Shard {
        self.games.store.shards.of(player)
    }

    /// The id comes last, so that no id can pass for another key's name.
    pub fn player_key(&self, kind: &str, player: &str) -> String {
        self.key(self.shard_of(player), format_args!("{kind}:{player}"))
    }

    /// The time of day by a shard's Redis.
    pub fn now_ms(&self, shard: Shard) -> i64 {
        self.games.store.now(shard).wall_ms
    }
}

/// The club, as the type that implements its gRPC services.
pub struct Handle(pub Arc<Club>);

impl std::ops::Deref for Handle {
    type Target = Club;

    fn deref(&self) -> &Club {
        &self.0
    }
}
