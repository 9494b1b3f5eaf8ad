//! What is done with a call's answer: its span, its duration, and a reason where tonic gave none.

use std::time::Instant;

use hoshi_proto::{REASON_HEADER, Refusal};
use http::Response;
use opentelemetry::KeyValue;
use opentelemetry::metrics::Histogram;
use tonic::body::Body;
use tonic::{Code, Status};
use tracing::Span;

use crate::{SECONDS_BUCKETS, request};

pub(crate) struct Outcomes(Histogram<f64>);

impl Outcomes {
    pub fn new() -> Self {
        let duration = opentelemetry::global::meter("hoshi")
            .f64_histogram("rpc.server.call.duration")
            .with_description("Time until a call is answered, or its stream begins")
            .with_unit("s")
            .with_boundaries(SECONDS_BUCKETS.to_vec())
            .build();
        Self(duration)
    }

    pub fn record(
        &self,
        method: &'static str,
        started: Instant,
        span: &Span,
        response: &Response<Body>,
    ) {
        let code = code(response);
        span.record("rpc.response.status_code", code_name(code));
        if matches!(code, Code::Unknown | Code::Internal | Code::Unavailable | Code::DataLoss) {
            span.record("otel.status_code", "ERROR");
        }
        // All static, so nothing is allocated.
        let labels = [
            KeyValue::new("rpc.method", method),
            KeyValue::new("rpc.response.status_code", code_name(code)),
            KeyValue::new("rpc.system.name", "grpc"),
        ];
        self.0.record(started.elapsed().as_secs_f64(), &labels);
    }
}

/// tonic blames the server for bytes that are not protobuf.
pub(crate) fn blame_undecodable(response: Response<Body>) -> Result<Response<Body>, Refusal> {
    if code(&response) == Code::Internal
        && !response.headers().contains_key(REASON_HEADER)
        && let Some(status) = Status::from_header_map(response.headers())
        && status.message().starts_with("failed to decode Protobuf message")
    {
        // It names each field on the way to the fault, and travels in a header.
        return Err(request::malformed(&status.message().chars().take(300).collect::<String>()));
    }
    Ok(response)
}

/// A refusal has its status in the headers; a success has it only in the trailers.
fn code(response: &Response<Body>) -> Code {
    let status = response.headers().get(Status::GRPC_STATUS);
    status.map_or(Code::Ok, |value| Code::from_bytes(value.as_bytes()))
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
