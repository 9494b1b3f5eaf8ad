//! Decides a move: whose it is, whether it is in time and legal, and whether it stops play.

use hoshi_go::{Color, Move, PointSet};

use super::{Decision, Step};
use crate::clock::Millis;
use crate::game::domain::count::Proven;
use crate::game::domain::{
    Action, Command, Event, Forfeit, Game, Loss, Outcome, Play, Refused, Stop,
};

impl Decision<'_> {
    /// Ends the game if this is the next move, and comes after the deadline by more than its lag.
    pub(super) fn flag_late_move(&mut self, command: &Command) -> Step {
        let Command::Player(color, Action::Play(play)) = command else { return Ok(()) };
        let Some(timing) = self.game.timing() else { return Ok(()) };
        let spent = timing.spent(self.at);
        if self.game.check_turn(*color, play).is_ok()
            && timing.is_late(spent - self.game.refund(*color, play, spent))
        {
            return self.forfeit(Forfeit { loser: *color, loss: Loss::Time });
        }
        Ok(())
    }

    pub(super) fn play(&mut self, color: Color, play: &Play) -> Step {
        let game = &*self.game;
        if game.has_recorded(color, play) {
            return Ok(());
        }
        let Some(timing) = game.timing() else {
            let flagged = Forfeit { loser: color, loss: Loss::Time };
            let late = game.outcome().is_some_and(|outcome| outcome.came_of(flagged));
            return Err(if late { Refused::OutOfTime } else { self.out_of_phase() });
        };
        game.check_turn(color, play)?;
        game.position.check(play.played).map_err(Refused::Illegal)?;
        if play.played == Move::Pass && game.is_final_play_out() && !play.confirm {
            let standing = game.left_standing(color)?;
            if !standing.is_empty() {
                return Err(Refused::DeadStonesStanding(standing));
            }
        }

        let (seat, policy) = (&game.seats[color], &game.terms.policy);
        let spent = timing.spent(self.at);
        let refund = game.refund(color, play, spent);
        let clock = game.terms.control.after_move(seat.clock, spent - refund);
        let lag_quota = policy.lag_cap.min(seat.lag_quota - refund + policy.lag_gain);
        self.events.push(self.game.to_mut().apply_move(play.played, clock, lag_quota, self.at)?);
        self.end_play_if_due()?;
        if let Some(played) = play.answer {
            let (number, position_id) = (play.number + 1, Some(self.game.position_id));
            let answer =
                Play { number, played, position_id, answer: None, confirm: false, ..*play };
            // One that cannot be played after all is left to its player.
            let answered = self.clone().attempt(|it| it.play(color.opponent(), &answer));
            *self = Self { refused: None, ..answered };
        }
        Ok(())
    }

    fn end_play_if_due(&mut self) -> Step {
        let proven_dead = |game: &Game| Proven::on(&game.position).dead;
        match self.game.stop() {
            Some(Stop::Cycle) => self.emit(Event::Finished(Outcome::NoResult)),
            Some(Stop::AsItStands) => self.finish_by_count(PointSet::EMPTY),
            Some(Stop::PlayedOut) => self.finish_by_count(proven_dead(&self.game)),
            Some(Stop::Capped) => self.emit(Event::JudgingBegan { forfeit: None }),
            Some(Stop::Counting) => {
                self.emit(Event::ScoringBegan { dead: proven_dead(&self.game) })
            }
            None => Ok(()),
        }
    }
}

impl Game {
    /// Whether this very move is already in the game, so that the command is a repeat.
    fn has_recorded(&self, color: Color, play: &Play) -> bool {
        let index = play.number.wrapping_sub(1);
        let answered = self.notes.get(index).map(|note| note.answered);
        self.position.moves().get(index) == Some(&(color, play.played))
            && play.position_id.is_none_or(|named| Some(named) == answered)
    }

    fn check_turn(&self, color: Color, play: &Play) -> Step {
        let expected = self.move_count() + 1;
        if color != self.position.to_move() {
            Err(Refused::NotYourTurn)
        } else if play.number != expected {
            Err(Refused::WrongMoveNumber { expected })
        } else if play.position_id.is_some_and(|named| named != self.position_id) {
            Err(Refused::StalePosition)
        } else if play.position_id.is_none() && self.undone.contains(&(play.number, play.played)) {
            Err(Refused::UndoneMove { position_id: self.position_id })
        } else {
            Ok(())
        }
    }

    fn refund(&self, color: Color, play: &Play, spent: Millis) -> Millis {
        play.lag.min(self.seats[color].lag_quota).min(spent)
    }
}
