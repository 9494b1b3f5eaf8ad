//! The three gRPC services: protobuf in and out, and who may see what.

mod complaints;
mod moderation;
mod page;
mod request;
mod sanctions;
mod view;
mod watch;

use std::sync::Arc;
use std::time::Duration;

use tokio_util::sync::CancellationToken;
use tonic::{Response, Status};

use crate::desk::Desk;
use crate::matches::Matches;
use crate::store::EventId;

type Reply<T> = Result<Response<T>, Status>;

pub struct Api {
    pub desk: Arc<Desk>,
    pub matches: Arc<Matches>,
    pub latest_event: tokio::sync::watch::Receiver<EventId>,
    /// The time between an idle stream's heartbeats.
    pub heartbeat: Duration,
    pub draining: CancellationToken,
}
