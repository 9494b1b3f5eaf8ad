//! The baseline: a tonic call that runs one Lua script, with no rules, no auth and no watchers.
//! Adding anything to it would flatter Hoshi.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::LazyLock;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use hoshi_proto::v1::{PlayMoveRequest, PlayMoveResponse};
use redis::aio::MultiplexedConnection;
use redis::io::tcp::TcpSettings;
use redis::{IntoConnectionInfo, Script};
use tonic::body::Body;
use tonic::server::Grpc;
use tonic::transport::Server;
use tonic::{Request, Response, Status};
use tonic_prost::ProstCodec;
use tower::service_fn;

static APPEND: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("baseline.lua")));

#[derive(clap::Args)]
pub struct Args {
    /// The address for gRPC
    #[arg(long, value_name = "IP:PORT")]
    listen: SocketAddr,
    /// A Redis that holds nothing of value
    #[arg(long, value_name = "URL")]
    redis_url: String,
}

/// Takes every call for a `PlayMove`.
pub async fn serve(args: &Args) -> Result<()> {
    // As Hoshi's connections are.
    let prompt = TcpSettings::default().set_nodelay(true);
    let address = args.redis_url.as_str().into_connection_info()?.set_tcp_settings(prompt);
    let redis = redis::Client::open(address)?.get_multiplexed_async_connection().await?;
    let service = service_fn(move |request: http::Request<Body>| {
        let redis = redis.clone();
        async move {
            let handler = service_fn(move |request| play(redis.clone(), request));
            Ok::<_, Infallible>(Grpc::new(ProstCodec::default()).unary(handler, request).await)
        }
    });
    Ok(Server::builder().serve(args.listen, service).await?)
}

async fn play(
    mut redis: MultiplexedConnection,
    request: Request<PlayMoveRequest>,
) -> Result<Response<PlayMoveResponse>, Status> {
    let request = request.into_inner();
    let now_ms = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
    let mut append = APPEND.key(&request.game_id);
    append.key("deadlines").arg(request.move_number.saturating_sub(1)).arg(&[b'.'; 40]);
    match append.arg(now_ms as u64 + 30_000).invoke_async(&mut redis).await {
        Ok(true) => Ok(Response::new(PlayMoveResponse::default())),
        Ok(false) => Err(Status::aborted("that is not the next move")),
        Err(error) => Err(Status::unavailable(error.to_string())),
    }
}
