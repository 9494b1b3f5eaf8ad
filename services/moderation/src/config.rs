//! The service's flags, and the checks that they must pass together.

use std::time::Duration;

use clap::value_parser;

use crate::domain::Policy;
use crate::time;
use crate::webhook::{Webhook, WebhookError};

/// The moderation service's settings.
#[derive(Clone, clap::Args)]
#[group(id = "moderation")]
#[command(next_help_heading = "Moderation service")]
pub struct Config {
    #[command(flatten)]
    policy: PolicyFlags,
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
    /// How long after its verdict, and the end of its sanctions, a case is erased with its audit entries
    /// [default: never]
    #[arg(long, env = "HOSHI_KEEP_CASES", value_name = "TIME", value_parser = hoshi_server::retention_setting)]
    pub(crate) keep_cases: Option<Duration>,
}

/// The flags that set a [`Policy`].
#[derive(Clone, Copy, clap::Args)]
#[group(id = "moderation-policy")]
struct PolicyFlags {
    /// The time from a complaint or an appeal to its answer that the club promises
    #[arg(long = "answer-time", env = "HOSHI_ANSWER_TIME", value_name = "TIME", default_value = "4h", value_parser = time::setting)]
    answer_time_ms: i64,
    /// When an unanswered case raises a warning [default: half the answer time]
    #[arg(long = "warn-after", env = "HOSHI_WARN_AFTER", value_name = "TIME", value_parser = time::setting)]
    warn_after_ms: Option<i64>,
    /// When it is escalated [default: three quarters of the answer time]
    #[arg(long = "escalate-after", env = "HOSHI_ESCALATE_AFTER", value_name = "TIME", value_parser = time::setting)]
    escalate_after_ms: Option<i64>,
    /// How long a moderator's claim lasts unless it is renewed
    #[arg(long = "claim-lease", env = "HOSHI_CLAIM_LEASE", value_name = "TIME", default_value = "20m", value_parser = time::setting)]
    claim_lease_ms: i64,
    /// How long after a game one may complain, and after a verdict reopen
    #[arg(long = "complaint-window", env = "HOSHI_COMPLAINT_WINDOW", value_name = "TIME", default_value = "14d", value_parser = time::setting)]
    complaint_window_ms: i64,
    /// How long a question waits for the reporter before the case opens again
    #[arg(long = "reporter-wait", env = "HOSHI_REPORTER_WAIT", value_name = "TIME", default_value = "3d", value_parser = time::setting)]
    reporter_wait_ms: i64,
    /// Complaints that one player may file in any 24 hours
    #[arg(long, env = "HOSHI_MAX_DAILY_COMPLAINTS", value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=10_000))]
    max_daily_complaints: u32,
    /// Additions that one complaint takes, and likewise questions
    #[arg(long, env = "HOSHI_MAX_COMPLAINT_ADDITIONS", value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..=100))]
    max_complaint_additions: u32,
    /// Renewals, releases, takeovers, unmaskings and requests for a game that one moderator may
    /// add to the audit log in a day
    #[arg(long, env = "HOSHI_MAX_DAILY_MODERATOR_ACTIONS", value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    max_daily_moderator_actions: u32,
}

/// Why the service cannot start with these settings.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("--warn-after, --escalate-after and --answer-time must come in that order")]
    Alarms,
    #[error(transparent)]
    Webhook(#[from] WebhookError),
}

impl Config {
    /// Checks the settings against each other, and makes the webhook that they describe.
    pub fn check(&self) -> Result<Option<Webhook>, ConfigError> {
        if !self.policy().alarms_ms().is_sorted() {
            return Err(ConfigError::Alarms);
        }
        let secret = self.webhook_secret.as_deref().unwrap_or_default().trim_ascii();
        Ok(self.webhook_url.as_deref().map(|url| Webhook::new(url, secret)).transpose()?)
    }

    /// The settings that the rules of cases depend on.
    pub(crate) fn policy(&self) -> Policy {
        let flags = self.policy;
        Policy {
            answer_time_ms: flags.answer_time_ms,
            warn_after_ms: flags.warn_after_ms,
            escalate_after_ms: flags.escalate_after_ms,
            claim_lease_ms: flags.claim_lease_ms,
            complaint_window_ms: flags.complaint_window_ms,
            reporter_wait_ms: flags.reporter_wait_ms,
            max_daily_complaints: flags.max_daily_complaints,
            max_complaint_additions: flags.max_complaint_additions,
            max_daily_moderator_actions: flags.max_daily_moderator_actions,
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::*;

    #[test]
    fn the_defaults_are_the_clubs_policy() {
        // Not the environment's values, which a developer may have set.
        let command = Config::augment_args(Command::new("hoshi")).mut_args(|arg| arg.env(None));
        let config = Config::from_arg_matches(&command.get_matches_from(["hoshi"])).unwrap();
        assert_eq!(config.policy(), Policy::CLUB);
    }
}
