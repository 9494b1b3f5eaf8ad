//! The gRPC services: protobuf in and out, and who may see what.

mod complaints;
mod erasure;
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

use crate::cases::Cases;
use crate::match_client::MatchClient;
use crate::store::EventId;

type Reply<T> = Result<Response<T>, Status>;

/// The state that the gRPC services share. It implements each of them.
pub struct Api {
    pub cases: Arc<Cases>,
    pub matches: Arc<MatchClient>,
    pub latest_event: tokio::sync::watch::Receiver<EventId>,
    /// The time between an idle stream's heartbeats.
    pub heartbeat: Duration,
    pub draining: CancellationToken,
}
