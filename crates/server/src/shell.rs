use std::sync::Arc;
use std::time::Duration;

use http::HeaderName;
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;
use tonic::transport::Server;
use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;
use tonic_web::GrpcWebLayer;
use tower::ServiceBuilder;
use tower_http::cors::{AllowHeaders, Any, CorsLayer};

use crate::assets::Assets;
use crate::gate::Gate;
use crate::{Asset, Key, Telemetry, admin, connection};

/// The health service's name that is serving for as long as the process answers.
const LIVENESS: &str = "liveness";
const MAX_STREAMS_PER_CONNECTION: u32 = 2048;
/// How long calls in flight get to finish once the shell is told to stop.
const DRAIN_LIMIT: Duration = Duration::from_secs(10);

/// Everything needed to serve some gRPC services on one port.
pub struct Shell {
    pub listener: TcpListener,
    pub admin_listener: TcpListener,
    pub key: Key,
    pub routes: Routes,
    /// The full names of the services in `routes`, for health and reflection.
    pub services: Vec<&'static str>,
    /// Files that anyone may fetch from the same port.
    pub assets: Vec<Asset>,
    /// Whether those services can do their work.
    pub ready: watch::Receiver<bool>,
    /// A connection that answers no ping for this long is closed.
    pub silence_limit: Duration,
    /// Begins the shutdown. Handlers end their own streams when it is cancelled.
    pub draining: CancellationToken,
}

#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error("cannot serve reflection")]
    Reflection(#[from] tonic_reflection::server::Error),
    #[error("cannot serve gRPC")]
    Transport(#[from] tonic::transport::Error),
    #[error("cannot serve the admin port")]
    Admin(#[from] std::io::Error),
}

impl Shell {
    /// Serves until `draining` is cancelled and the calls in flight have finished.
    pub async fn serve(self, telemetry: &Telemetry) -> Result<(), ServeError> {
        let (health, health_service) = tonic_health::server::health_reporter();
        let routes = self
            .routes
            .add_service(health_service)
            .add_service(reflection(&self.services).build_v1()?)
            .add_service(reflection(&self.services).build_v1alpha()?);
        let key = self.key;
        let assets: Arc<[Asset]> = self.assets.into();
        let layers = ServiceBuilder::new()
            // First, since the layers below refuse whatever is not an RPC.
            .layer_fn(move |inner| Assets { inner, assets: Arc::clone(&assets) })
            // Tokens are never cookies, so a page of any origin can only use one that it was given.
            .layer(cors())
            // Outside the gate, so that a browser can read the gate's refusals.
            .layer(GrpcWebLayer::new())
            .layer_fn(move |inner| Gate::new(inner, key.clone()));

        let ping_after = self.silence_limit * 2 / 5;
        let grpc = Server::builder()
            .accept_http1(true)
            .max_concurrent_streams(MAX_STREAMS_PER_CONNECTION)
            .http2_keepalive_interval(Some(ping_after))
            .http2_keepalive_timeout(Some(self.silence_limit - ping_after))
            .layer(layers)
            .add_routes(routes)
            .serve_with_incoming_shutdown(
                connection::accept(self.listener, self.silence_limit),
                self.draining.cancelled(),
            );
        let admin = axum::serve(self.admin_listener, admin::router(telemetry.registry()));

        let until_drained = async {
            let reporting = report_health(&health, &self.services, self.ready);
            self.draining.run_until_cancelled(reporting).await;
            set_health(&health, &self.services, false).await;
            // This ends the streams that watch the health, which would hold up the drain.
            for name in self.services.iter().chain(&["", LIVENESS]) {
                health.clone().clear_service_status(name).await;
            }
            tokio::time::sleep(DRAIN_LIMIT).await;
            tracing::warn!("cutting off the calls that are still open");
        };
        tokio::select! {
            biased;
            () = until_drained => Ok(()),
            served = grpc => Ok(served?),
            served = admin => Ok(served?),
        }
    }
}

async fn report_health(
    health: &HealthReporter,
    services: &[&str],
    mut ready: watch::Receiver<bool>,
) {
    health.set_service_status(LIVENESS, ServingStatus::Serving).await;
    loop {
        let serving = *ready.borrow_and_update();
        set_health(health, services, serving).await;
        if ready.changed().await.is_err() {
            // With nobody left to report a change, the last state holds.
            return std::future::pending().await;
        }
    }
}

async fn set_health(health: &HealthReporter, services: &[&str], serving: bool) {
    let status = if serving { ServingStatus::Serving } else { ServingStatus::NotServing };
    for name in services.iter().chain(&[""]) {
        health.set_service_status(name, status).await;
    }
}

fn reflection(services: &[&str]) -> tonic_reflection::server::Builder<'static> {
    let builder = tonic_reflection::server::Builder::configure()
        .register_encoded_file_descriptor_set(hoshi_proto::DESCRIPTORS)
        .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
        .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
        .with_service_name("grpc.health.v1.Health");
    services.iter().fold(builder, |builder, &name| builder.with_service_name(name))
}

fn cors() -> CorsLayer {
    let status_headers = ["grpc-status", "grpc-message", "grpc-status-details-bin"];
    CorsLayer::new()
        .allow_origin(Any)
        .allow_methods([http::Method::POST])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers(status_headers.map(HeaderName::from_static))
        .max_age(Duration::from_secs(24 * 60 * 60))
}
