//! Sanctions without a complaint. Their case has no reporter and no game, and is born upheld.

use hoshi_proto::v1::{ComplaintCategory, SanctionKind, Verdict};
use hoshi_proto::{Refusal, field};

use super::{CaseUpdate, Moderator, Order, Policy};
use crate::stored::{Case, Evidence, Message, Round};

/// What a moderator holds against a player, and the sanctions for it.
#[derive(Clone, Debug)]
pub struct Charge {
    /// The player to be sanctioned.
    pub accused: String,
    /// The ground, which the player is told.
    pub category: ComplaintCategory,
    /// The sanctions, each of a different kind.
    pub orders: Vec<Order>,
    /// The moderator's reason, which the player is not told.
    pub note: String,
}

impl CaseUpdate {
    /// Begins and upholds a case in one step.
    pub fn sanction_directly(
        by: &Moderator,
        charge: &Charge,
        id: String,
        policy: Policy,
        now: i64,
    ) -> Result<Self, Refusal> {
        if by.is(&charge.accused) {
            return Err(field::invalid("player_id", "nobody can sanction themselves"));
        }
        field::required(charge.orders.first(), "sanctions")?;
        let case = Case {
            id,
            accused: charge.accused.clone(),
            category: charge.category.into(),
            round: Some(Round {
                open_ms: now,
                due_ms: now,
                answer_ms: Some(now),
                ..Round::default()
            }),
            messages: vec![Message {
                at_ms: now,
                moderator: by.id.clone(),
                text: charge.note.clone(),
                verdict: Verdict::Upheld.into(),
                ..Message::default()
            }],
            ..Case::default()
        };
        let mut update = Self::open(case, None, policy, now);
        for order in &charge.orders {
            if matches!(order.kind, SanctionKind::Annulment | SanctionKind::AfterwordRemoval) {
                return Err(field::invalid(
                    "sanctions.kind",
                    "is a warning, a mute or a suspension",
                ));
            }
            update.impose(by, order, &Evidence::default(), &charge.note)?;
        }
        Ok(update)
    }
}

impl Case {
    /// Whether a complaint, and so a game, is behind this case.
    pub fn has_reporter(&self) -> bool {
        !self.reporter.is_empty()
    }

    /// Whether a moderator began this case, so that nobody was promised an answer. An appeal in
    /// such a case is promised one like any other.
    pub fn is_direct(&self) -> bool {
        !self.has_reporter() && self.appeal.is_none()
    }
}
