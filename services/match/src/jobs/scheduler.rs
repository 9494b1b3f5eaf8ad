//! Beats every shard, and takes the work that falls due in it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use hoshi_store::{Reading, Shard};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::worker::Worker;
use crate::game::watch::Rooms;
use crate::shard::{BATCH, Beat, CLAIM, Store};

/// A quarter of the gap that counts as an outage, so that one late beat is none.
const BEAT_EVERY: Duration = Duration::from_millis(250);
/// Shards beat in this many groups, each in one trip to Redis. Moves would wait behind a single large
/// trip, and many small ones would cut the moves' batches short.
const BEAT_GROUPS: u16 = 8;
/// Shards that fire timers at once, and that run jobs at once. However much falls due together,
/// calls and beats get their turn.
const BATCHES_AT_ONCE: usize = 2;

/// Decides when each shard is beaten, and when its timers and jobs are claimed.
pub struct Scheduler {
    store: Arc<Store>,
    rooms: Arc<Rooms>,
    worker: Arc<Worker>,
    /// Work is claimed only with a permit, so that no claim runs out in a queue.
    timer_permits: Arc<Semaphore>,
    job_permits: Arc<Semaphore>,
    failing_shards: AtomicUsize,
    ready: watch::Sender<bool>,
    began: Instant,
}

/// One shard, and what its last beat found.
struct ShardStatus<'a> {
    shard: Shard,
    last: Reading,
    failing: bool,
    jobs_due: &'a Notify,
}

impl Scheduler {
    /// `ready` is told whether Redis takes writes.
    pub fn new(worker: Arc<Worker>, rooms: Arc<Rooms>, ready: watch::Sender<bool>) -> Self {
        Self {
            store: Arc::clone(&worker.store),
            rooms,
            worker,
            timer_permits: Semaphore::new(BATCHES_AT_ONCE).into(),
            job_permits: Semaphore::new(BATCHES_AT_ONCE).into(),
            failing_shards: 0.into(),
            ready,
            began: Instant::now(),
        }
    }

    /// Serves one shard for ever. A job makes many trips to Redis, so timers never wait behind one.
    pub async fn run(self: Arc<Self>, shard: Shard) {
        let (jobs_due, last) = (&Notify::new(), self.store.now(shard));
        let mut status = ShardStatus { shard, last, failing: false, jobs_due };
        let keep_time = async {
            loop {
                if self.fire_next(&mut status).await.is_none() {
                    sleep(BEAT_EVERY).await;
                }
            }
        };
        tokio::join!(keep_time, self.run_jobs(shard, jobs_due));
    }

    /// Beats once, then waits for the next beat or fires what falls due before it. `None` if
    /// anything failed.
    async fn fire_next(&self, status: &mut ShardStatus<'_>) -> Option<()> {
        let (shard, beat) = (status.shard, self.beat(status, false).await?);
        if beat.timers.is_empty() {
            let deadline_in = beat.next_in.map_or(BEAT_EVERY, Duration::from);
            let deadline = Instant::now() + deadline_in.max(Duration::from_millis(1));
            let next_beat = self.next_beat(shard);
            sleep_until(deadline.min(next_beat)).await;
            if next_beat <= deadline {
                return Some(());
            }
        }
        let permit = Arc::clone(&self.timer_permits).acquire_owned();
        let permit = self.beat_until(status, permit).await.ok()?;
        let (timers, worker) = (self.beat(status, true).await?.timers, Arc::clone(&self.worker));
        let firing = apart(permit, async move { worker.fire(shard, timers).await });
        self.beat_until(status, firing).await.then_some(())
    }

    /// It is the beats that report a Redis that is out of reach.
    async fn run_jobs(&self, shard: Shard, due: &Notify) {
        loop {
            due.notified().await;
            let Ok(permit) = Arc::clone(&self.job_permits).acquire_owned().await else { return };
            let taken = self.store.outbox(shard).take(BATCH, CLAIM.0).await;
            let ((now_ms, jobs), worker) = (taken.unwrap_or_default(), Arc::clone(&self.worker));
            if !jobs.is_empty()
                && apart(permit, async move { worker.run(shard, now_ms, jobs).await }).await
            {
                due.notify_one();
            }
        }
    }

    /// Groups of shards take turns, evenly over the time between beats.
    fn next_beat(&self, shard: Shard) -> Instant {
        let phase = f64::from(shard.0 % BEAT_GROUPS) / f64::from(BEAT_GROUPS);
        let beats = (self.began.elapsed().div_duration_f64(BEAT_EVERY) - phase).floor();
        self.began + BEAT_EVERY.mul_f64(beats + 1.0 + phase)
    }

    async fn beat_until<T>(
        &self,
        status: &mut ShardStatus<'_>,
        done: impl Future<Output = T>,
    ) -> T {
        let mut done = std::pin::pin!(done);
        loop {
            if let Ok(output) = timeout(BEAT_EVERY, &mut done).await {
                return output;
            }
            self.beat(status, false).await;
        }
    }

    async fn beat(&self, status: &mut ShardStatus<'_>, claim: bool) -> Option<Beat> {
        let beat = self.store.beat(status.shard, claim).await;
        if beat.is_err() != status.failing {
            status.failing = beat.is_err();
            self.ready.send_modify(|ready| {
                let failing = match &beat {
                    Ok(_) => self.failing_shards.fetch_sub(1, Ordering::Relaxed) - 1,
                    Err(_) => self.failing_shards.fetch_add(1, Ordering::Relaxed) + 1,
                };
                match (&beat, failing) {
                    (Ok(_), 0) => tracing::info!("Redis is back, and clocks run again"),
                    (Err(error), 1) => {
                        tracing::error!(%error, "clocks stand still until Redis takes writes")
                    }
                    _ => {}
                }
                // With only part of a cluster down, the other shards' games go on.
                *ready = failing < usize::from(self.store.shards.count());
            });
        }
        let beat = beat.ok()?;
        if std::mem::replace(&mut status.last, beat.reading).shifts(beat.reading) {
            self.rooms.clocks_shifted(status.shard);
        }
        if beat.has_jobs {
            status.jobs_due.notify_one();
        }
        Some(beat)
    }
}

/// Runs a batch in a task of its own, so that it does not hold up the beats, nor a slow beat the
/// return of its permit.
async fn apart(
    permit: OwnedSemaphorePermit,
    batch: impl Future<Output = bool> + Send + 'static,
) -> bool {
    let holding = async move {
        let _permit = permit;
        batch.await
    };
    tokio::spawn(holding).await.unwrap_or(false)
}
