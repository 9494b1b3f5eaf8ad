//! The durations and counts that the rules of cases depend on.

/// The club's durations and counts. A deadline keeps the values that it began with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Policy {
    /// The time from a complaint or an appeal to its answer that the club promises.
    pub answer_time_ms: i64,
    /// When an unanswered case raises a warning. Unset means half the answer time.
    pub warn_after_ms: Option<i64>,
    /// When it is escalated. Unset means three quarters of the answer time.
    pub escalate_after_ms: Option<i64>,
    /// How long a moderator's claim lasts unless it is renewed.
    pub claim_lease_ms: i64,
    /// How long after a game one may complain, and after a verdict reopen.
    pub complaint_window_ms: i64,
    /// How long a question waits for the reporter before the case opens again.
    pub reporter_wait_ms: i64,
    /// Complaints that one player may file in any 24 hours.
    pub max_daily_complaints: u32,
    /// Additions that one complaint takes, and likewise questions.
    pub max_complaint_additions: u32,
    /// Renewals, releases, takeovers, unmaskings and requests for a game that one moderator may
    /// add to the audit log in a day.
    pub max_daily_moderator_actions: u32,
}

impl Policy {
    /// The club's own figures, which the settings default to.
    #[cfg(test)]
    pub const CLUB: Self = {
        use crate::time::{DAY_MS, HOUR_MS};
        Self {
            answer_time_ms: 4 * HOUR_MS,
            warn_after_ms: None,
            escalate_after_ms: None,
            claim_lease_ms: HOUR_MS / 3,
            complaint_window_ms: 14 * DAY_MS,
            reporter_wait_ms: 3 * DAY_MS,
            max_daily_complaints: 10,
            max_complaint_additions: 20,
            max_daily_moderator_actions: 1000,
        }
    };

    /// The times from a filing to its warning, its escalation and its breach.
    pub fn alarms_ms(&self) -> [i64; 3] {
        let due = self.answer_time_ms;
        [self.warn_after_ms.unwrap_or(due / 2), self.escalate_after_ms.unwrap_or(due * 3 / 4), due]
    }
}
