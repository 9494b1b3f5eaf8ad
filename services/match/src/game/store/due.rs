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

/// Chores of each kind that are claimed at once.
const BATCH: usize = 64;
/// How long a chore that cannot be done is kept out of the others' way.
const SET_ASIDE: Millis = Millis::hours(1);
/// The same for a member that names no chore. It is kept, since a newer version may know it.
const STRANGER_WAIT: Millis = Millis::seconds(60);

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
    pub timers: Vec<Chore>,
    pub errands: Vec<Chore>,
}

/// The chores that a beat takes a batch of. Of the others it only shows the first of each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Nothing,
    Timers,
    Errands,
}

/// One of a shard's sorted sets of chores.
#[derive(Clone, Copy, Debug)]
enum Set {
    Streams,
    Leases,
    Deadlines,
    Outbox,
}

type Scored = Vec<(Vec<u8>, f64)>;

impl GameStore {
    pub async fn tick(&self, shard: Shard, claim: Claim) -> Result<Due, StoreError> {
        let limits = [Claim::Timers, Claim::Errands].map(|it| if it == claim { BATCH } else { 0 });
        let state = self.state(shard);
        let mut tick = TICK.prepare_invoke();
        tick.key(&state.clock).key(&state.deadlines).key(&state.leases);
        tick.key(&state.pods).key(&state.streams).key(&state.outbox);
        // While a cluster moves the shard's slot, games can be out of reach although these keys are
        // not. It then refuses any script with a key that is missing, which stops the clocks.
        tick.key(self.shards.key(shard, "never-written"));
        let (reading, upcoming, games, leases, orphans, outbox): (
            Reading,
            Option<f64>,
            Scored,
            Scored,
            Scored,
            Scored,
        ) = self.redis.run(tick.arg(self.pod.0).arg(&limits)).await?;
        state.uptime.observe(reading);

        let (mut chores, mut strangers) = (Vec::new(), Vec::new());
        let sets = [Set::Streams, Set::Leases, Set::Deadlines, Set::Outbox];
        for (set, members) in sets.into_iter().zip([orphans, leases, games, outbox]) {
            for (member, score) in members {
                match self.chore(shard, set, &member, time_ms(score)) {
                    Some(chore) => chores.push(chore),
                    None => strangers.push((set, member)),
                }
            }
        }
        for (set, member) in &strangers {
            tracing::warn!(shard = shard.0, ?set, "a timer that cannot be read is put off");
            self.put_off(shard, *set, member, STRANGER_WAIT).await?;
        }
        let next_in = upcoming
            .filter(|_| !reading.pausing)
            .map(|due| Millis(time_ms(due) - reading.uptime_ms()));
        // A stranger may have hidden work that is due.
        let next_in = if strangers.is_empty() { next_in } else { Some(Millis::ZERO) };
        let (errands, timers) = chores.into_iter().partition(|it| matches!(it, Chore::Errand(_)));
        Ok(Due { reading, next_in, timers, errands })
    }

    /// Forgets a chore that is done, or whose game is gone.
    pub async fn strike_off(&self, chore: Chore) -> Result<(), StoreError> {
        let key = self.key_of(chore.shard(), chore.set());
        self.redis.query(redis::cmd("ZREM").arg(key).arg(chore.to_string())).await
    }

    /// Keeps the chore of a game that cannot be read from blocking the rest.
    pub async fn set_aside(&self, chore: Chore) -> Result<(), StoreError> {
        self.put_off(chore.shard(), chore.set(), chore.to_string().as_bytes(), SET_ASIDE).await
    }

    async fn put_off(
        &self,
        shard: Shard,
        set: Set,
        member: &[u8],
        by: Millis,
    ) -> Result<(), StoreError> {
        let (key, now) = (self.key_of(shard, set), self.now(shard));
        let now_ms = match set {
            // It is ordered by pod, so nothing in it can wait.
            Set::Streams => return self.redis.query(redis::cmd("ZREM").arg(key).arg(member)).await,
            Set::Leases | Set::Deadlines => now.uptime_ms(),
            Set::Outbox => now.wall_ms,
        };
        self.redis.query(redis::cmd("ZADD").arg(key).arg("XX").arg(now_ms + by.0).arg(member)).await
    }

    fn chore(&self, shard: Shard, set: Set, member: &[u8], time_ms: i64) -> Option<Chore> {
        let member = str::from_utf8(member).ok()?;
        let (first, second) = member.split_once(' ').unwrap_or((member, ""));
        let chore = match set {
            Set::Streams => Chore::Orphaned {
                id: self.game_id(second)?,
                pod: PodId(first.parse().ok()?),
                last_beat_ms: time_ms,
            },
            Set::Leases => {
                let id = self.game_id(first)?;
                let color = Color::BOTH.into_iter().find(|&it| lease_member(id, it) == member)?;
                Chore::Lapsed { id, color, expired_ms: time_ms }
            }
            Set::Deadlines => Chore::Deadline { id: self.game_id(member)?, due_ms: time_ms },
            Set::Outbox => Chore::Errand(Errand::parse(member)?),
        };
        // One that is in the wrong shard could never be struck off.
        (chore.shard() == shard).then_some(chore)
    }

    fn key_of(&self, shard: Shard, set: Set) -> &str {
        let state = self.state(shard);
        match set {
            Set::Streams => &state.streams,
            Set::Leases => &state.leases,
            Set::Deadlines => &state.deadlines,
            Set::Outbox => &state.outbox,
        }
    }
}

/// A damaged score can be infinite.
fn time_ms(score: f64) -> i64 {
    (score as i64).clamp(0, i64::MAX / 2)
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

    fn set(self) -> Set {
        match self {
            Self::Orphaned { .. } => Set::Streams,
            Self::Lapsed { .. } => Set::Leases,
            Self::Deadline { .. } => Set::Deadlines,
            Self::Errand(_) => Set::Outbox,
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
