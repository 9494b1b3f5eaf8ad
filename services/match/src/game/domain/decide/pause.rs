//! Decides the players' own pauses, and their vacations.

use hoshi_go::Color;

use super::{Decision, Step, within};
use crate::clock::Moment;
use crate::game::domain::{Event, Refused};

impl Decision<'_> {
    pub(super) fn request_pause(&mut self, by: Color) -> Step {
        let game = &*self.game;
        match game.pause_request {
            _ if !game.is_timed() => Err(self.out_of_phase()),
            Some(asker) if asker != by => self.answer_pause(by, true),
            None if game.pause_end <= self.at => {
                let limit = game.terms.policy.max_pause_requests;
                within(game.seats[by].pause_requests, limit, "pause requests")?;
                self.emit(Event::PauseRequested { by })
            }
            _ => Ok(()),
        }
    }

    pub(super) fn answer_pause(&mut self, by: Color, grant: bool) -> Step {
        if self.game.pause_request != Some(by.opponent()) {
            return Err(Refused::NoPauseRequest);
        }
        let (policy, is_live) = (&self.game.terms.policy, self.game.terms.is_live());
        let until = self.at + if is_live { policy.live_pause } else { policy.correspondence_pause };
        self.emit(if grant { Event::Paused { by, until } } else { Event::PauseDeclined { by } })
    }

    pub(super) fn end_pause(&mut self, by: Color) -> Step {
        let terms = &self.game.terms;
        let until = if terms.is_live() { self.at + terms.policy.pause_notice } else { self.at };
        if self.game.pause_request == Some(by) {
            self.emit(Event::PauseDeclined { by })
        } else if until < self.game.pause_end {
            self.emit(Event::Paused { by, until })
        } else {
            Ok(())
        }
    }

    pub(super) fn set_vacation(&mut self, color: Color, until: Moment) -> Step {
        let (game, until) = (&*self.game, until.max(self.at));
        let is_same = game.seats[color].vacation_end.max(self.at) == until;
        if is_same || game.terms.is_live() || !game.is_timed() {
            return Ok(());
        }
        self.emit(Event::Vacation { color, until })
    }
}
