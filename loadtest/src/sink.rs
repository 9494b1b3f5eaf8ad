//! Takes a club's traces and throws them away, so that sampling and exporting count in its cost.

use std::convert::Infallible;

use anyhow::Result;
use tokio::task::JoinSet;
use tonic::body::Body;
use tonic::server::Grpc;
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Status};
use tonic_prost::ProstCodec;
use tower::service_fn;

pub struct Sink {
    pub url: String,
    _serving: JoinSet<Result<(), tonic::transport::Error>>,
}

impl Sink {
    pub fn start() -> Result<Self> {
        let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into())?;
        let url = format!("http://{}", incoming.local_addr()?);
        let service = service_fn(async |request: http::Request<Body>| {
            let discard = service_fn(async |_: Request<()>| Ok::<_, Status>(Response::new(())));
            Ok::<_, Infallible>(Grpc::new(ProstCodec::default()).unary(discard, request).await)
        });
        let mut serving = JoinSet::new();
        serving.spawn(Server::builder().serve_with_incoming(service, incoming));
        Ok(Self { url, _serving: serving })
    }
}
