use clap::value_parser;

use crate::time;

/// The club's durations and counts. A deadline keeps the values that it began with.
#[derive(Clone, Copy, Debug, clap::Args)]
#[group(id = "moderation-policy")]
pub struct Policy {
    /// The time from a complaint or an appeal to its answer that the club promises
    #[arg(long = "answer-time", env = "HOSHI_ANSWER_TIME", value_name = "TIME", default_value = "4h", value_parser = time::setting)]
    pub answer_time_ms: i64,
    /// When an unanswered case raises a warning [default: half the answer time]
    #[arg(long = "warn-after", env = "HOSHI_WARN_AFTER", value_name = "TIME", value_parser = time::setting)]
    pub warn_after_ms: Option<i64>,
    /// When it is escalated [default: three quarters of the answer time]
    #[arg(long = "escalate-after", env = "HOSHI_ESCALATE_AFTER", value_name = "TIME", value_parser = time::setting)]
    pub escalate_after_ms: Option<i64>,
    /// How long a moderator's claim lasts unless it is renewed
    #[arg(long = "claim-lease", env = "HOSHI_CLAIM_LEASE", value_name = "TIME", default_value = "20m", value_parser = time::setting)]
    pub claim_lease_ms: i64,
    /// How long after a game one may complain, and after a verdict reopen
    #[arg(long = "complaint-window", env = "HOSHI_COMPLAINT_WINDOW", value_name = "TIME", default_value = "14d", value_parser = time::setting)]
    pub complaint_window_ms: i64,
    /// How long a question waits for the reporter before the case opens again
    #[arg(long = "reporter-wait", env = "HOSHI_REPORTER_WAIT", value_name = "TIME", default_value = "3d", value_parser = time::setting)]
    pub reporter_wait_ms: i64,
    /// Complaints that one player may file in any 24 hours
    #[arg(long, env = "HOSHI_MAX_DAILY_COMPLAINTS", value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=10_000))]
    pub max_daily_complaints: u32,
    /// Additions that one complaint takes, and likewise questions
    #[arg(long, env = "HOSHI_MAX_COMPLAINT_ADDITIONS", value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..=100))]
    pub max_complaint_additions: u32,
    /// Renewals, releases, takeovers, unmaskings and requests for a game that one moderator may
    /// add to the audit log in a day
    #[arg(long, env = "HOSHI_MAX_DAILY_MODERATOR_ACTIONS", value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    pub max_daily_moderator_actions: u32,
}

impl Policy {
    /// The times from a filing to its warning, its escalation and its breach.
    pub fn alarms_ms(&self) -> [i64; 3] {
        let due = self.answer_time_ms;
        [self.warn_after_ms.unwrap_or(due / 2), self.escalate_after_ms.unwrap_or(due * 3 / 4), due]
    }
}
