//! Puts the service together.

use std::sync::Arc;
use std::time::Duration;

use hoshi_archive::Archive;
use hoshi_client::Peers;
use hoshi_proto::v1::complaint_service_server::{self, ComplaintServiceServer};
use hoshi_proto::v1::erasure_service_server::{self, ErasureServiceServer};
use hoshi_proto::v1::moderation_service_server::{self, ModerationServiceServer};
use hoshi_proto::v1::sanction_service_server::{self, SanctionServiceServer};
use hoshi_server::{Intervals, Key};
use hoshi_store::{Redis, StoreError};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;

use crate::api::Api;
use crate::background::Background;
use crate::cases::Cases;
use crate::config::Config;
use crate::match_client::MatchClient;
use crate::store::EventId;
use crate::time;
use crate::webhook::Webhook;

/// What the service is given to work with.
pub struct Dependencies {
    pub redis: Redis,
    pub archive: Archive,
    /// How long after its verdict a case leaves Redis.
    pub compact_after: Duration,
    pub webhook: Option<Webhook>,
    pub matches: Peers,
    /// Signs the tokens with which it calls the match service.
    pub key: Key,
    /// Streams end once it is cancelled.
    pub draining: CancellationToken,
}

/// The running service. Its background work stops when it is dropped.
pub struct Moderation {
    api: Arc<Api>,
    ready: watch::Receiver<bool>,
    _background: JoinSet<()>,
}

impl Moderation {
    /// The full names of the gRPC services that this serves.
    pub const SERVICES: &[&str] = &[
        complaint_service_server::SERVICE_NAME,
        sanction_service_server::SERVICE_NAME,
        moderation_service_server::SERVICE_NAME,
        erasure_service_server::SERVICE_NAME,
    ];

    /// Starts the timers and the outboxes.
    pub async fn start(
        config: &Config,
        intervals: Intervals,
        dependencies: Dependencies,
    ) -> Result<Self, StoreError> {
        let Dependencies { redis, archive, compact_after, webhook, matches, key, draining } =
            dependencies;
        let cases = Arc::new(Cases::open(redis, archive, config).await?);
        let timeout = time::std(config.delivery_timeout_ms);
        let matches = Arc::new(MatchClient { peers: matches, key, timeout });
        let (report_ready, ready) = watch::channel(true);
        let (report_event, latest_event) = watch::channel(EventId::default());
        let background = Background {
            cases: Arc::clone(&cases),
            matches: Arc::clone(&matches),
            webhook,
            config: config.clone(),
            gauge_interval: intervals.gauge_interval,
            compact_after_ms: compact_after.as_millis() as i64,
            ready: report_ready,
            latest_event: report_event,
        };
        let heartbeat = intervals.heartbeat;
        let api = Arc::new(Api { cases, matches, latest_event, heartbeat, draining });
        Ok(Self { api, ready, _background: background.spawn() })
    }

    /// Adds those services to a server's routes.
    pub fn add_to(&self, routes: Routes) -> Routes {
        routes
            .add_service(ComplaintServiceServer::from_arc(Arc::clone(&self.api)))
            .add_service(SanctionServiceServer::from_arc(Arc::clone(&self.api)))
            .add_service(ModerationServiceServer::from_arc(Arc::clone(&self.api)))
            .add_service(ErasureServiceServer::from_arc(Arc::clone(&self.api)))
    }

    /// Whether Redis answers.
    pub fn ready(&self) -> watch::Receiver<bool> {
        self.ready.clone()
    }
}
