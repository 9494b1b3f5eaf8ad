//! One connection to one primary, and its replacement when it fails.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use redis::aio::{AsyncPushSender, MultiplexedConnection};
use redis::{Cmd, RedisResult, Value};
use tokio::sync::{mpsc, oneshot};

use crate::courier::{Courier, Parcel};
use crate::dial::Address;

const QUEUE: usize = 4096;

/// It never reconnects, so all that goes through it reaches one run of one server, in order.
pub(crate) struct Line {
    connection: MultiplexedConnection,
    parcels: mpsc::Sender<Parcel>,
    broken: AtomicBool,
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
        let (parcels, waiting) = mpsc::channel(QUEUE);
        tokio::spawn(Courier::new(connection.clone(), address.manner).run(waiting));
        Ok(Arc::new(Self { connection, parcels, broken: false.into() }))
    }

    pub(crate) async fn send(
        &self,
        command: Cmd,
        asking: bool,
        patient: bool,
    ) -> RedisResult<Value> {
        let gone = || io::Error::from(io::ErrorKind::BrokenPipe);
        let (reply, replied) = oneshot::channel();
        self.parcels.send(Parcel { command, asking, patient, reply }).await.map_err(|_| gone())?;
        match replied.await.map_err(|_| gone())?? {
            Value::ServerError(error) => Err(error.into()),
            value => Ok(value),
        }
    }

    /// For what needs no batch and no replica.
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
}
