//! JSON logs on standard error, Prometheus metrics, and OTLP export as `OTEL_*` variables ask.

use std::{env, io};

use http::HeaderMap;
use opentelemetry::propagation::{Extractor, Injector, TextMapPropagator};
use opentelemetry::trace::TracerProvider;
use opentelemetry::{KeyValue, global};
use opentelemetry_appender_tracing::layer::OpenTelemetryTracingBridge;
use opentelemetry_otlp::{ExporterBuildError, LogExporter, MetricExporter, SpanExporter};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::logs::SdkLoggerProvider;
use opentelemetry_sdk::metrics::SdkMeterProvider;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::{Sampler, SdkTracerProvider};
use prometheus::Registry;
use tonic::metadata::{MetadataKey, MetadataMap};
use tracing::field::Empty;
use tracing::{Level, Metadata, Span};
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::filter::{FilterExt, LevelFilter, Targets, filter_fn};
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

/// Histogram boundaries for durations. OpenTelemetry's defaults suit milliseconds only.
pub const SECONDS_BUCKETS: &[f64] =
    &[0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0];

/// Exporting every span would add about two thirds to the cost of a move.
const DEFAULT_SAMPLING: f64 = 0.01;

/// The process's exporters.
pub struct Telemetry {
    registry: Registry,
    metrics: SdkMeterProvider,
    traces: Option<SdkTracerProvider>,
    logs: Option<SdkLoggerProvider>,
}

