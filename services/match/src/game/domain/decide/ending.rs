//! Deadlines, and the ways in which a game ends.

use hoshi_go::{Color, Move, PointSet};

use super::{Decision, Step};
use crate::game::domain::{Event, Forfeit, Loss, Outcome, Phase, Proposal, Refused};

impl Decision<'_> {
    pub(super) fn expire(&mut self) -> Step {
        if self.game.next_deadline().is_none_or(|deadline| self.at < deadline) {
            return Ok(());
        }
        let Some(timing) = self.game.timing() else { return self.close_scoring() };
        match timing.enforced() {
            (due, loss) if due <= self.at => self.forfeit(Forfeit { loser: timing.color, loss }),
            _ => self.emit(Event::Reminded),
        }
    }

    pub(super) fn resign(&mut self, loser: Color) -> Step {
        let resignation = Forfeit { loser, loss: Loss::Resignation };
        match self.game.outcome() {
            Some(outcome) if outcome.came_of(resignation) => Ok(()),
            Some(_) => Err(Refused::GameOver),
            None => self.forfeit(resignation),
        }
    }

    /// Ends the game against a player, unless Play on would be robbing a winner who has left.
    pub(super) fn forfeit(&mut self, forfeit: Forfeit) -> Step {
        let game = &*self.game;
        if !Color::BOTH.into_iter().all(|color| game.has_moved(color)) {
            return self.emit(Event::Finished(Outcome::Abort(forfeit)));
        }
        let Some(resumption) = game.resumption.as_ref().filter(|resumption| {
            forfeit.loss != Loss::Resignation && !resumption.has_moved[forfeit.loser]
        }) else {
            return self.emit(Event::Finished(Outcome::Forfeit(forfeit)));
        };
        let board_changed = game.recent_moves().iter().any(|&(_, played)| played != Move::Pass);
        match &resumption.proposal {
            Some(proposal) if proposal.sure_winner != Some(forfeit.loser) => {
                self.emit(Event::Finished(Outcome::Forfeit(forfeit)))
            }
            Some(_) if !board_changed => self.finish_as_proposed(),
            _ if matches!(game.phase, Phase::Judging(_)) => Ok(()),
            _ => self.emit(Event::JudgingBegan { forfeit: Some(forfeit) }),
        }
    }

    /// Takes the proposal for the board that was counted, or if that is known, for the board as
    /// it now stands.
    pub(super) fn judge_forfeit(&mut self, forfeit: Forfeit, proposal: Box<Proposal>) -> Step {
        if self.game.resumption.as_ref().is_some_and(|resumption| resumption.proposal.is_none()) {
            self.emit(Event::Proposed { proposal, adopted: false })?;
            self.forfeit(forfeit)
        } else if proposal.sure_winner == Some(forfeit.loser.opponent()) {
            self.emit(Event::Finished(Outcome::Forfeit(forfeit)))
        } else {
            self.finish_as_proposed()
        }
    }

    pub(super) fn finish_by_count(&mut self, dead: PointSet) -> Step {
        let score = self.game.score(dead)?;
        self.emit(Event::Finished(Outcome::Count(Box::new(score))))
    }

    fn finish_as_proposed(&mut self) -> Step {
        let score = self.game.score_before_resumption()?;
        self.emit(Event::Finished(Outcome::Count(Box::new(score))))
    }
}
