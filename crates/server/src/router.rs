//! Sorts the public port's requests: gRPC, a browser's gRPC-Web, and files.

use std::convert::{Infallible, identity};
use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use hoshi_proto::REASON_HEADER;
use http::header::CONTENT_TYPE;
use http::{HeaderName, Method, Request, Version};
use hyper::body::Incoming;
use tonic::body::Body;
use tonic_web::GrpcWebLayer;
use tower::{Layer, ServiceExt, service_fn};
use tower_http::cors::{AllowHeaders, Any, CorsLayer};

use crate::Asset;
use crate::gate::Gate;
use crate::limits::meter_reply;
use crate::listener::{Answer, Handler};
use crate::peer::Peer;

/// Sends each request of the public port to the gate or to a file.
pub(crate) struct Router {
    gate: Arc<Gate>,
    assets: Vec<Asset>,
    cors: CorsLayer,
    behind_proxy: bool,
}

impl Router {
    pub fn new(gate: Arc<Gate>, assets: Vec<Asset>, behind_proxy: bool) -> Self {
        let exposed = ["grpc-status", "grpc-message", "grpc-status-details-bin", REASON_HEADER];
        // Tokens are never cookies, so a page of any origin can only use one that it was given.
        let cors = CorsLayer::new()
            .allow_origin(Any)
            .allow_methods([Method::POST])
            .allow_headers(AllowHeaders::mirror_request())
            .expose_headers(exposed.map(HeaderName::from_static))
            .max_age(Duration::from_secs(24 * 60 * 60));
        Self { gate, assets, cors, behind_proxy }
    }

    pub fn into_handler(self) -> Handler {
        Arc::new(move |request, peer| self.answer(request, peer))
    }

    fn answer(&self, request: Request<Incoming>, peer: &Peer) -> Answer {
        // Asked here, since the gRPC-Web layer makes every request look like HTTP/2.
        let pinged = !self.behind_proxy && peer.pings_reach_client(&request);
        if is_native(&request) {
            return self.gate.call(request, peer, pinged, meter_reply);
        }
        if request.method() == Method::GET {
            let path = request.uri().path().trim_end_matches('/');
            if let Some(asset) = self.assets.iter().find(|asset| asset.path == path) {
                return Box::pin(ready(asset.response()));
            }
        }
        let (gate, peer) = (Arc::clone(&self.gate), peer.clone());
        let gate = service_fn(move |request: Request<Body>| {
            gate.call(request, &peer, pinged, identity).map(Ok::<_, Infallible>)
        });
        // Outside the gate, so that a browser can read the gate's refusals.
        let web = self.cors.layer(GrpcWebLayer::new().layer(gate));
        Box::pin(web.oneshot(request).map(|Ok(response)| meter_reply(response)))
    }
}

/// Such a call is spared the layers and headers that only a browser needs.
fn is_native(request: &Request<Incoming>) -> bool {
    let kind = request.headers().get(CONTENT_TYPE).map(|kind| kind.as_bytes());
    request.version() == Version::HTTP_2
        && matches!(kind, Some(b"application/grpc" | b"application/grpc+proto"))
}
