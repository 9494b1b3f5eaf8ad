//! Carries one connection's commands to Redis in batches, one batch at a time.
//!
//! Waking Redis costs more than a commit does, and `WAIT` holds up its whole connection, so both
//! are shared by all the commands that gathered meanwhile.

use std::io;
use std::time::{Duration, Instant};

use redis::aio::MultiplexedConnection;
use redis::{Cmd, Pipeline, RedisResult, Value};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use crate::command::first_key;
use crate::gathering::{COMPANY, Gathering};
use crate::topology::tag;

const MAX_BATCH: usize = 256;
const REPLICA_PATIENCE_MS: u32 = 1000;
/// `WAIT` covers only its own connection's writes. After this one it covers everybody's so far.
/// It leaves no key, which could come to be on both sides of a slot's move and stop it.
const MARK: &str =
    "#!lua flags=allow-oom\nredis.call('SET', KEYS[1], '') redis.call('DEL', KEYS[1])";

#[derive(Clone, Copy, Default)]
pub(crate) struct Manner {
    /// The longest that a patient command waits for company.
    pub patience: Duration,
    pub wait_for_replica: bool,
}

pub(crate) struct Parcel {
    pub command: Cmd,
    /// It follows an `ASK` redirection.
    pub asking: bool,
    /// It may wait for company.
    pub patient: bool,
    pub reply: oneshot::Sender<RedisResult<Value>>,
}

pub(crate) struct Courier {
    connection: MultiplexedConnection,
    manner: Manner,
    gathering: Gathering,
    /// Whether the last wait for a replica succeeded.
    replica_answers: bool,
}

impl Courier {
    pub(crate) fn new(connection: MultiplexedConnection, manner: Manner) -> Self {
        Self {
            connection,
            manner,
            gathering: Gathering::new(manner.patience, Instant::now()),
            replica_answers: false,
        }
    }

    /// Ends when its line is dropped, or the connection fails.
    pub(crate) async fn run(mut self, mut parcels: mpsc::Receiver<Parcel>) {
        let mut batch = Vec::new();
        while parcels.recv_many(&mut batch, MAX_BATCH).await > 0 {
            self.gather(&mut batch, &mut parcels).await;
            self.gathering.left(batch.iter().filter(|it| it.patient).count(), Instant::now());
            match self.carry(&mut batch).await {
                Ok(values) => {
                    for (parcel, value) in batch.drain(..).zip(values) {
                        let _ = parcel.reply.send(Ok(value));
                    }
                }
                Err(error) => {
                    let is_lost = error.is_timeout() || error.is_unrecoverable_error();
                    if is_lost {
                        parcels.close();
                    }
                    // Those that queued behind the failure would each wait for it again.
                    batch.extend(std::iter::from_fn(|| parcels.try_recv().ok()).take(1 << 16));
                    for parcel in batch.drain(..) {
                        let _ = parcel.reply.send(Err(error.clone()));
                    }
                }
            }
        }
    }

    async fn gather(&mut self, batch: &mut Vec<Parcel>, parcels: &mut mpsc::Receiver<Parcel>) {
        let may_wait =
            |batch: &[Parcel]| batch.len() < COMPANY && batch.iter().all(|parcel| parcel.patient);
        let Some(patience) = self.gathering.patience().filter(|_| may_wait(batch)) else { return };
        let company =
            async { while may_wait(batch) && parcels.recv_many(batch, COMPANY).await > 0 {} };
        match timeout(patience, company).await {
            Ok(()) if batch.len() >= COMPANY => self.gathering.filled(),
            Ok(()) => {}
            Err(_) => self.gathering.timed_out(),
        }
    }

    /// One value for each parcel. Redis's refusal of a command is a value too.
    async fn carry(&mut self, batch: &mut [Parcel]) -> RedisResult<Vec<Value>> {
        let mut marks = Vec::new();
        if self.manner.wait_for_replica {
            marks.extend(batch.iter().map(Mark::beside));
        }
        // What cannot be acknowledged is not sent. That stops the beats, and so the clocks.
        if !self.replica_answers {
            self.await_replica(marks.iter().flatten().collect()).await?;
        }

        let mut pipeline = Pipeline::with_capacity(batch.len());
        for parcel in batch.iter_mut() {
            if parcel.asking {
                pipeline.cmd("ASKING");
            }
            pipeline.add_command(std::mem::take(&mut parcel.command));
        }
        let replies = self.connection.send_packed_commands(&pipeline, 0, pipeline.len()).await?;
        let mut replies = replies.into_iter();
        let values: Vec<_> =
            batch.iter().filter_map(|parcel| replies.nth(usize::from(parcel.asking))).collect();

        // Reads wait too: a repeated call is acknowledged by reading what its first try wrote.
        let served =
            marks.iter().zip(&values).filter(|(_, it)| !matches!(it, Value::ServerError(_)));
        let served: Vec<_> = served.filter_map(|(mark, _)| mark.as_ref()).collect();
        if !served.is_empty() && !self.await_replica(served).await? {
            return Err(io::Error::other("a slot moved before its write was confirmed").into());
        }
        Ok(values)
    }

    /// Waits until a replica has all that the primary has now. False if no mark could be written,
    /// because all their slots are elsewhere.
    async fn await_replica(&mut self, marks: Vec<&Mark>) -> RedisResult<bool> {
        for mark in marks {
            let mut wait = redis::pipe();
            if mark.asking {
                wait.cmd("ASKING");
            }
            wait.cmd("EVAL").arg(MARK).arg(1).arg(&mark.key);
            wait.cmd("WAIT").arg(1).arg(REPLICA_PATIENCE_MS);
            let replies = self.connection.send_packed_commands(&wait, 0, wait.len()).await?;
            match replies.into_iter().try_fold(Value::Nil, |_, reply| reply.extract_error()) {
                Ok(replicas) => self.replica_answers = matches!(replicas, Value::Int(1..)),
                Err(error) if error.redirect_node().is_some() => continue,
                Err(error) => return Err(error),
            }
            let lack = "no replica confirms writes, which --wait-for-replica requires";
            return self
                .replica_answers
                .then_some(true)
                .ok_or_else(|| io::Error::other(lack).into());
        }
        Ok(false)
    }
}

/// A key that goes wherever a parcel's does.
struct Mark {
    key: Vec<u8>,
    asking: bool,
}

impl Mark {
    fn beside(parcel: &Parcel) -> Option<Self> {
        let key = [b"hoshi:replicated:{", tag(first_key(&parcel.command)?), b"}"].concat();
        Some(Self { key, asking: parcel.asking })
    }
}
