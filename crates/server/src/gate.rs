//! The layer that every call passes: it checks the caller, and records a span and a duration.

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Instant;

use futures_util::future::{BoxFuture, Either};
use hoshi_proto::v1::Reason;
use hoshi_proto::{Language, Refusal};
use http::header::ACCEPT_LANGUAGE;
use http::{Request, Response};
use opentelemetry::KeyValue;
use opentelemetry::metrics::Histogram;
use tonic::body::Body;
use tonic::metadata::MetadataMap;
use tonic::{Code, Status};
use tower::Service;
use tracing::Instrument;

use crate::{Caller, Key, Role, SECONDS_BUCKETS, access, telemetry};

#[derive(Clone)]
pub(crate) struct Gate<S> {
    inner: S,
    key: Key,
    duration: Arc<Histogram<f64>>,
}

impl<S> Gate<S> {
    pub(crate) fn new(inner: S, key: Key) -> Self {
        let duration = opentelemetry::global::meter("hoshi")
            .f64_histogram("rpc.server.call.duration")
            .with_description("Time until a call is answered, or its stream begins")
            .with_unit("s")
            .with_boundaries(SECONDS_BUCKETS.to_vec())
            .build();
        Self { inner, key, duration: Arc::new(duration) }
    }

    fn admit(&self, request: &mut Request<Body>, roles: &[Role]) -> Result<(), Refusal> {
        let headers = MetadataMap::from_headers(std::mem::take(request.headers_mut()));
        let caller = Caller::authenticate(&headers, &self.key)?;
        if !roles.contains(&caller.role()) {
            let message = format!("this RPC is for the roles {roles:?}").to_lowercase();
            return Err(Refusal::new(Reason::RoleForbidden, message));
        }
        *request.headers_mut() = headers.into_headers();
        request.extensions_mut().insert(caller);
        Ok(())
    }
}

impl<S> Service<Request<Body>> for Gate<S>
where
    S: Service<Request<Body>, Response = Response<Body>>,
    S::Future: Send + 'static,
    S::Error: Send + 'static,
{
    type Response = Response<Body>;
    type Error = S::Error;
    type Future = Either<S::Future, BoxFuture<'static, Result<Response<Body>, S::Error>>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, mut request: Request<Body>) -> Self::Future {
        if access::is_open(request.uri().path()) {
            return Either::Left(self.inner.call(request));
        }
        let started = Instant::now();
        let accepted = request.headers().get(ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok());
        let language = accepted.map(Language::preferred).unwrap_or_default();
        let rpc = access::find(request.uri().path());
        // A path that the caller made up must not become a metric's label.
        let method = rpc.map_or("_OTHER", |(method, _)| method);
        let span = telemetry::server_span(method, request.headers());
        let answer = rpc
            .ok_or_else(|| Reason::UnknownMethod.into())
            .and_then(|(_, roles)| self.admit(&mut request, roles))
            .map(|()| self.inner.call(request));

        let duration = Arc::clone(&self.duration);
        Either::Right(Box::pin(async move {
            let response = match answer {
                Ok(handler) => language.scope(handler).instrument(span.clone()).await?,
                Err(refusal) => refusal.into_status(language).into_http(),
            };
            // A refusal has its status in the headers; a success has it only in the trailers.
            let status = response.headers().get(Status::GRPC_STATUS);
            let code = status.map_or(Code::Ok, |value| Code::from_bytes(value.as_bytes()));
            span.record("rpc.response.status_code", code_name(code));
            if matches!(code, Code::Unknown | Code::Internal | Code::Unavailable | Code::DataLoss) {
                span.record("otel.status_code", "ERROR");
            }
            let labels = [
                KeyValue::new("rpc.system.name", "grpc"),
                KeyValue::new("rpc.method", method),
                KeyValue::new("rpc.response.status_code", code_name(code)),
            ];
            duration.record(started.elapsed().as_secs_f64(), &labels);
            Ok(response)
        }))
    }
}

fn code_name(code: Code) -> &'static str {
    match code {
        Code::Ok => "OK",
        Code::Cancelled => "CANCELLED",
        Code::Unknown => "UNKNOWN",
        Code::InvalidArgument => "INVALID_ARGUMENT",
        Code::DeadlineExceeded => "DEADLINE_EXCEEDED",
        Code::NotFound => "NOT_FOUND",
        Code::AlreadyExists => "ALREADY_EXISTS",
        Code::PermissionDenied => "PERMISSION_DENIED",
        Code::ResourceExhausted => "RESOURCE_EXHAUSTED",
        Code::FailedPrecondition => "FAILED_PRECONDITION",
        Code::Aborted => "ABORTED",
        Code::OutOfRange => "OUT_OF_RANGE",
        Code::Unimplemented => "UNIMPLEMENTED",
        Code::Internal => "INTERNAL",
        Code::Unavailable => "UNAVAILABLE",
        Code::DataLoss => "DATA_LOSS",
        Code::Unauthenticated => "UNAUTHENTICATED",
    }
}
