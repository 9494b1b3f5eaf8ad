//! What the player had seen when they typed. The screen can change under their fingers.

use std::time::{Duration, Instant};

use hoshi_go::PointSet;

use crate::client::Game;

/// How long it takes to notice that the marks have changed.
const REACTION_TIME: Duration = Duration::from_secs(2);

/// Keeps a line from acting on a game, or on marks, that appeared while it was being typed.
#[derive(Default)]
pub struct Typing {
    /// When the line's first key was pressed, and the game that was on the screen.
    line_began: Option<(Instant, Option<Game>)>,
    /// When somebody else last changed the marks, unless the player has been warned since.
    marks_changed: Option<Instant>,
    /// A game's id, and the dead stones that the player has just asked for in it.
    own_marks: Option<(String, PointSet)>,
}

/// What an entered line is about.
pub struct Subject {
    pub game: Option<Game>,
    /// When its typing began, and the game as it was then.
    pub began: Instant,
    pub game_then: Option<Game>,
}

impl Typing {
    pub fn begin_line(&mut self, shown: Option<&Game>) {
        self.line_began = Some((Instant::now(), shown.cloned()));
    }

    /// A line is about the game in which it was begun, even if another has replaced it.
    pub fn end_line(&mut self, shown: Option<&Game>) -> Subject {
        let (began, game_then) =
            self.line_began.take().unwrap_or_else(|| (Instant::now(), shown.cloned()));
        let replaced =
            game_then.as_ref().filter(|then| shown.is_none_or(|now| now.state.id != then.state.id));
        Subject { game: replaced.or(shown).cloned(), began, game_then }
    }

    /// The player has asked to turn these stones' chains from alive to dead, or back.
    pub fn expect_marks(&mut self, game: &Game, stones: &PointSet) {
        let (dead, chains) = (game.marked_dead(), game.board.chains_at(stones));
        self.own_marks = Some((game.state.id.clone(), (dead | chains) - (dead & chains)));
    }

    /// Whether somebody else has changed the marks between these two states of a game.
    pub fn notice_marks(&mut self, before: &Game, after: &Game) -> bool {
        let scorings = before.state.scoring.as_ref().zip(after.state.scoring.as_ref());
        if !scorings.is_some_and(|(old, new)| old.proposal.is_some() && old.dead != new.dead) {
            return false;
        }
        let is_own = self.own_marks.take() == Some((after.state.id.clone(), after.marked_dead()));
        if !is_own {
            self.marks_changed = Some(Instant::now());
        }
        !is_own
    }

    /// Whether a line that began then may answer other marks than those shown now. It says so once.
    pub fn may_have_missed_marks(&mut self, began: Instant) -> bool {
        self.marks_changed.take().is_some_and(|changed| began < changed + REACTION_TIME)
    }
}

#[cfg(test)]
mod tests {
    use hoshi_go::{Board, Size};
    use hoshi_proto::v1;

    use super::*;

    fn game(id: &str) -> Game {
        let board = Some((&Board::new(Size::new(19, 19).unwrap())).into());
        Game::new(v1::Game { id: id.into(), board, ..Default::default() }).unwrap()
    }

    #[test]
    fn a_line_stays_with_the_game_in_which_it_was_begun() {
        let (mut typing, next) = (Typing::default(), game("next"));
        typing.begin_line(Some(&game("finished")));
        assert_eq!(typing.end_line(Some(&next)).game.unwrap().state.id, "finished");
        assert_eq!(typing.end_line(Some(&next)).game.unwrap().state.id, "next");
    }
}
