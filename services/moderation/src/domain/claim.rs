//! Who may work on a case.

use hoshi_proto::v1::{CaseEventKind as Kind, CaseState, Reason, Urgency};
use hoshi_proto::{Refusal, field};

use super::CaseUpdate;
use crate::stored::Claim;

/// A moderator or an admin, by the subject of their token.
#[derive(Clone, Debug, Default)]
pub struct Moderator {
    pub id: String,
    /// What stands for them in a case if they have left the club as a player.
    pub former_id: String,
    pub admin: bool,
}

impl Moderator {
    /// Whether they are the player with this id.
    pub fn is(&self, player: &str) -> bool {
        player == self.id || player == self.former_id
    }
}

impl CaseUpdate {
    /// Refuses a party to the case exactly as if the case did not exist.
    pub fn check_visible(&self, to: &Moderator) -> Result<(), Refusal> {
        if self.case.has_party(to) { Err(Reason::CaseNotFound.into()) } else { Ok(()) }
    }

    /// Gives the case to a moderator for one lease. Claiming one's own again changes nothing.
    pub fn claim(&mut self, by: &Moderator) -> Result<(), Refusal> {
        self.check_undecided(by)?;
        if self.case.holder() == Some(&by.id) {
            return Ok(());
        }
        // Late in the day an admin may do what nobody else has: overrule a holder who sits on the
        // case, or hear an appeal against themselves in a club with no other moderator.
        let last_resort = by.admin && self.case.round().urgency() >= Urgency::Escalated;
        let own = self.case.appeal.as_ref().is_some_and(|appeal| appeal.moderator == by.id);
        if own && (!last_resort || self.case.claim.is_some()) {
            return Err(Reason::OwnDecision.into());
        }
        if self.case.is_for_admin() && !by.admin {
            return Err(Reason::CaseForAdmin.into());
        }
        if self.case.claim.is_some() && !last_resort {
            return Err(Reason::CaseClaimed.into());
        }
        self.lease(by, Kind::Claimed);
        Ok(())
    }

    /// As [`Self::claim`], for a case from the queue, which is never taken from anyone.
    pub fn claim_free(&mut self, by: &Moderator) -> Result<(), Refusal> {
        if self.case.claim.is_some() || self.case.state() != CaseState::Open {
            return Err(Reason::CaseClaimed.into());
        }
        // To hear an appeal against oneself takes a deliberate claim.
        if self.case.appeal.as_ref().is_some_and(|appeal| appeal.moderator == by.id) {
            return Err(Reason::OwnDecision.into());
        }
        self.claim(by)
    }

    /// Gives the holder's claim a whole lease from now.
    pub fn renew(&mut self, by: &Moderator) -> Result<(), Refusal> {
        self.check_holder(by)?;
        self.lease(by, Kind::ClaimRenewed);
        Ok(())
    }

    /// Ends the caller's claim, if they have one.
    pub fn release(&mut self, by: &Moderator, note: &str) -> Result<(), Refusal> {
        self.check_visible(by)?;
        if self.case.claim.take_if(|claim| claim.moderator == by.id).is_some() {
            self.record_by(Kind::Released, &by.id, "", note);
        }
        Ok(())
    }

    /// Ends the holder's claim, and leaves the case for admins.
    pub fn hand_to_admin(&mut self, by: &Moderator, note: &str) -> Result<(), Refusal> {
        if self.case.for_admin {
            return self.release(by, note);
        }
        self.check_holder(by)?;
        self.case.claim = None;
        self.case.for_admin = true;
        self.record_by(Kind::HandedToAdmin, &by.id, "", note);
        self.post(Kind::HandedToAdmin);
        Ok(())
    }

    /// Records that an admin is told the reporter, after which their words are masked too.
    pub fn unmask(&mut self, by: &Moderator, note: &str) -> Result<(), Refusal> {
        self.check_reported(by)?;
        let knowing = &mut self.complaint_mut().unmasked_by;
        if !knowing.contains(&by.id) {
            knowing.push(by.id.clone());
        }
        self.record_by(Kind::Unmasked, &by.id, "", note);
        Ok(())
    }

    /// Records that a moderator has asked to see the game.
    pub fn reveal_game(&mut self, by: &Moderator, note: &str) -> Result<(), Refusal> {
        self.check_reported(by)?;
        self.record_by(Kind::GameRevealed, &by.id, "", note);
        Ok(())
    }

    /// Refuses anyone but the holder of an undecided case.
    pub(super) fn check_holder(&self, by: &Moderator) -> Result<(), Refusal> {
        self.check_undecided(by)?;
        if self.case.holder() == Some(&by.id) { Ok(()) } else { Err(Reason::ClaimRequired.into()) }
    }

    fn check_reported(&self, by: &Moderator) -> Result<(), Refusal> {
        self.check_visible(by)?;
        if !self.case.has_reporter() {
            return Err(field::invalid("case_id", "has no reporter and no game"));
        }
        Ok(())
    }

    fn check_undecided(&self, by: &Moderator) -> Result<(), Refusal> {
        self.check_visible(by)?;
        match self.case.state() {
            CaseState::Resolved => Err(Reason::CaseResolved.into()),
            _ => Ok(()),
        }
    }

    fn lease(&mut self, by: &Moderator, kind: Kind) {
        let end_ms = self.now + self.policy.claim_lease_ms;
        self.case.claim = Some(Claim { moderator: by.id.clone(), end_ms });
        self.record_by(kind, &by.id, "", "");
    }
}
