//! What a reporter does.

use hoshi_proto::Refusal;
use hoshi_proto::v1::{CaseEventKind as Kind, CaseState, ComplaintCategory, Reason};

use super::{CaseUpdate, Policy};
use crate::stored::{Case, Filings, Message, Round};
use crate::time::{self, DAY_MS};

/// A new complaint by a player of a game against the other.
#[derive(Clone, Debug, Default)]
pub struct Filing {
    pub reporter: String,
    pub accused: String,
    pub game_id: String,
    pub game_end_ms: Option<i64>,
    pub category: ComplaintCategory,
    pub text: String,
    pub declines_game_remedies: bool,
    /// Black's and White's, so that the reporter's can be masked.
    pub display_names: [String; 2],
}

impl CaseUpdate {
    /// Begins a case, unless the time to complain of the game has passed.
    pub fn file(
        filing: &Filing,
        id: String,
        pseudonym: String,
        policy: Policy,
        now: i64,
    ) -> Result<Self, Refusal> {
        if filing.game_end_ms.is_some_and(|end_ms| now > end_ms + policy.complaint_window_ms) {
            return Err(Reason::TooLateToComplain.into());
        }
        let case = Case {
            id,
            reporter: filing.reporter.clone(),
            accused: filing.accused.clone(),
            game_id: filing.game_id.clone(),
            pseudonym,
            category: filing.category.into(),
            declines_game_remedies: filing.declines_game_remedies,
            round: Some(Round::new(now, &policy)),
            messages: vec![Message { at_ms: now, text: filing.text.clone(), ..Message::default() }],
            ..Case::default()
        };
        let mut update = Self::open(case, None, policy, now);
        update.alert(Kind::Filed);
        Ok(update)
    }

    /// Adds the reporter's message, which reopens a case that has been answered.
    pub fn add(&mut self, text: &str, declines_game_remedies: Option<bool>) -> Result<(), Refusal> {
        let said = self.case.messages.iter().filter(|message| !message.is_answer()).count();
        let state = self.case.state();
        // A question can always be answered. Questions have a bound of their own.
        if said > self.policy.max_complaint_additions as usize
            && state != CaseState::AwaitingReporter
        {
            return Err(Reason::CaseFull.into());
        }
        let answered_ms = self.case.latest_answer().map_or(self.now, |answer| answer.at_ms);
        if state == CaseState::Resolved && self.now > answered_ms + self.policy.complaint_window_ms
        {
            return Err(Reason::TooLateToComplain.into());
        }
        let message = Message { at_ms: self.now, text: text.to_owned(), ..Message::default() };
        self.case.messages.push(message);
        if let Some(declines) = declines_game_remedies {
            self.case.declines_game_remedies = declines;
        }
        self.record(Kind::AddedTo);
        if state != CaseState::Open {
            self.reopen(self.now);
        }
        Ok(())
    }
}

impl Case {
    /// An appeal is not the reporter's: they do not learn of it.
    pub fn is_complaint_by(&self, player: &str) -> bool {
        self.appeal.is_none() && self.reporter == player
    }
}

impl Filings {
    /// Counts one more filing against the daily limit.
    pub fn count(&mut self, policy: &Policy, now: i64) -> Result<(), Refusal> {
        self.at_ms.retain(|&at_ms| now < at_ms + DAY_MS);
        if let Some(over) = self.at_ms.len().checked_sub(policy.max_daily_complaints as usize) {
            let retry_ms = self.at_ms.get(over).unwrap_or(&now) + DAY_MS;
            let refusal =
                Refusal::from(Reason::TooManyComplaints).retry_after(time::std(retry_ms - now));
            return Err(refusal.with("retry_time", time::rfc3339(retry_ms)));
        }
        self.at_ms.push(now);
        Ok(())
    }
}
