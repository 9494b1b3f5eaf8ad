//! Receives OTLP, and keeps all of it.

use std::sync::{Arc, Mutex};

use opentelemetry_proto::tonic::collector::logs::v1 as logs;
use opentelemetry_proto::tonic::collector::logs::v1::logs_service_server::*;
use opentelemetry_proto::tonic::collector::metrics::v1 as metrics;
use opentelemetry_proto::tonic::collector::metrics::v1::metrics_service_server::*;
use opentelemetry_proto::tonic::collector::trace::v1 as trace;
use opentelemetry_proto::tonic::collector::trace::v1::trace_service_server::*;
use opentelemetry_proto::tonic::common::v1::KeyValue;
use opentelemetry_proto::tonic::common::v1::any_value::Value;
use opentelemetry_proto::tonic::logs::v1::LogRecord;
use opentelemetry_proto::tonic::metrics::v1::Metric;
use opentelemetry_proto::tonic::resource::v1::Resource;
use opentelemetry_proto::tonic::trace::v1::Span;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Identity, Server, ServerTlsConfig};
use tonic::{Request, Response, Status};

use crate::harness::{eventually, redis_ca_file};

#[derive(Clone)]
pub struct Collector {
    pub url: String,
    received: Arc<Mutex<Received>>,
}

#[derive(Debug, Default)]
pub struct Received {
    pub spans: Vec<(Source, Span)>,
    pub metrics: Vec<(Source, Metric)>,
    pub logs: Vec<(Source, LogRecord)>,
}

#[derive(Clone, Debug)]
pub struct Source {
    pub service: String,
    pub instance: String,
}

impl Collector {
    pub fn start() -> Self {
        Self::on("http", Server::builder())
    }

    /// With a certificate from [`redis_ca_file`]'s authority.
    pub fn with_tls() -> Self {
        let read = |name| std::fs::read(redis_ca_file().with_file_name(name)).unwrap();
        let tls = ServerTlsConfig::new().identity(Identity::from_pem(read("cert"), read("key")));
        Self::on("https", Server::builder().tls_config(tls).unwrap())
    }

    fn on(scheme: &str, mut server: Server) -> Self {
        let incoming = TcpIncoming::bind("127.0.0.1:0".parse().unwrap()).unwrap();
        let url = format!("{scheme}://{}", incoming.local_addr().unwrap());
        let collector = Self { url, received: Arc::default() };
        let server = server
            .add_service(TraceServiceServer::new(collector.clone()))
            .add_service(MetricsServiceServer::new(collector.clone()))
            .add_service(LogsServiceServer::new(collector.clone()));
        tokio::spawn(server.serve_with_incoming(incoming));
        collector
    }

    /// What makes a service export here, with little delay.
    pub fn variables(&self) -> [(&str, &str); 4] {
        [
            ("OTEL_EXPORTER_OTLP_ENDPOINT", &self.url),
            ("OTEL_BSP_SCHEDULE_DELAY", "50"),
            ("OTEL_BLRP_SCHEDULE_DELAY", "50"),
            ("OTEL_METRIC_EXPORT_INTERVAL", "500"),
        ]
    }

    pub async fn finds<T>(&self, what: &str, find: impl Fn(&Received) -> Option<T>) -> T {
        eventually(what, async || find(&self.received.lock().unwrap())).await
    }
}

/// Empty if there is no such attribute.
pub fn text(attributes: &[KeyValue], key: &str) -> String {
    let value = attributes.iter().find(|pair| pair.key == key).and_then(|pair| pair.value.clone());
    match value.and_then(|value| value.value) {
        Some(Value::StringValue(text)) => text,
        _ => String::new(),
    }
}

fn source(resource: Option<Resource>) -> Source {
    let attributes = resource.unwrap().attributes;
    Source {
        service: text(&attributes, "service.name"),
        instance: text(&attributes, "service.instance.id"),
    }
}

macro_rules! receive {
    ($service:path, $request:ty, $response:ty, $resources:ident.$scopes:ident.$items:ident, $list:ident) => {
        #[tonic::async_trait]
        impl $service for Collector {
            async fn export(
                &self,
                request: Request<$request>,
            ) -> Result<Response<$response>, Status> {
                for batch in request.into_inner().$resources {
                    let source = source(batch.resource);
                    let items = batch.$scopes.into_iter().flat_map(|scope| scope.$items);
                    let list = &mut self.received.lock().unwrap().$list;
                    list.extend(items.map(|item| (source.clone(), item)));
                }
                Ok(Response::new(Default::default()))
            }
        }
    };
}

receive!(
    TraceService,
    trace::ExportTraceServiceRequest,
    trace::ExportTraceServiceResponse,
    resource_spans.scope_spans.spans,
    spans
);
receive!(
    MetricsService,
    metrics::ExportMetricsServiceRequest,
    metrics::ExportMetricsServiceResponse,
    resource_metrics.scope_metrics.metrics,
    metrics
);
receive!(
    LogsService,
    logs::ExportLogsServiceRequest,
    logs::ExportLogsServiceResponse,
    resource_logs.scope_logs.log_records,
    logs
);
