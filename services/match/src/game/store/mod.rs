//! Games in Redis. `docs/storage.md` lists the keys.

mod commit;
mod due;
mod events;
mod log;
mod packed;
mod terms;

use std::sync::LazyLock;

use hoshi_go::ByColor;
use hoshi_store::{Reading, Redis, Shard, Shards, StoreError, UPTIME_LUA, Uptime};
use redis::Script;

pub use commit::{Change, Commit, Committed, Published};
pub use due::{Chore, Claim, Due};
pub use events::{decode_outcome, encode_outcome};
pub use log::{Element, Log};
pub use terms::{decode_terms, encode_terms};

use super::{GameId, Head, Record};
use crate::presence::PodId;
use crate::stored;

static READ: LazyLock<Script> = LazyLock::new(|| script("no-writes", include_str!("read.lua")));
static NOW: LazyLock<Script> = LazyLock::new(|| script("no-writes", include_str!("now.lua")));
static PAUSE: LazyLock<Script> = LazyLock::new(|| script("", include_str!("pause.lua")));

/// A script that can read and beat its shard's clock.
fn script(flags: &str, body: &str) -> Script {
    hoshi_store::script(flags, &format!("{UPTIME_LUA}\n{body}"))
}

pub struct GameStore {
    pub redis: Redis,
    pub shards: Shards,
    pub pod: PodId,
    states: Vec<ShardState>,
}

/// One shard's time, and its own keys.
struct ShardState {
    uptime: Uptime,
    clock: String,
    deadlines: String,
    leases: String,
    pods: String,
    streams: String,
    outbox: String,
}

/// What follows a known head.
pub enum Tail {
    Continues(Vec<Element>),
    /// The log does not lead through that head.
    Diverged(Log),
    Missing,
}

impl GameStore {
    pub async fn open(redis: Redis, shards: Shards) -> Result<Self, StoreError> {
        let mut states = Vec::new();
        for shard in shards.all() {
            let clock = shards.key(shard, "clock");
            states.push(ShardState {
                uptime: Uptime::new(redis.run(&NOW.key(&clock)).await?),
                clock,
                deadlines: shards.key(shard, "deadlines"),
                leases: shards.key(shard, "leases"),
                pods: shards.key(shard, "pods"),
                streams: shards.key(shard, "streams"),
                outbox: shards.key(shard, "outbox"),
            });
        }
        Ok(Self { redis, shards, pod: PodId(rand::random()), states })
    }

    /// `None` unless the text could name a game of this club.
    pub fn game_id(&self, text: impl AsRef<[u8]>) -> Option<GameId> {
        GameId::parse(text).filter(|id| self.shards.contains(id.shard()))
    }

    pub fn now(&self, shard: Shard) -> Reading {
        self.state(shard).uptime.now()
    }

    pub async fn log(&self, id: GameId) -> Result<Option<Log>, StoreError> {
        Ok(match self.tail(id, Head::default()).await? {
            Tail::Diverged(log) => Some(log),
            Tail::Continues(_) | Tail::Missing => None,
        })
    }

    pub async fn tail(&self, id: GameId, known: Head) -> Result<Tail, StoreError> {
        let state = self.state(id.shard());
        let mut read = READ.prepare_invoke();
        read.key(&state.clock).key(self.key(id, "log")).key(self.key(id, "players"));
        read.arg(known.length).arg(&known.digest.to_be_bytes());
        let (reading, continues, elements, players): (_, bool, Vec<Element>, Vec<String>) =
            self.redis.run(&read).await?;
        state.uptime.observe(reading);
        if continues {
            return Ok(Tail::Continues(elements));
        }
        if elements.is_empty() {
            return Ok(Tail::Missing);
        }
        let mut elements = packed::unpack(elements)?;
        // The script cannot find a head in a packed log.
        let through = (known.length as usize).checked_sub(1).and_then(|last| elements.get(last));
        if through.is_some_and(|element| element.starts_with(&known.digest.to_be_bytes())) {
            return Ok(Tail::Continues(elements.split_off(known.length as usize)));
        }
        let [black, white] =
            players.try_into().map_err(|_| StoreError::Damaged("a game's players"))?;
        Ok(Tail::Diverged(Log { id, players: ByColor { black, white }.into(), elements }))
    }

    /// The texts of the game's chat messages, up to the record's head.
    pub async fn chat(&self, record: &Record) -> Result<Vec<String>, StoreError> {
        let Some(last) = record.game.message_count().checked_sub(1) else { return Ok(Vec::new()) };
        self.redis
            .query(redis::cmd("LRANGE").arg(self.key(record.id, "chat")).arg(0).arg(last))
            .await
    }

    /// Stops or restarts a shard's uptime, and so every clock and deadline in it.
    pub async fn set_pausing(&self, shard: Shard, pausing: bool) -> Result<(), StoreError> {
        let state = self.state(shard);
        state.uptime.reset(self.redis.run(PAUSE.key(&state.clock).arg(pausing)).await?);
        Ok(())
    }

    pub fn outbox(&self, shard: Shard) -> &str {
        &self.state(shard).outbox
    }

    /// One of a game's own keys.
    pub fn key(&self, id: GameId, part: &str) -> String {
        self.shards.key(id.shard(), format_args!("game:{id}:{part}"))
    }

    fn state(&self, shard: Shard) -> &ShardState {
        &self.states[usize::from(shard.0) % self.states.len()]
    }
}
