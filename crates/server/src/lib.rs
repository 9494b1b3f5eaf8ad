//! The shell around a gRPC service: who may call, telemetry, health, reflection and shutdown.

mod access;
mod admin;
mod assets;
mod caller;
mod connection;
mod gate;
mod lifetime;
mod shell;
mod telemetry;
mod token;

pub use assets::Asset;
pub use caller::Caller;
pub use connection::LastHeard;
pub use lifetime::Lifetime;
pub use shell::{ServeError, Shell};
pub use telemetry::{
    SECONDS_BUCKETS, Telemetry, TelemetryError, continue_trace, exports_traces,
    inject_trace_context, traceparent,
};
pub use token::{Claims, Key, KeyError, Role};
