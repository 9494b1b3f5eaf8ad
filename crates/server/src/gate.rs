//! What every call passes: room in the process, the token, the role, the caller's limits, and a
//! message that is whole.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use http::request::Parts;
use http::{Request, Response};
use http_body_util::Full;
use hyper::body::Bytes;
use tokio::time::timeout;
use tonic::Status;
use tonic::body::Body;
use tonic::metadata::MetadataMap;
use tonic::service::Routes;
use tracing::Instrument;

use crate::access::{self, Rpc};
use crate::limits::{Load, Rates, Slot, Streams, overloaded};
use crate::listener::{Answer, Origin, route};
use crate::outcome::{Outcomes, blame_undecodable};
use crate::request::{self, RequestBody};
use crate::{Caller, Key, Limits, Role, telemetry};

/// A health request holds one name, and anybody may send any number of them.
pub(crate) const HEALTH_BYTES: usize = 1024;
const HEALTH_CHECK: &str = "/grpc.health.v1.Health/Check";
const HEALTH_WATCH: &str = "/grpc.health.v1.Health/Watch";
const REFLECTION: [&str; 2] = [
    "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
    "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
];

pub(crate) struct Gate {
    key: Key,
    rpcs: HashMap<&'static str, Rpc>,
    /// Empty until the services have started.
    routes: OnceLock<Routes>,
    /// Health and reflection, which need no token.
    open_routes: Routes,
    load: Load,
    rates: Rates,
    streams: Streams,
    request_read_timeout: Duration,
    outcomes: Outcomes,
}

/// A call that has found room, but whose caller is not known yet.
struct Arrival {
    rpc: Rpc,
    slot: Slot,
    /// For a stream.
    origin: Option<Origin>,
    is_surplus: bool,
}

impl Gate {
    pub fn new(key: Key, limits: &Limits, services: &[&str], open_routes: Routes) -> Self {
        Self {
            key,
            rpcs: access::rpcs(services),
            routes: OnceLock::new(),
            open_routes: open_routes.prepare(),
            load: Load::new(limits),
            rates: Rates::new(limits),
            streams: Streams::new(limits),
            request_read_timeout: limits.request_read_timeout,
            outcomes: Outcomes::new(),
        }
    }

    pub fn open(&self, routes: Routes) {
        self.routes.get_or_init(|| routes.prepare());
    }

    pub fn call(self: &Arc<Self>, request: Request<impl RequestBody>, origin: &Origin) -> Answer {
        let (gate, path) = (Arc::clone(self), request.uri().path());
        let language = request::language(request.headers());
        let refuse = move |refusal: Refusal| refusal.into_status(language).into_http();
        let rpc = path.strip_prefix('/').and_then(|name| self.rpcs.get(name)).copied();
        if rpc.is_none()
            && ([HEALTH_CHECK, HEALTH_WATCH].contains(&path) || REFLECTION.contains(&path))
        {
            return Box::pin(async move { gate.pass_open(request).await.unwrap_or_else(refuse) });
        }

        let started = Instant::now();
        // A path that the caller made up must not become a metric's label.
        let method = rpc.map_or("_OTHER", |rpc| rpc.name);
        let span = telemetry::server_span(method, request.headers());
        let patience = request::patience(request.headers());
        // Before the call's task is queued, so that waiting for a core counts as load.
        let arrival = rpc.ok_or_else(unknown_method).and_then(|rpc| {
            let (is_surplus, origin) = (origin.is_surplus, rpc.is_stream.then(|| origin.clone()));
            let slot = self.load.enter(rpc.priority)?;
            Ok(Arrival { rpc, slot, origin, is_surplus })
        });
        Box::pin(async move {
            let passing = language.scope(gate.pass(request, arrival)).instrument(span.clone());
            let answer = match patience {
                None => passing.await,
                Some(patience) => Box::pin(timeout(patience, passing)).await.unwrap_or_else(|_| {
                    Ok(Status::deadline_exceeded("the call's deadline has passed").into_http())
                }),
            };
            let response = answer.unwrap_or_else(refuse);
            gate.outcomes.record(method, started, &span, &response);
            response
        })
    }

    async fn pass(
        &self,
        request: Request<impl RequestBody>,
        arrival: Result<Arrival, Refusal>,
    ) -> Result<Response<Body>, Refusal> {
        let Arrival { rpc, mut slot, origin, is_surplus } = arrival?;
        let (mut head, body) = request.into_parts();
        let token = request::token(&head.headers)?;
        let claims = match self.key.recall(token) {
            Some(claims) => claims,
            None => {
                // Anyone can send a token that waits for keys, so it must not crowd out others.
                drop(slot);
                let claims = Box::pin(self.key.verify(token)).await?;
                slot = self.load.enter(rpc.priority)?;
                claims
            }
        };
        let headers = MetadataMap::from_headers(std::mem::take(&mut head.headers));
        let caller = Caller::new(claims, &headers)?;
        head.headers = headers.into_headers();
        if !rpc.roles.contains(&caller.role()) {
            let message = format!("this RPC is for the roles {:?}", rpc.roles).to_lowercase();
            return Err(Refusal::new(Reason::RoleForbidden, message));
        }
        if is_surplus && caller.role() != Role::Service {
            return Err(overloaded("the server has too many connections"));
        }
        let _turn = self.rates.admit(&caller)?;
        let routes = self.routes.get().ok_or(Reason::StoreUnavailable)?;
        let place = origin.as_ref().map(|origin| self.streams.open(&caller, origin)).transpose()?;

        head.extensions.insert(caller);
        if let Some(origin) = origin {
            head.extensions.insert(origin.heard);
        }
        let request = self.read(head, body, rpc.most_bytes, |bytes| slot.weigh(bytes)).await?;
        let response = blame_undecodable(route(routes, request).await)?;
        Ok(match place {
            Some(place) => place.hold_for(response),
            None => response,
        })
    }

    /// Nothing refuses a health check, or a busy process would be taken for dead.
    async fn pass_open(
        &self,
        request: Request<impl RequestBody>,
    ) -> Result<Response<Body>, Refusal> {
        let path = request.uri().path();
        let place = (path != HEALTH_CHECK).then(|| self.streams.open_anonymous()).transpose()?;
        let response = if REFLECTION.contains(&path) {
            route(&self.open_routes, request).await
        } else {
            let (head, body) = request.into_parts();
            let request = self.read(head, body, HEALTH_BYTES, |_| Ok(())).await?;
            blame_undecodable(route(&self.open_routes, request).await)?
        };
        Ok(match place {
            Some(place) => place.hold_for(response),
            None => response,
        })
    }

    async fn read(
        &self,
        mut head: Parts,
        body: impl RequestBody,
        most_bytes: usize,
        make_room: impl FnMut(usize) -> Result<(), Refusal>,
    ) -> Result<Request<Full<Bytes>>, Refusal> {
        // The timer is set only if the message has not arrived with its headers.
        let reading =
            timeout(self.request_read_timeout, request::message(body, most_bytes, make_room));
        let message = reading.await.map_err(|_| {
            let limit = humantime::format_duration(self.request_read_timeout);
            request::malformed(&format!("the request did not arrive whole within {limit}"))
        })??;
        // The message is not compressed, whatever this says that the client might do.
        head.headers.remove("grpc-encoding");
        Ok(Request::from_parts(head, Full::new(message)))
    }
}

fn unknown_method() -> Refusal {
    Refusal::new(Reason::UnknownMethod, "this server has no such RPC; reflection lists its own")
}
