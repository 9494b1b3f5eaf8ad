//! What can be read off a case.

use hoshi_proto::v1::{CaseEventKind, CaseState, ComplaintCategory, Urgency, Verdict};

use super::{Moderator, Policy};
use crate::stored::{Case, Message, Round, Sanction};

impl Case {
    /// Whether the case waits for a moderator, waits for the reporter, or is decided.
    pub fn state(&self) -> CaseState {
        match (self.round().answer_ms, self.return_ms) {
            (None, _) => CaseState::Open,
            (Some(_), Some(_)) => CaseState::AwaitingReporter,
            (Some(_), None) => CaseState::Resolved,
        }
    }

    /// The latest deadline, with its alarms and the time of its answer.
    pub fn round(&self) -> Round {
        self.round.unwrap_or_default()
    }

    /// When the case was first filed.
    pub fn filed_ms(&self) -> i64 {
        self.earlier_rounds.first().copied().unwrap_or(self.round()).open_ms
    }

    /// The complaint that this case is, or is an appeal in.
    pub fn complaint_id(&self) -> &str {
        self.appeal.as_ref().map_or(&self.id, |appeal| &appeal.complaint_id)
    }

    /// Whether the ground cannot be judged without the game. Only then is a moderator shown the
    /// game unasked, since it could lead them to the reporter.
    pub fn is_about_play(&self) -> bool {
        use ComplaintCategory::*;
        match self.category.try_into().unwrap_or_default() {
            Stalling | Escaping | ScoreCheating | EngineUse | Sandbagging => true,
            Rudeness | Other | Unspecified => false,
        }
    }

    /// Whether this moderator is the reporter or the accused.
    pub fn has_party(&self, moderator: &Moderator) -> bool {
        moderator.is(&self.reporter) || moderator.is(&self.accused)
    }

    /// When its last verdict was given and its last sanction ends, unless it is still undecided.
    pub fn closed_ms(&self) -> Option<i64> {
        let verdict = self.latest_answer().filter(|_| self.state() == CaseState::Resolved)?;
        let in_force = self.sanctions.iter().filter(|sanction| !sanction.lifted);
        in_force.filter_map(|sanction| sanction.end_ms).chain([verdict.at_ms]).max()
    }

    /// A case that no admin has taken in time is anyone's again: the club may have no admin, or
    /// only one who is a party.
    pub fn is_for_admin(&self) -> bool {
        self.for_admin && self.round().urgency() < Urgency::Escalated
    }

    /// The moderator who has claimed the case, if any.
    pub fn holder(&self) -> Option<&str> {
        self.claim.as_ref().map(|claim| claim.moderator.as_str())
    }

    /// The latest question or verdict.
    pub fn latest_answer(&self) -> Option<&Message> {
        self.messages.iter().rfind(|message| message.is_answer())
    }

    /// When a complaint was upheld, if that is its latest verdict.
    pub fn upheld_ms(&self) -> Option<i64> {
        let latest = self.messages.iter().rfind(|said| said.verdict != 0)?;
        (self.appeal.is_none() && latest.verdict == i32::from(Verdict::Upheld))
            .then_some(latest.at_ms)
    }

    /// The sanction with this id, if it came of this case.
    pub fn sanction(&self, id: &str) -> Option<&Sanction> {
        self.sanctions.iter().find(|sanction| sanction.id == id)
    }

    /// When the case next changes by itself.
    pub fn next_deadline(&self) -> Option<i64> {
        let alarm = self.round().next_alarm().map(|(at_ms, _)| at_ms);
        let lapse = self.claim.as_ref().map(|claim| claim.end_ms);
        [alarm, lapse, self.return_ms].into_iter().flatten().min()
    }
}

impl Round {
    /// A deadline that begins at `open_ms`.
    pub(super) fn new(open_ms: i64, policy: &Policy) -> Self {
        let [warn_ms, escalate_ms, due_ms] = policy.alarms_ms().map(|after| open_ms + after);
        Self { open_ms, warn_ms, escalate_ms, due_ms, alarms: 0, answer_ms: None }
    }

    /// The last alarm that has been raised.
    pub fn urgency(self) -> Urgency {
        match self.alarms {
            0 => Urgency::Unspecified,
            1 => Urgency::Warned,
            2 => Urgency::Escalated,
            _ => Urgency::Breached,
        }
    }

    /// When the next alarm falls due, and its kind. An answered deadline has none.
    pub(super) fn next_alarm(self) -> Option<(i64, CaseEventKind)> {
        match self.urgency() {
            _ if self.answer_ms.is_some() => None,
            Urgency::Unspecified => Some((self.warn_ms, CaseEventKind::Warned)),
            Urgency::Warned => Some((self.escalate_ms, CaseEventKind::Escalated)),
            Urgency::Escalated => Some((self.due_ms, CaseEventKind::Breached)),
            Urgency::Breached => None,
        }
    }
}

impl Message {
    /// Whether a moderator wrote it.
    pub fn is_answer(&self) -> bool {
        !self.moderator.is_empty()
    }
}
