//! The bound on what one moderator can add to the audit log.
//!
//! Claims of free cases, questions, verdicts and liftings are bounded by the cases that there are.
//! The other actions can be repeated without end, so they have a daily quota.

use hoshi_proto::Refusal;
use hoshi_proto::v1::{CaseEventKind as Kind, Reason};

use super::{CaseUpdate, Policy};
use crate::stored::{ActionCount, Case, Event};
use crate::time::{self, DAY_MS};

impl CaseUpdate {
    /// The moderator whose quota this change counts against, if any. `before` is the stored case.
    pub fn charged_moderator(&self, before: Option<&Case>) -> Option<&str> {
        let is_repeatable = |event: &&Event| match event.kind.try_into() {
            Ok(Kind::ClaimRenewed | Kind::Released | Kind::Unmasked | Kind::GameRevealed) => true,
            Ok(Kind::SanctionImposed) => self.case.is_direct(),
            // Two admins can take a case from each other in turn.
            Ok(Kind::Claimed) => before
                .and_then(|case| case.claim.as_ref())
                .is_some_and(|claim| self.now < claim.end_ms),
            _ => false,
        };
        self.events.iter().find(is_repeatable).map(|event| event.moderator.as_str())
    }
}

impl ActionCount {
    /// Counts one more action, or refuses it until 24 hours after the first that was counted.
    pub fn add(&mut self, policy: &Policy, now: i64) -> Result<(), Refusal> {
        if self.count == 0 || now >= self.since_ms + DAY_MS {
            *self = Self { since_ms: now, count: 0 };
        }
        if self.count >= policy.max_daily_moderator_actions {
            let retry_ms = self.since_ms + DAY_MS;
            let refusal = Refusal::new(Reason::RateLimited, "too many audited actions in a day");
            let refusal = refusal.retry_after(time::std(retry_ms - now));
            return Err(refusal.with("retry_time", time::rfc3339(retry_ms)));
        }
        self.count += 1;
        Ok(())
    }
}
