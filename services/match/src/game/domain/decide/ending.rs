//! Deadlines, and the ways in which a game ends.

use hoshi_go::{Color, PointSet, Score};

use super::{Decision, Step};
use crate::game::domain::protection::Protection;
use crate::game::domain::{Event, Forfeit, Loss, Outcome, Phase, Refused};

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

    /// Ends the game against a player, unless that would rob a winner who has left.
    pub(super) fn forfeit(&mut self, forfeit: Forfeit) -> Step {
        let game = &*self.game;
        if !Color::BOTH.into_iter().all(|color| game.has_moved(color)) {
            return self.emit(Event::Finished(Outcome::Abort(forfeit)));
        }
        let protection = match forfeit.loss {
            Loss::Resignation => Protection::None,
            Loss::Time | Loss::Abandonment => game.protection(forfeit.loser)?,
        };
        match protection {
            Protection::None => self.emit(Event::Finished(Outcome::Forfeit(forfeit))),
            Protection::Won { score, board_changed: false } => self.finish_with(*score),
            _ if matches!(game.phase, Phase::Judging(_)) => Ok(()),
            _ => self.emit(Event::JudgingBegan { forfeit: Some(forfeit) }),
        }
    }

    pub(super) fn finish_by_count(&mut self, dead: PointSet) -> Step {
        self.finish_with(self.game.score(dead)?)
    }

    pub(super) fn finish_with(&mut self, score: Score) -> Step {
        self.emit(Event::Finished(Outcome::Count(Box::new(score))))
    }
}
