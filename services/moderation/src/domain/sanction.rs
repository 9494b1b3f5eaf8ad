//! Sanctions, from their imposing to their appeal.

use hoshi_proto::v1::{CaseEventKind as Kind, Reason, SanctionKind, SanctionState};
use hoshi_proto::{Refusal, field};

use super::{CaseUpdate, Moderator};
use crate::stored::job::Task;
use crate::stored::{Appeal, Case, Evidence, Message, RemoveAfterword, Restrict, Round, Sanction};

/// A sanction that a moderator asks for.
#[derive(Clone, Debug)]
pub struct Order {
    pub id: String,
    pub kind: SanctionKind,
    /// For a mute and a suspension.
    pub duration_ms: Option<i64>,
}

impl Sanction {
    /// What the sanction is.
    pub fn kind(&self) -> SanctionKind {
        self.kind.try_into().unwrap_or_default()
    }

    /// Whether it is in force, served or lifted at this moment.
    pub fn state(&self, now: i64) -> SanctionState {
        let unread = self.kind() == SanctionKind::Warning && !self.acknowledged;
        if self.lifted {
            SanctionState::Lifted
        } else if unread || self.end_ms.is_some_and(|end_ms| now < end_ms) {
            SanctionState::Active
        } else {
            SanctionState::Served
        }
    }

    fn restriction(&self, player: &str) -> Option<Task> {
        Some(Task::Restrict(Restrict {
            sanction_id: self.id.clone(),
            player: player.to_owned(),
            suspension: self.kind() == SanctionKind::Suspension,
            end_ms: self.end_ms?,
            lifted: self.lifted,
        }))
    }
}

impl CaseUpdate {
    /// Withdraws a sanction and tells the accused. A repeat changes nothing.
    pub fn lift(&mut self, by: &Moderator, id: &str, note: &str) -> Result<(), Refusal> {
        self.check_visible(by).map_err(|_| Reason::SanctionNotFound)?;
        if self.withdraw(by, id, note)? {
            self.notify_accused(id);
        }
        Ok(())
    }

    /// Notes that a player has read a warning. A repeat changes nothing.
    pub fn acknowledge(&mut self, player: &str, id: &str) -> Result<(), Refusal> {
        let sanction = self.sanction_on(player, id)?;
        if sanction.kind() != SanctionKind::Warning {
            return Err(field::invalid("sanction_id", "is not a warning"));
        }
        if !std::mem::replace(&mut sanction.acknowledged, true) {
            self.record_by(Kind::WarningAcknowledged, "", id, "");
        }
        Ok(())
    }

    /// Turns an update of a complaint into that of a new appeal in it.
    pub fn appeal(
        &mut self,
        player: &str,
        sanction_id: &str,
        text: &str,
        id: String,
    ) -> Result<(), Refusal> {
        let sanction = self.sanction_on(player, sanction_id)?;
        if !sanction.appeal_id.is_empty() {
            return Err(Reason::AlreadyAppealed.into());
        }
        if sanction.lifted {
            return Err(Reason::SanctionLifted.into());
        }
        sanction.appeal_id.clone_from(&id);
        let moderator = sanction.moderator.clone();
        let complaint = &self.case;
        let appeal = Case {
            id,
            reporter: complaint.reporter.clone(),
            accused: complaint.accused.clone(),
            game_id: complaint.game_id.clone(),
            pseudonym: complaint.pseudonym.clone(),
            reporter_name: complaint.reporter_name.clone(),
            accused_name: complaint.accused_name.clone(),
            category: complaint.category,
            round: Some(Round::new(self.now, &self.policy)),
            messages: vec![Message { at_ms: self.now, text: text.into(), ..Message::default() }],
            appeal: Some(Appeal {
                complaint_id: complaint.id.clone(),
                sanction_id: sanction_id.to_owned(),
                moderator,
            }),
            ..Case::default()
        };
        self.complaint = Some(std::mem::replace(&mut self.case, appeal));
        self.record_by(Kind::Filed, "", sanction_id, "");
        self.post(Kind::Filed);
        Ok(())
    }

    /// Adds a sanction to the complaint, and queues the jobs that enforce and announce it.
    pub(super) fn impose(
        &mut self,
        by: &Moderator,
        order: &Order,
        evidence: &Evidence,
        note: &str,
    ) -> Result<(), Refusal> {
        // A reopened case must not punish twice.
        let is_final =
            matches!(order.kind, SanctionKind::Annulment | SanctionKind::AfterwordRemoval);
        let stands = |held: &Sanction| {
            held.kind() == order.kind && (is_final || held.state(self.now) == SanctionState::Active)
        };
        if self.case.sanctions.iter().any(stands) {
            return Err(field::invalid("sanctions", "the case already has one of that kind"));
        }
        let sanction = Sanction {
            id: order.id.clone(),
            kind: order.kind.into(),
            moderator: by.id.clone(),
            at_ms: self.now,
            end_ms: order.duration_ms.map(|duration_ms| self.now + duration_ms),
            ..Sanction::default()
        };
        let (game_id, accused) = (self.case.game_id.clone(), self.case.accused.clone());
        let task = match order.kind {
            SanctionKind::Annulment | SanctionKind::AfterwordRemoval
                if self.case.declines_game_remedies =>
            {
                return Err(Reason::RemedyDeclined.into());
            }
            SanctionKind::AfterwordRemoval if !evidence.has_afterword_by_accused() => {
                return Err(field::invalid("sanctions", "the accused has left no afterword"));
            }
            SanctionKind::AfterwordRemoval => {
                Some(Task::RemoveAfterword(RemoveAfterword { game_id, author: accused }))
            }
            SanctionKind::Annulment => Some(Task::Annul(game_id)),
            _ => sanction.restriction(&accused),
        };
        self.tasks.extend(task);
        self.case.sanctions.push(sanction);
        self.record_by(Kind::SanctionImposed, &by.id, &order.id, note);
        self.notify_accused(&order.id);
        Ok(())
    }

    /// False if it had been lifted already.
    pub(super) fn withdraw(
        &mut self,
        by: &Moderator,
        id: &str,
        note: &str,
    ) -> Result<bool, Refusal> {
        let accused = self.case.accused.clone();
        let sanction = self.sanction_on(&accused, id)?;
        if std::mem::replace(&mut sanction.lifted, true) {
            return Ok(false);
        }
        let task = sanction.restriction(&accused);
        self.tasks.extend(task);
        self.record_by(Kind::SanctionLifted, &by.id, id, note);
        Ok(true)
    }

    fn sanction_on(&mut self, player: &str, id: &str) -> Result<&mut Sanction, Refusal> {
        let complaint = self.complaint_mut();
        let theirs = complaint.accused == player;
        let found = complaint.sanctions.iter_mut().find(|sanction| theirs && sanction.id == id);
        Ok(found.ok_or(Reason::SanctionNotFound)?)
    }
}
