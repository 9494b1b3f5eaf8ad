//! Does a batch of timers or jobs, and decides what becomes of one that fails.

use std::str::FromStr;
use std::sync::Arc;

use futures_util::future::join_all;
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::{Queue, Shard};
use tracing::Instrument;

use super::dispatch::{AnyJob, Handlers};
use crate::clock::Millis;
use crate::game::{Games, Timer};
use crate::shard::{CLAIM, DueTimer, Store, TimerSet};

/// How long work that meets a damaged record is kept out of the way.
const DAMAGED_WAIT: Millis = Millis::hours(1);
/// The same for a member that cannot be parsed. It is kept, since a newer version may know it.
const UNKNOWN_WAIT: Millis = Millis::seconds(60);

/// Hands timers to the games, and jobs to their features.
pub struct Worker {
    pub store: Arc<Store>,
    pub games: Arc<Games>,
    pub handlers: Arc<Handlers>,
}

impl Worker {
    /// Fires timers that have been claimed, one set after another. Returns whether all went well.
    pub(super) async fn fire(&self, shard: Shard, timers: Vec<DueTimer>) -> bool {
        let fire = async |due: &DueTimer| {
            // One that is in the wrong place would never be removed by its game.
            let fits = |timer: &Timer| timer.set() == due.set && timer.game().shard() == shard;
            let failure = match parse(&due.member).filter(fits) {
                Some(timer) => match self.games.fire(timer, due.due_ms).await {
                    Ok(()) => return true,
                    Err(refusal) => Some(refusal),
                },
                None => None,
            };
            // The set of streams is ordered by pod, so nothing in it can wait.
            let now_ms = (due.set != TimerSet::Streams).then(|| self.store.now(shard).uptime_ms());
            put_off(self.store.timers(shard, due.set), &due.member, now_ms, failure).await
        };
        let mut succeeded = true;
        for set in timers.chunk_by(|one, other| one.set == other.set) {
            succeeded &= !join_all(set.iter().map(fire)).await.contains(&false);
        }
        succeeded
    }

    /// Does jobs that were taken at `taken_ms`. Returns whether all went well.
    pub(super) async fn run(&self, shard: Shard, taken_ms: i64, jobs: Vec<Vec<u8>>) -> bool {
        let run = async |member: &Vec<u8>| {
            let outbox = self.store.outbox(shard);
            let failure = match parse(member) {
                Some(job) => match self.run_traced(shard, job).await {
                    Ok(()) => return outbox.complete(member, taken_ms + CLAIM.0).await.is_ok(),
                    Err(refusal) => Some(refusal),
                },
                None => None,
            };
            put_off(outbox, member, Some(taken_ms), failure).await
        };
        !join_all(jobs.iter().map(run)).await.contains(&false)
    }

    async fn run_traced(&self, shard: Shard, job: AnyJob) -> Result<(), Refusal> {
        let span = tracing::info_span!("errand", otel.kind = "consumer");
        if hoshi_server::exports_traces() {
            let key = self.store.trace_key(shard, &job);
            let cause: Option<String> = self.store.query(redis::cmd("GETDEL").arg(key)).await?;
            cause.inspect(|parent| hoshi_server::continue_trace(&span, parent));
        }
        self.handlers.run(job).instrument(span).await
    }
}

fn parse<T: FromStr>(member: &[u8]) -> Option<T> {
    str::from_utf8(member).ok()?.parse().ok()
}

/// Deals with a member that failed or, with no `failure`, could not be parsed. Returns whether it
/// is out of the way. If not, it comes again when its claim runs out.
async fn put_off(
    queue: Queue<'_>,
    member: &[u8],
    now_ms: Option<i64>,
    failure: Option<Refusal>,
) -> bool {
    let wait = match failure {
        Some(Refusal { reason: Reason::GameNotFound | Reason::ChallengeNotFound, .. }) => None,
        Some(error @ Refusal { reason: Reason::RecordDamaged | Reason::Internal, .. }) => {
            let work = member.escape_ascii();
            tracing::error!(%work, %error, "a timer or a job is set aside");
            Some(DAMAGED_WAIT)
        }
        Some(_) => return false,
        None => {
            tracing::warn!("a timer or a job that cannot be read is put off");
            Some(UNKNOWN_WAIT)
        }
    };
    queue.reschedule(member, now_ms.zip(wait).map(|(now_ms, wait)| now_ms + wait.0)).await.is_ok()
}
