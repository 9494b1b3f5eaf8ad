//! Signed posts to the operator's address.

use aws_lc_rs::hmac;
use hoshi_server::{HttpClient, HttpError};
use http::header::CONTENT_TYPE;
use http::{Method, Request};

use crate::metrics::event_name;
use crate::stored::{Alert, Job};
use crate::{ConfigError, id, time};

const MIN_SECRET_BYTES: usize = 32;

#[derive(Clone)]
pub struct Webhook {
    client: HttpClient,
    key: hmac::Key,
}

impl Webhook {
    pub(crate) fn new(url: &str, secret: &str) -> Result<Self, ConfigError> {
        let client = HttpClient::new(url, None).map_err(|error| match error {
            HttpError::Url => ConfigError::WebhookUrl,
            HttpError::Tls(_) => ConfigError::Certificates,
        })?;
        if secret.len() < MIN_SECRET_BYTES {
            return Err(ConfigError::WebhookSecret);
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
            .header("hoshi-signature", format!("sha256={}", id::hex(signature.as_ref())));
        self.client.send(request, body.to_string()).await.map(drop)
    }
}
