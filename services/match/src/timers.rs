//! Beats every shard, and does the work that falls due in it. Every pod runs all shards.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures_util::future::join_all;
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::{Reading, Shard};
use tokio::sync::{Semaphore, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use crate::clock::Millis;
use crate::club::Club;
use crate::game::domain::Command;
use crate::game::store::{Chore, Due};
use crate::game::{Order, Record};
use crate::presence::{Cause, Link};

/// A quarter of the gap that counts as an outage, so that one late beat is none.
const BEAT_EVERY: Duration = Duration::from_millis(250);
/// Chores of each kind that a shard takes at once.
const BATCH: usize = 64;
/// Shards that work at once. However much falls due together, calls and beats get their turn.
const BATCHES_AT_ONCE: usize = 2;

pub struct Timers {
    club: Arc<Club>,
    working: Arc<Semaphore>,
    failing_shards: AtomicUsize,
    ready: watch::Sender<bool>,
    began: Instant,
}

impl Timers {
    pub fn new(club: Arc<Club>, ready: watch::Sender<bool>) -> Self {
        Self {
            club,
            working: Arc::new(Semaphore::new(BATCHES_AT_ONCE)),
            failing_shards: 0.into(),
            ready,
            began: Instant::now(),
        }
    }

    pub async fn run(self: Arc<Self>, shard: Shard) {
        let mut pulse = Pulse { last: self.club.games.store.now(shard), failing: false };
        loop {
            // Chores are claimed only with a turn at working, so that no claim runs out in a queue.
            let Some(due) = self.tick(shard, 0, &mut pulse).await else {
                sleep(BEAT_EVERY).await;
                continue;
            };
            if due.chores.is_empty() {
                let deadline_in = due.next_in.map_or(BEAT_EVERY, Duration::from);
                let deadline = Instant::now() + deadline_in.max(Duration::from_millis(1));
                sleep_until(deadline.min(self.next_beat())).await;
                continue;
            }
            let turn =
                self.beat_until(shard, &mut pulse, Arc::clone(&self.working).acquire_owned()).await;
            let chores =
                self.tick(shard, BATCH, &mut pulse).await.map(|due| due.chores).unwrap_or_default();
            let timers = Arc::clone(&self);
            let batch = tokio::spawn(async move {
                let _turn = turn;
                timers.work(&chores).await
            });
            if !self.beat_until(shard, &mut pulse, batch).await.unwrap_or(false) {
                sleep(BEAT_EVERY).await;
            }
        }
    }

    /// The same moment for every shard, so that their beats share one trip to Redis.
    fn next_beat(&self) -> Instant {
        let beats = self.began.elapsed().div_duration_f64(BEAT_EVERY).floor();
        self.began + BEAT_EVERY.mul_f64(beats + 1.0)
    }

    async fn beat_until<T>(
        &self,
        shard: Shard,
        pulse: &mut Pulse,
        done: impl Future<Output = T>,
    ) -> T {
        let mut done = std::pin::pin!(done);
        loop {
            if let Ok(output) = timeout(BEAT_EVERY, &mut done).await {
                return output;
            }
            self.tick(shard, 0, pulse).await;
        }
    }

    async fn tick(&self, shard: Shard, limit: usize, pulse: &mut Pulse) -> Option<Due> {
        let due = self.club.games.store.tick(shard, limit).await;
        if due.is_err() != pulse.failing {
            pulse.failing = due.is_err();
            self.ready.send_modify(|ready| {
                let failing = match &due {
                    Ok(_) => self.failing_shards.fetch_sub(1, Ordering::Relaxed) - 1,
                    Err(_) => self.failing_shards.fetch_add(1, Ordering::Relaxed) + 1,
                };
                match (&due, failing) {
                    (Ok(_), 0) => tracing::info!("Redis is back, and clocks run again"),
                    (Err(error), 1) => {
                        tracing::error!(%error, "clocks stand still until Redis takes writes")
                    }
                    _ => {}
                }
                // With only part of a cluster down, the other shards' games go on.
                *ready = failing < usize::from(self.club.games.store.shards.count());
            });
        }
        let due = due.ok()?;
        if std::mem::replace(&mut pulse.last, due.reading).shifts(due.reading) {
            self.club.rooms.clocks_shifted(shard);
        }
        Some(due)
    }

    /// Whether there were chores, and all went well.
    async fn work(&self, chores: &[Chore]) -> bool {
        let mut succeeded = !chores.is_empty();
        for kind in chores
            .chunk_by(|one, other| std::mem::discriminant(one) == std::mem::discriminant(other))
        {
            succeeded &=
                !join_all(kind.iter().map(|&chore| self.attempt(chore))).await.contains(&false);
        }
        succeeded
    }

    async fn attempt(&self, chore: Chore) -> bool {
        let store = &self.club.games.store;
        match self.carry_out(chore).await {
            Ok(()) => true,
            Err(refusal)
                if matches!(refusal.reason, Reason::GameNotFound | Reason::ChallengeNotFound) =>
            {
                store.strike_off(chore).await.is_ok()
            }
            Err(refusal) if matches!(refusal.reason, Reason::RecordDamaged | Reason::Internal) => {
                tracing::error!(game = %chore.game(), error = %refusal, "a game's timer is set aside");
                store.set_aside(chore).await.is_ok()
            }
            Err(_) => false,
        }
    }

    async fn carry_out(&self, chore: Chore) -> Result<(), Refusal> {
        let (games, store) = (&self.club.games, &self.club.games.store);
        let since = |uptime_ms| Millis(store.now(chore.shard()).uptime_ms() - uptime_ms);
        match chore {
            Chore::Deadline { id, due_ms } => {
                let fired = games
                    .execute(id, |_| Ok(Order { reschedule: true, ..Command::Tick.into() }))
                    .await?;
                if !fired.events.is_empty() {
                    games.metrics.timer_fired(since(due_ms));
                }
            }
            Chore::Lapsed { id, color, expired_ms } => {
                let lapse = |record: &Record| {
                    let ago = since(expired_ms) + record.game.terms.policy.presence_lease;
                    let unlink = Command::Unlink {
                        color: Some(color),
                        link: Link::Lease,
                        ago,
                        cause: Cause::Dropped,
                    };
                    Ok(Order { lapsed: Some(color), ..unlink.into() })
                };
                games.execute(id, lapse).await?;
            }
            Chore::Orphaned { id, pod, last_beat_ms } => {
                let (link, cause) = (Link::Pod(pod), Cause::ServerLost);
                let unlink = |_: &Record| {
                    Ok(Command::Unlink { color: None, link, ago: since(last_beat_ms), cause }
                        .into())
                };
                games.execute(id, unlink).await?;
            }
            Chore::Errand(errand) => self.club.run_errand(errand).await?,
        }
        Ok(())
    }
}

/// What one shard's last beat found.
struct Pulse {
    last: Reading,
    failing: bool,
}
