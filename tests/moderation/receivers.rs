//! Listeners on loopback for what the service sends out.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use opentelemetry_proto::tonic::collector::logs::v1 as logs;
use opentelemetry_proto::tonic::collector::metrics::v1 as metrics;
use opentelemetry_proto::tonic::collector::trace::v1 as trace;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Status};

pub const WEBHOOK_SECRET: &str = "a webhook secret of these tests only";

#[derive(Clone, Debug)]
pub struct Post {
    pub headers: HashMap<String, String>,
    pub body: String,
}

impl Post {
    pub fn field(&self, name: &str) -> String {
        serde_json::from_str::<serde_json::Value>(&self.body).unwrap()[name]
            .as_str()
            .unwrap()
            .into()
    }
}

pub struct Webhook {
    url: String,
    posts: Arc<Mutex<Vec<Post>>>,
}

impl Webhook {
    /// Answers the first `failures` posts with a redirect, which must be retried and not followed.
    pub async fn start(failures: usize) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/hook", listener.local_addr().unwrap());
        let posts = Arc::new(Mutex::new(Vec::new()));
        let kept = Arc::clone(&posts);
        tokio::spawn(async move {
            loop {
                let mut stream = BufReader::new(listener.accept().await.unwrap().0);
                let Some(post) = read_post(&mut stream).await else { continue };
                let fails = kept.lock().unwrap().len() < failures;
                kept.lock().unwrap().push(post);
                let status = if fails { "307 Moved\r\nlocation: /elsewhere" } else { "200 OK" };
                let answer = format!("HTTP/1.1 {status}\r\nconnection: close\r\n\r\n");
                // A test may have killed the sender.
                let _ = stream.write_all(answer.as_bytes()).await;
            }
        });
        Self { url, posts }
    }

    pub fn flags(&self) -> [&str; 4] {
        ["--webhook-url", &self.url, "--webhook-secret", WEBHOOK_SECRET]
    }

    pub fn posts(&self) -> Vec<Post> {
        self.posts.lock().unwrap().clone()
    }
}

async fn read_post(stream: &mut BufReader<TcpStream>) -> Option<Post> {
    let mut lines = (&mut *stream).lines();
    let mut headers = HashMap::from([("request".to_owned(), lines.next_line().await.ok()??)]);
    while let Some((name, value)) = lines.next_line().await.ok()??.split_once(": ") {
        headers.insert(name.into(), value.into());
    }
    let mut body = vec![0; headers["content-length"].parse().unwrap()];
    stream.read_exact(&mut body).await.ok()?;
    Some(Post { headers, body: String::from_utf8(body).unwrap() })
}

/// Keeps every span, metric and log record that is exported to it, as text.
#[derive(Clone, Default)]
pub struct Collector(Arc<Mutex<String>>);

impl Collector {
    /// Returns its URL.
    pub fn listen(&self) -> String {
        let incoming = TcpIncoming::bind("127.0.0.1:0".parse().unwrap()).unwrap();
        let url = format!("http://{}", incoming.local_addr().unwrap());
        let server = tonic::transport::Server::builder()
            .add_service(trace::trace_service_server::TraceServiceServer::new(self.clone()))
            .add_service(metrics::metrics_service_server::MetricsServiceServer::new(self.clone()))
            .add_service(logs::logs_service_server::LogsServiceServer::new(self.clone()));
        tokio::spawn(server.serve_with_incoming(incoming));
        url
    }

    pub fn text(&self) -> String {
        self.0.lock().unwrap().clone()
    }
}

macro_rules! collect {
    ($service:path, $request:ty, $response:ty) => {
        #[tonic::async_trait]
        impl $service for Collector {
            async fn export(
                &self,
                request: Request<$request>,
            ) -> Result<Response<$response>, Status> {
                self.0.lock().unwrap().push_str(&format!("{:?}\n", request.get_ref()));
                Ok(Response::new(Default::default()))
            }
        }
    };
}

collect!(
    trace::trace_service_server::TraceService,
    trace::ExportTraceServiceRequest,
    trace::ExportTraceServiceResponse
);
collect!(
    metrics::metrics_service_server::MetricsService,
    metrics::ExportMetricsServiceRequest,
    metrics::ExportMetricsServiceResponse
);
collect!(
    logs::logs_service_server::LogsService,
    logs::ExportLogsServiceRequest,
    logs::ExportLogsServiceResponse
);
