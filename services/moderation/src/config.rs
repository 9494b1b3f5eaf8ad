use crate::domain::Policy;
use crate::{Webhook, time};

/// The moderation service's settings.
#[derive(Clone, clap::Args)]
#[group(id = "moderation")]
#[command(next_help_heading = "Moderation service")]
pub struct Config {
    #[command(flatten)]
    pub(crate) policy: Policy,
    /// Where to post filings and alarms, by http or https
    #[arg(
        long,
        env = "HOSHI_WEBHOOK_URL",
        value_name = "URL",
        hide_env_values = true,
        requires = "webhook_secret"
    )]
    pub(crate) webhook_url: Option<String>,
    /// Signs those posts; at least 32 bytes. Prefer the variable: other users can see flags
    #[arg(long, env = "HOSHI_WEBHOOK_SECRET", value_name = "SECRET", hide_env_values = true)]
    webhook_secret: Option<String>,
    /// How long a post is retried
    #[arg(long = "webhook-patience", env = "HOSHI_WEBHOOK_PATIENCE", value_name = "TIME", default_value = "24h", value_parser = time::setting)]
    pub(crate) webhook_patience_ms: i64,
    /// How long the webhook or the match service may take to answer. Work that a dead process
    /// held is taken up after twice this
    #[arg(long = "delivery-timeout", env = "HOSHI_DELIVERY_TIMEOUT", value_name = "TIME", default_value = "5s", value_parser = time::setting)]
    pub(crate) delivery_timeout_ms: i64,
    /// The longest pause before a failed delivery is tried again
    #[arg(long = "max-delivery-backoff", env = "HOSHI_MAX_DELIVERY_BACKOFF", value_name = "TIME", default_value = "30s", value_parser = time::setting)]
    pub(crate) max_delivery_backoff_ms: i64,
    /// How often the evidence of an undecided case is topped up, besides when it is read
    #[arg(long = "evidence-refresh", env = "HOSHI_EVIDENCE_REFRESH", value_name = "TIME", default_value = "15m", value_parser = time::setting)]
    pub(crate) evidence_refresh_ms: i64,
}

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("--warn-after, --escalate-after and --answer-time must come in that order")]
    Alarms,
    // The URL may hold a secret, so no message quotes it.
    #[error("--webhook-url is not an http:// or https:// URL without a user name")]
    WebhookUrl,
    #[error("--webhook-secret needs at least 32 bytes")]
    WebhookSecret,
    #[error("an https webhook needs the system's certificates, or SSL_CERT_FILE")]
    Certificates,
}

impl Config {
    /// Checks the settings against each other, and makes the webhook that they describe.
    pub fn check(&self) -> Result<Option<Webhook>, ConfigError> {
        if !self.policy.alarms_ms().is_sorted() {
            return Err(ConfigError::Alarms);
        }
        let secret = self.webhook_secret.as_deref().unwrap_or_default().trim_ascii();
        self.webhook_url.as_deref().map(|url| Webhook::new(url, secret)).transpose()
    }
}
