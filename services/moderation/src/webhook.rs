//! Signed posts to the operator's address.

use aws_lc_rs::hmac;
use hoshi_server::{HttpClient, HttpError};
use http::header::CONTENT_TYPE;
use http::{Method, Request};

use crate::metrics::event_name;
use crate::stored::{Alert, Job};
use crate::time;

const MIN_SECRET_BYTES: usize = 32;

/// Why the settings describe no usable webhook.
#[derive(Debug, thiserror::Error)]
pub enum WebhookError {
    // The URL may hold a secret, so no message quotes it.
    #[error("--webhook-url is not an http:// or https:// URL without a user name")]
    Url,
    #[error("--webhook-secret needs at least 32 bytes")]
    Secret,
    #[error("an https webhook needs the system's certificates, or SSL_CERT_FILE")]
    Certificates,
}

/// The operator's address, and the key that signs posts to it.
#[derive(Clone)]
pub struct Webhook {
    client: HttpClient,
    key: hmac::Key,
}

impl Webhook {
    /// Checks the address and the secret. It makes no connection.
    pub(crate) fn new(url: &str, secret: &str) -> Result<Self, WebhookError> {
        let client = HttpClient::new(url, None).map_err(|error| match error {
            HttpError::Url => WebhookError::Url,
            HttpError::Tls(_) => WebhookError::Certificates,
        })?;
        if secret.len() < MIN_SECRET_BYTES {
            return Err(WebhookError::Secret);
        }
        Ok(Self { client, key: hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()) })
    }

    /// The error is fit for a log.
    pub(crate) async fn post(&self, job: &Job, alert: &Alert, now: i64) -> Result<(), String> {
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
        let request = Request::builder()
            .method(Method::POST)
            .header(CONTENT_TYPE, "application/json")
            .header("hoshi-timestamp", sent)
            .header("hoshi-signature", format!("sha256={}", hex::encode(signature)));
        self.client.send(request, body.to_string()).await.map(drop)
    }
}
