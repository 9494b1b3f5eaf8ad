//! Reads the `OTEL_*` variables: which signals are exported, and whom their exporters trust.

use std::env;

use opentelemetry_otlp::WithTonicConfig;
use tonic::transport::{Certificate, ClientTlsConfig};

use super::error::TelemetryError;

/// An environment variable, unless it is empty.
pub(super) fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// A signal's own variable, or else the one for all signals.
fn otlp_variable(signal: &str, name: &str) -> Option<String> {
    variable(&format!("OTEL_EXPORTER_OTLP_{signal}_{name}"))
        .or_else(|| variable(&format!("OTEL_EXPORTER_OTLP_{name}")))
}

/// Left to itself, an exporter trusts no certificate at all.
pub(super) fn secured<B: WithTonicConfig>(exporter: B, signal: &str) -> Result<B, TelemetryError> {
    if otlp_variable(signal, "ENDPOINT").is_some_and(|url| url.starts_with("http://")) {
        return Ok(exporter);
    }
    let tls = ClientTlsConfig::new();
    Ok(exporter.with_tls_config(match otlp_variable(signal, "CERTIFICATE") {
        Some(file) => {
            let pem = std::fs::read(file).map_err(TelemetryError::Certificate)?;
            tls.ca_certificate(Certificate::from_pem(pem))
        }
        None => tls.with_native_roots(),
    }))
}

/// A signal is exported only once an endpoint is named, so that a bare start calls nobody.
pub(super) fn exports(signal: &str) -> bool {
    otlp_variable(signal, "ENDPOINT").is_some()
        && variable(&format!("OTEL_{signal}_EXPORTER")).is_none_or(|exporter| exporter != "none")
        && variable("OTEL_SDK_DISABLED").is_none_or(|value| !value.eq_ignore_ascii_case("true"))
}