#[derive(Debug, thiserror::Error)]
pub enum TelemetryError {
    #[error("cannot export by OTLP; check the OTEL_EXPORTER_OTLP_* variables")]
    Otlp(#[from] ExporterBuildError),
    #[error("cannot export metrics")]
    Prometheus(#[from] opentelemetry_sdk::error::OTelSdkError),
    #[error("the log filter is malformed")]
    Filter(#[from] tracing_subscriber::filter::ParseError),
    #[error("the log filter names no level")]
    Level(#[from] tracing_subscriber::filter::LevelParseError),
    #[error("cannot set up logging")]
    Subscriber(#[from] tracing_subscriber::util::TryInitError),
}

impl Telemetry {
    /// Sets up the whole process. Call it once, inside the runtime.
    pub fn install(service: &str, log_filter: &str) -> Result<Self, TelemetryError> {
        let resource = resource(service);

        let registry = Registry::new();
        let scraped =
            opentelemetry_prometheus::exporter().with_registry(registry.clone()).build()?;
        let mut metrics =
            SdkMeterProvider::builder().with_resource(resource.clone()).with_reader(scraped);
        if exports("METRICS") {
            metrics =
                metrics.with_periodic_exporter(MetricExporter::builder().with_tonic().build()?);
        }
        let metrics = metrics.build();
        global::set_meter_provider(metrics.clone());

        let traces = exports("TRACES").then(|| tracer_provider(resource.clone())).transpose()?;
        let logs = exports("LOGS").then(|| logger_provider(resource)).transpose()?;

        // Only our own spans and events leave: an exporter that reported on itself would loop.
        let ours = || Targets::new().with_target("hoshi", Level::TRACE);
        // Logs ignore spans, so that a span costs nothing unless traces are exported.
        // A bare word would be taken for a module, and silence everything else.
        for word in log_filter.split(',').filter(|directive| !directive.contains('=')) {
            word.parse::<LevelFilter>()?;
        }
        let levels: Targets = log_filter.parse()?;
        let for_stderr = levels.clone().and(filter_fn(is_event));
        let for_otlp = levels.and(filter_fn(is_event)).and(ours());
        let stderr = fmt::layer().json().flatten_event(true).with_writer(io::stderr);
        tracing_subscriber::registry()
            .with(stderr.with_filter(for_stderr))
            .with(
                logs.as_ref()
                    .map(|logs| OpenTelemetryTracingBridge::new(logs).with_filter(for_otlp)),
            )
            .with(traces.as_ref().map(|traces| {
                let layer = tracing_opentelemetry::layer().with_tracer(traces.tracer("hoshi"));
                layer.with_location(false).with_threads(false).with_filter(ours())
            }))
            .try_init()?;
        Ok(Self { registry, metrics, traces, logs })
    }

    /// Sends what is still buffered. It blocks, so call it off the async threads.
    pub fn shut_down(self) {
        let results = [
            self.traces.map(|traces| traces.shutdown()),
            Some(self.metrics.shutdown()),
            self.logs.map(|logs| logs.shutdown()),
        ];
        for error in results.into_iter().flatten().filter_map(Result::err) {
            tracing::warn!(%error, "some telemetry was not delivered");
        }
    }

    pub(crate) fn registry(&self) -> Registry {
        self.registry.clone()
    }
}

/// Lets the service that is being called continue the current trace.
pub fn inject_trace_context(metadata: &mut MetadataMap) {
    TraceContextPropagator::new()
        .inject_context(&Span::current().context(), &mut Outgoing(metadata));
}

/// The span of one call, continuing the caller's trace if it sent one.
pub(crate) fn server_span(method: &'static str, headers: &HeaderMap) -> Span {
    let span = tracing::info_span!(
        "rpc",
        otel.name = method,
        otel.kind = "server",
        otel.status_code = Empty,
        rpc.system.name = "grpc",
        rpc.method = method,
        rpc.response.status_code = Empty,
    );
    if !span.is_disabled() {
        // This fails only for a span that has been entered, which a new one has not.
        let _ = span.set_parent(TraceContextPropagator::new().extract(&Incoming(headers)));
    }
    span
}

fn is_event(metadata: &Metadata<'_>) -> bool {
    metadata.is_event()
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// A signal is exported only once an endpoint is named, so that a bare start calls nobody.
fn exports(signal: &str) -> bool {
    let endpoint = variable("OTEL_EXPORTER_OTLP_ENDPOINT")
        .or_else(|| variable(&format!("OTEL_EXPORTER_OTLP_{signal}_ENDPOINT")));
    endpoint.is_some()
        && variable(&format!("OTEL_{signal}_EXPORTER")).is_none_or(|exporter| exporter != "none")
        && variable("OTEL_SDK_DISABLED").is_none_or(|value| !value.eq_ignore_ascii_case("true"))
}

fn resource(service: &str) -> Resource {
    let version = KeyValue::new("service.version", env!("CARGO_PKG_VERSION"));
    let name = variable("OTEL_SERVICE_NAME").unwrap_or_else(|| service.to_owned());
    Resource::builder().with_attribute(version).with_service_name(name).build()
}

fn tracer_provider(resource: Resource) -> Result<SdkTracerProvider, ExporterBuildError> {
    let mut builder = SdkTracerProvider::builder()
        .with_resource(resource)
        .with_batch_exporter(SpanExporter::builder().with_tonic().build()?);
    if variable("OTEL_TRACES_SAMPLER").is_none() {
        let roots = Box::new(Sampler::TraceIdRatioBased(DEFAULT_SAMPLING));
        builder = builder.with_sampler(Sampler::ParentBased(roots));
    }
    Ok(builder.build())
}

fn logger_provider(resource: Resource) -> Result<SdkLoggerProvider, ExporterBuildError> {
    let exporter = LogExporter::builder().with_tonic().build()?;
    Ok(SdkLoggerProvider::builder().with_resource(resource).with_batch_exporter(exporter).build())
}

struct Incoming<'a>(&'a HeaderMap);

impl Extractor for Incoming<'_> {
    fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.to_str().ok()
    }

    fn keys(&self) -> Vec<&str> {
        self.0.keys().map(http::HeaderName::as_str).collect()
    }
}

struct Outgoing<'a>(&'a mut MetadataMap);

impl Injector for Outgoing<'_> {
    fn set(&mut self, key: &str, value: String) {
        if let (Ok(key), Ok(value)) = (MetadataKey::from_bytes(key.as_bytes()), value.parse()) {
            self.0.insert(key, value);
        }
    }
}
