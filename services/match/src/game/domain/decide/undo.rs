//! Decides requests for an undo, and their answers.

use hoshi_go::Color;

use super::{Decision, Step, within};
use crate::game::domain::{Event, Phase, Refused, UndoRequest};

impl Decision<'_> {
    pub(super) fn request_undo(&mut self, by: Color, move_count: usize) -> Step {
        let game = &*self.game;
        if !matches!(game.phase, Phase::Playing(_)) {
            return Err(self.out_of_phase());
        }
        if game.terms.rated {
            return Err(Refused::UndoInRatedGame);
        }
        let earliest = game.move_count() - game.recent_moves().len();
        if !(earliest..game.move_count()).contains(&move_count) {
            return Err(Refused::UndoOutOfRange);
        }
        let request = UndoRequest { by, move_count };
        if game.undo_request == Some(request) {
            return Ok(());
        }
        within(game.seats[by].undo_requests, game.terms.policy.max_undo_requests, "undo requests")?;
        self.emit(Event::UndoRequested(request))
    }

    pub(super) fn answer_undo(&mut self, color: Color, move_count: usize, grant: bool) -> Step {
        if !matches!(self.game.phase, Phase::Playing(_)) {
            return Err(self.out_of_phase());
        }
        if self.game.undo_request != Some(UndoRequest { by: color.opponent(), move_count }) {
            return Err(Refused::NoUndoRequest);
        }
        if !grant {
            return self.emit(Event::UndoDeclined);
        }
        self.emit(Event::Undone { move_count })
    }
}
