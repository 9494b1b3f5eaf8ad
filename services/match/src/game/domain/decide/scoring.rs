//! Decides the players' part in a counting: marks, acceptances, Play on and the deadline.

use hoshi_go::{Color, PointSet};

use super::{Decision, Step, within};
use crate::game::domain::count::Proven;
use crate::game::domain::{Event, Outcome, Phase, Refused};

impl Decision<'_> {
    pub(super) fn mark(
        &mut self,
        by: Color,
        dead: PointSet,
        alive: PointSet,
        revision: Option<u32>,
    ) -> Step {
        let scoring = self.game.scoring().ok_or_else(|| self.out_of_phase())?;
        if revision.is_some_and(|seen| seen != self.game.revision) {
            return Err(Refused::StaleRevision { expected: self.game.revision });
        }
        let board = self.game.position.board();
        if let Some(point) = ((dead | alive) - board.occupied()).iter().next() {
            return Err(Refused::NoStone(point));
        }
        if let Some(point) = (dead & Proven::on(&self.game.position).alive).iter().next() {
            return Err(Refused::UnconditionallyAlive(point));
        }
        let dead = board.chains_at(&dead);
        if let Some(point) = (dead & alive).iter().next() {
            return Err(Refused::MarkedBothWays(point));
        }
        let marks = (scoring.dead | dead) - board.chains_at(&alive);
        if marks == scoring.dead {
            return Ok(());
        }
        within(scoring.edits[by], self.game.terms.policy.max_edits, "changes of marks")?;
        self.emit(Event::Marked { by, dead: marks })
    }

    pub(super) fn accept(&mut self, by: Color, revision: u32) -> Step {
        let current = revision == self.game.revision;
        let scoring = match &self.game.phase {
            Phase::Scoring(scoring) => scoring,
            // The repeat of an acceptance that ended the game.
            Phase::Finished(Outcome::Count(_)) if current && !self.was_resumed(revision) => {
                return Ok(());
            }
            _ => return Err(self.out_of_phase()),
        };
        if !current {
            return Err(Refused::StaleRevision { expected: self.game.revision });
        }
        if scoring.accepted[by] {
            return Ok(());
        }
        let (agreed, dead) = (scoring.accepted[by.opponent()], scoring.dead);
        self.emit(Event::Accepted { by })?;
        if agreed { self.finish_by_count(dead) } else { Ok(()) }
    }

    pub(super) fn play_on(&mut self, by: Color, revision: u32) -> Step {
        let expected = self.game.revision;
        match &self.game.phase {
            Phase::Scoring(scoring) if (scoring.first_revision..=expected).contains(&revision) => {
                self.emit(Event::Resumed { by: Some(by) })
            }
            Phase::Scoring(_) => Err(Refused::StaleRevision { expected }),
            Phase::Playing(_) if self.was_resumed(revision) => Ok(()),
            _ => Err(self.out_of_phase()),
        }
    }

    /// The counting deadline has passed. Silence accepts the server's marks, and nobody else's.
    pub(super) fn close_scoring(&mut self) -> Step {
        let scoring = self.game.scoring().ok_or(Refused::Inconsistent)?;
        let as_proposed =
            scoring.proposal.as_ref().is_some_and(|proposal| proposal.dead == scoring.dead);
        let content = |color| scoring.edits[color] == 0 || scoring.accepted[color];
        if as_proposed && Color::BOTH.into_iter().all(content) {
            self.finish_by_count(scoring.dead)
        } else {
            self.emit(Event::Resumed { by: None })
        }
    }

    fn was_resumed(&self, revision: u32) -> bool {
        self.game
            .resumption
            .as_ref()
            .is_some_and(|resumption| resumption.revisions.contains(&revision))
    }
}
