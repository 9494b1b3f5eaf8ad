//! Beats every shard, and takes the work that falls due in it. Every pod runs all shards.

mod chores;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use hoshi_store::{Reading, Shard};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use crate::club::Club;
use crate::game::store::{Chore, Claim, Due};

/// A quarter of the gap that counts as an outage, so that one late beat is none.
const BEAT_EVERY: Duration = Duration::from_millis(250);
/// Shards beat in this many groups, each in one trip to Redis. Moves would wait behind a single large
/// trip, and many small ones would cut the moves' batches short.
const BEAT_GROUPS: u16 = 8;
/// Shards that fire timers at once, and that run errands at once. However much falls due together,
/// calls and beats get their turn.
const BATCHES_AT_ONCE: usize = 2;

pub struct Timers {
    club: Arc<Club>,
    /// Chores are claimed only with a turn, so that no claim runs out in a queue.
    timer_turns: Arc<Semaphore>,
    errand_turns: Arc<Semaphore>,
    failing_shards: AtomicUsize,
    ready: watch::Sender<bool>,
    began: Instant,
}

impl Timers {
    pub fn new(club: Arc<Club>, ready: watch::Sender<bool>) -> Self {
        Self {
            club,
            timer_turns: Semaphore::new(BATCHES_AT_ONCE).into(),
            errand_turns: Semaphore::new(BATCHES_AT_ONCE).into(),
            failing_shards: 0.into(),
            ready,
            began: Instant::now(),
        }
    }

    /// An errand makes many trips to Redis, so deadlines never wait behind one.
    pub async fn run(self: Arc<Self>, shard: Shard) {
        let errands_due = Notify::new();
        let last = self.club.games.store.now(shard);
        let pulse = Pulse { shard, last, failing: false, errands_due: &errands_due };
        tokio::join!(self.keep_time(pulse), self.run_errands(shard, &errands_due));
    }

    async fn keep_time(&self, mut pulse: Pulse<'_>) {
        loop {
            if self.fire_next(&mut pulse).await.is_none() {
                sleep(BEAT_EVERY).await;
            }
        }
    }

    /// Beats once, then waits for the next beat or fires what falls due before it. `None` if
    /// anything failed.
    async fn fire_next(&self, pulse: &mut Pulse<'_>) -> Option<()> {
        let due = self.tick(Claim::Nothing, pulse).await?;
        if due.timers.is_empty() {
            let deadline_in = due.next_in.map_or(BEAT_EVERY, Duration::from);
            let deadline = Instant::now() + deadline_in.max(Duration::from_millis(1));
            let beat = self.next_beat(pulse.shard);
            sleep_until(deadline.min(beat)).await;
            if beat <= deadline {
                return Some(());
            }
        }
        let turn =
            self.beat_until(pulse, Arc::clone(&self.timer_turns).acquire_owned()).await.ok()?;
        let timers = self.tick(Claim::Timers, pulse).await?.timers;
        self.beat_until(pulse, self.work(timers, turn)).await.then_some(())
    }

    /// The beats report a Redis that is out of reach.
    async fn run_errands(&self, shard: Shard, due: &Notify) {
        loop {
            due.notified().await;
            let Ok(turn) = Arc::clone(&self.errand_turns).acquire_owned().await else { return };
            let claimed = self.club.games.store.tick(shard, Claim::Errands).await;
            let errands = claimed.map(|due| due.errands).unwrap_or_default();
            if !errands.is_empty() && self.work(errands, turn).await {
                due.notify_one();
            }
        }
    }

    /// Whether all went well. In a task of its own, a batch does not hold up the beats, nor a slow
    /// beat the return of its turn.
    async fn work(&self, chores: Vec<Chore>, turn: OwnedSemaphorePermit) -> bool {
        let club = Arc::clone(&self.club);
        let batch = async move {
            let _turn = turn;
            club.do_chores(&chores).await
        };
        tokio::spawn(batch).await.unwrap_or(false)
    }

    /// Groups of shards take turns, evenly over the time between beats.
    fn next_beat(&self, shard: Shard) -> Instant {
        let phase = f64::from(shard.0 % BEAT_GROUPS) / f64::from(BEAT_GROUPS);
        let beats = (self.began.elapsed().div_duration_f64(BEAT_EVERY) - phase).floor();
        self.began + BEAT_EVERY.mul_f64(beats + 1.0 + phase)
    }

    async fn beat_until<T>(&self, pulse: &mut Pulse<'_>, done: impl Future<Output = T>) -> T {
        let mut done = std::pin::pin!(done);
        loop {
            if let Ok(output) = timeout(BEAT_EVERY, &mut done).await {
                return output;
            }
            self.tick(Claim::Nothing, pulse).await;
        }
    }

    async fn tick(&self, claim: Claim, pulse: &mut Pulse<'_>) -> Option<Due> {
        let due = self.club.games.store.tick(pulse.shard, claim).await;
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
            self.club.rooms.clocks_shifted(pulse.shard);
        }
        if !due.errands.is_empty() {
            pulse.errands_due.notify_one();
        }
        Some(due)
    }
}

/// One shard's beat, and what the last one found.
struct Pulse<'a> {
    shard: Shard,
    last: Reading,
    failing: bool,
    errands_due: &'a Notify,
}
