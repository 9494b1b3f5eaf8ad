//! Signed posts to the operator's address.

use aws_lc_rs::hmac;
use http::header::{CONTENT_TYPE, USER_AGENT};
use http::{Request, StatusCode, Uri};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;

use crate::metrics::event_name;
use crate::stored::{Alert, Job};
use crate::{ConfigError, id, time};

const MIN_SECRET_BYTES: usize = 32;

/// It follows no redirect, so a post goes nowhere but where the operator said.
#[derive(Clone)]
pub struct Webhook {
    url: Uri,
    key: hmac::Key,
    transport: Transport,
}

/// Plain http must work on a system that has no certificates.
#[derive(Clone)]
enum Transport {
    Plain(Client<HttpConnector, String>),
    Tls(Client<HttpsConnector<HttpConnector>, String>),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum PostError {
    #[error("{0}")]
    Request(#[from] http::Error),
    #[error("{}", root_cause(.0))]
    Transport(#[from] hyper_util::client::legacy::Error),
    #[error("the answer was {0}")]
    Refused(StatusCode),
}

impl Webhook {
    pub(crate) fn new(url: &str, secret: &str) -> Result<Self, ConfigError> {
        let url: Uri = url.parse().map_err(|_| ConfigError::WebhookUrl)?;
        if url.authority().is_none_or(|at| at.host().is_empty() || at.as_str().contains('@')) {
            return Err(ConfigError::WebhookUrl);
        }
        if secret.len() < MIN_SECRET_BYTES {
            return Err(ConfigError::WebhookSecret);
        }
        let builder = Client::builder(TokioExecutor::new());
        let transport = match url.scheme_str() {
            Some("http") => Transport::Plain(builder.build_http()),
            Some("https") => {
                let provider = rustls::crypto::aws_lc_rs::default_provider();
                let roots = HttpsConnectorBuilder::new().with_provider_and_native_roots(provider);
                let connector = roots.map_err(ConfigError::Certificates)?.https_only();
                Transport::Tls(builder.build(connector.enable_http1().build()))
            }
            _ => return Err(ConfigError::WebhookUrl),
        };
        Ok(Self { url, key: hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()), transport })
    }

    pub(crate) async fn post(&self, job: &Job, alert: &Alert, now: i64) -> Result<(), PostError> {
        let body = serde_json::json!({
            "id": job.id,
            "event": event_name(alert.kind),
            "case_id": alert.case_id,
            "appeal": alert.appeal,
            "time": time::rfc3339(job.at_ms),
            "due_time": time::rfc3339(alert.due_ms),
        });
        let sent = now / time::SECOND_MS;
        let signature = hmac::sign(&self.key, format!("{sent}.{body}").as_bytes());
        let request = Request::post(&self.url)
            .header(CONTENT_TYPE, "application/json")
            .header(USER_AGENT, concat!("hoshi/", env!("CARGO_PKG_VERSION")))
            .header("hoshi-timestamp", sent)
            .header("hoshi-signature", format!("sha256={}", id::hex(signature.as_ref())))
            .body(body.to_string())?;
        let response = match &self.transport {
            Transport::Plain(client) => client.request(request),
            Transport::Tls(client) => client.request(request),
        };
        match response.await?.status() {
            status if status.is_success() => Ok(()),
            status => Err(PostError::Refused(status)),
        }
    }
}

/// The client's own message says only "client error".
fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |error| error.source());
    causes.take(16).last().unwrap_or(error).to_string()
}
