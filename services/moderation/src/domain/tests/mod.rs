//! Cases in virtual time, under the settings' own defaults.

mod claims;
mod complaints;
mod deadlines;
mod masks;
mod sanctions;
mod second_thoughts;

use hoshi_proto::Refusal;
use hoshi_proto::v1::{CaseEventKind as Kind, ComplaintCategory, Reason, SanctionKind, Verdict};

use super::*;
use crate::stored::Evidence;
use crate::time::{DAY_MS, HOUR_MS};

const MINUTE_MS: i64 = 60_000;

fn filing() -> Filing {
    Filing {
        reporter: "kuro".into(),
        accused: "shiro".into(),
        game_id: "0game".into(),
        category: ComplaintCategory::Rudeness,
        text: "He laughed at every one of my moves".into(),
        ..Filing::default()
    }
}

fn file(filing: &Filing, now: i64) -> Result<CaseUpdate, Refusal> {
    CaseUpdate::file(filing, "c4se".into(), "PSEUDONYM".into(), Policy::CLUB, now)
}

/// Kuro's complaint against Shiro, filed at 0.
fn filed() -> CaseUpdate {
    file(&filing(), 0).unwrap()
}

fn moderator(id: &str) -> Moderator {
    Moderator { id: id.into(), ..Moderator::default() }
}

fn admin(id: &str) -> Moderator {
    Moderator { admin: true, ..moderator(id) }
}

fn written(text: &str) -> Answer {
    Answer { text: text.into(), ..Answer::default() }
}

fn ruling(verdict: Verdict, kinds: &[SanctionKind]) -> Ruling {
    let order = |&kind: &SanctionKind| Order {
        id: format!("{kind:?}"),
        kind,
        duration_ms: matches!(kind, SanctionKind::Mute | SanctionKind::Suspension)
            .then_some(DAY_MS),
    };
    let orders = kinds.iter().map(order).collect();
    Ruling { verdict, answer: written("Decided."), orders, message_count: None }
}

#[track_caller]
fn reason(outcome: Result<impl std::fmt::Debug, Refusal>) -> Reason {
    outcome.unwrap_err().reason
}

impl CaseUpdate {
    /// As if stored, and loaded again at another time.
    fn at(&self, now: i64) -> Self {
        Self::open(self.case.clone(), self.complaint.clone(), Policy::CLUB, now)
    }

    fn kinds(&self) -> Vec<Kind> {
        self.events.iter().map(|event| event.kind.try_into().unwrap()).collect()
    }

    fn claimed(mut self, by: &str) -> Self {
        self.claim(&moderator(by)).unwrap();
        self
    }

    fn ruled(self, by: &str, ruling: &Ruling) -> Result<Self, Refusal> {
        let mut update = self.claimed(by);
        update.resolve(&moderator(by), ruling, &Evidence::default()).map(|()| update)
    }

    fn dismissed(self) -> Self {
        self.ruled("ann", &ruling(Verdict::Dismissed, &[])).unwrap()
    }
}
