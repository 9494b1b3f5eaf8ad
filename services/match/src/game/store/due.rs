//! A shard's beat, and the work that has fallen due in it.

use std::fmt;
use std::sync::LazyLock;

use hoshi_go::Color;
use hoshi_store::{Reading, Shard, StoreError};
use redis::Script;

use super::{GameStore, script};
use crate::clock::Millis;
use crate::game::GameId;
use crate::outbox::Errand;
use crate::presence::PodId;

static TICK: LazyLock<Script> = LazyLock::new(|| script("", include_str!("tick.lua")));

/// How long a chore that cannot be done is kept out of the others' way.
const SET_ASIDE: Millis = Millis::hours(1);

/// One piece of work. Each is safe to do twice. Its times are in the shard's uptime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chore {
    /// A pod that held some of the game's streams has died.
    Orphaned {
        id: GameId,
        pod: PodId,
        last_beat_ms: i64,
    },
    Lapsed {
        id: GameId,
        color: Color,
        expired_ms: i64,
    },
    Deadline {
        id: GameId,
        due_ms: i64,
    },
    /// From the outbox.
    Errand(Errand),
}

pub struct Due {
    pub reading: Reading,
    /// The time until the next deadline, if it can fire.
    pub next_in: Option<Millis>,
    /// Absences come first, since they can put deadlines off.
    pub chores: Vec<Chore>,
}

type Scored = Vec<(String, i64)>;

impl GameStore {
    /// Beats the shard and takes up to `limit` chores of each kind. With a limit of 0 it takes none,
    /// and shows the first of each kind.
    pub async fn tick(&self, shard: Shard, limit: usize) -> Result<Due, StoreError> {
        let state = self.state(shard);
        let mut tick = TICK.prepare_invoke();
        tick.key(&state.clock).key(&state.deadlines).key(&state.leases);
        tick.key(&state.pods).key(&state.streams).key(&state.outbox);
        let (reading, upcoming, games, leases, orphans, outbox): (
            Reading,
            Option<i64>,
            Scored,
            Scored,
            Scored,
            Scored,
        ) = self.redis.run(tick.arg(self.pod.0).arg(limit)).await?;
        state.uptime.observe(reading);

        let orphans = orphans.into_iter().filter_map(|(member, last_beat_ms)| {
            let (pod, id) = member.split_once(' ')?;
            Some(Chore::Orphaned {
                id: self.game_id(id)?,
                pod: PodId(pod.parse().ok()?),
                last_beat_ms,
            })
        });
        let leases = leases.into_iter().filter_map(|(member, expired_ms)| {
            let id = self.game_id(member.split_once(' ')?.0)?;
            let color = Color::BOTH.into_iter().find(|&color| lease_member(id, color) == member)?;
            Some(Chore::Lapsed { id, color, expired_ms })
        });
        let games = games
            .into_iter()
            .filter_map(|(id, due_ms)| Some(Chore::Deadline { id: self.game_id(id)?, due_ms }));
        let outbox =
            outbox.into_iter().filter_map(|(member, _)| Errand::parse(&member).map(Chore::Errand));
        Ok(Due {
            reading,
            next_in: upcoming
                .filter(|_| !reading.pausing)
                .map(|due_ms| Millis(due_ms - reading.uptime_ms())),
            chores: orphans.chain(leases).chain(games).chain(outbox).collect(),
        })
    }

    /// Forgets a chore that is done, or whose game is gone.
    pub async fn strike_off(&self, chore: Chore) -> Result<(), StoreError> {
        self.redis.query(redis::cmd("ZREM").arg(self.set_of(chore)).arg(chore.to_string())).await
    }

    /// Keeps the chore of a game that cannot be read from blocking the rest.
    pub async fn set_aside(&self, chore: Chore) -> Result<(), StoreError> {
        let now = self.now(chore.shard());
        let later = SET_ASIDE.0
            + match chore {
                Chore::Orphaned { .. } => return self.strike_off(chore).await,
                Chore::Lapsed { .. } | Chore::Deadline { .. } => now.uptime_ms(),
                Chore::Errand(_) => now.wall_ms,
            };
        let mut put_off = redis::cmd("ZADD");
        self.redis
            .query(put_off.arg(self.set_of(chore)).arg("XX").arg(later).arg(chore.to_string()))
            .await
    }

    fn set_of(&self, chore: Chore) -> &str {
        let state = self.state(chore.shard());
        match chore {
            Chore::Orphaned { .. } => &state.streams,
            Chore::Lapsed { .. } => &state.leases,
            Chore::Deadline { .. } => &state.deadlines,
            Chore::Errand(_) => &state.outbox,
        }
    }
}

impl Chore {
    pub fn game(self) -> GameId {
        match self {
            Self::Orphaned { id, .. } | Self::Lapsed { id, .. } | Self::Deadline { id, .. } => id,
            Self::Errand(errand) => errand.id(),
        }
    }

    pub fn shard(self) -> Shard {
        match self {
            Self::Errand(errand) => errand.shard(),
            _ => self.game().shard(),
        }
    }
}

/// The chore's member in its sorted set.
impl fmt::Display for Chore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Orphaned { id, pod, .. } => f.write_str(&stream_member(pod, id)),
            Self::Lapsed { id, color, .. } => f.write_str(&lease_member(id, color)),
            Self::Deadline { id, .. } => id.fmt(f),
            Self::Errand(errand) => errand.fmt(f),
        }
    }
}

pub(super) fn stream_member(pod: PodId, id: GameId) -> String {
    format!("{} {id}", pod.0)
}

pub(super) fn lease_member(id: GameId, color: Color) -> String {
    format!("{id} {}", color.initial())
}
