//! One connection to one primary, and its replacement when it fails.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use redis::aio::{AsyncPushSender, MultiplexedConnection};
use redis::{RedisError, RedisResult};

use crate::dial::Address;
use crate::topology::tag;

const REPLICA_PATIENCE_MS: u32 = 1000;
/// `WAIT` covers only its own connection's writes. After this one it covers everybody's so far.
const MARK: &str = "#!lua flags=allow-oom\nredis.call('SET', KEYS[1], '')";

/// It never reconnects, so all that goes through it reaches one run of one server, in order.
pub(crate) struct Line {
    connection: MultiplexedConnection,
    broken: AtomicBool,
    waits_begun: AtomicU64,
    /// The number of the last wait for a replica, and whether one answered.
    last_wait: tokio::sync::Mutex<(u64, bool)>,
    replica_answers: AtomicBool,
}

type Dialling = Shared<BoxFuture<'static, RedisResult<Arc<Line>>>>;

/// Holds a working line. Callers that find none share one attempt to dial, and its failure.
#[derive(Default)]
pub(crate) struct Socket(Mutex<Option<Dialling>>);

impl Socket {
    pub(crate) async fn line(
        &self,
        address: &Address,
        pushes: Option<&Arc<dyn AsyncPushSender>>,
    ) -> RedisResult<Arc<Line>> {
        let dialling = {
            let mut held = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            match held.as_ref().map(|dialling| (dialling, dialling.peek())) {
                Some((_, Some(Ok(line)))) if !line.is_broken() => return Ok(Arc::clone(line)),
                Some((dialling, None)) => dialling.clone(),
                _ => held
                    .insert(Line::dial(address.clone(), pushes.cloned()).boxed().shared())
                    .clone(),
            }
        };
        dialling.await
    }

    pub(crate) fn hang_up(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}

impl Line {
    async fn dial(
        address: Address,
        pushes: Option<Arc<dyn AsyncPushSender>>,
    ) -> RedisResult<Arc<Self>> {
        let (connection, greeting) = address.dial(pushes).await?;
        // A replica would answer reads from the past. In a cluster it redirects them instead.
        if !greeting.is_primary && !greeting.in_cluster {
            return Err(io::Error::other("the address leads to a replica, not a primary").into());
        }
        Ok(Arc::new(Self {
            connection,
            broken: false.into(),
            waits_begun: 0.into(),
            last_wait: tokio::sync::Mutex::default(),
            replica_answers: false.into(),
        }))
    }

    pub(crate) fn connection(&self) -> MultiplexedConnection {
        self.connection.clone()
    }

    /// Returns whether this is the first that was heard of it.
    pub(crate) fn give_up(&self) -> bool {
        !self.broken.swap(true, SeqCst)
    }

    pub(crate) fn is_broken(&self) -> bool {
        self.broken.load(SeqCst)
    }

    /// Whether the last wait for a replica succeeded.
    pub(crate) fn replica_answers(&self) -> bool {
        self.replica_answers.load(SeqCst)
    }

    /// Waits until a replica has all that the primary has now. `WAIT` holds up the whole line, so
    /// callers that arrive during one share the next. `key` is any that the primary serves.
    pub(crate) async fn await_replica(&self, key: &[u8]) -> RedisResult<()> {
        let too_early = self.waits_begun.load(SeqCst);
        let mut last = self.last_wait.lock().await;
        if last.0 <= too_early {
            let number = self.waits_begun.fetch_add(1, SeqCst) + 1;
            let mut wait = redis::pipe();
            wait.cmd("EVAL").arg(MARK).arg(1).arg([b"hoshi:replicated:{", tag(key), b"}"].concat());
            wait.cmd("WAIT").arg(1).arg(REPLICA_PATIENCE_MS);
            let replies = self.connection().send_packed_commands(&wait, 0, 2).await?;
            let mut replicas = redis::Value::Nil;
            for reply in replies {
                replicas = reply.extract_error()?;
            }
            *last = (number, matches!(replicas, redis::Value::Int(1..)));
            self.replica_answers.store(last.1, SeqCst);
        }
        if last.1 { Ok(()) } else { Err(no_replica()) }
    }
}

fn no_replica() -> RedisError {
    io::Error::other("no replica confirms writes, which --wait-for-replica requires").into()
}
