//! The ways in which a move can bring play to a stop.

use hoshi_go::{Counting, Move, Repetition};

use super::Game;

/// What follows a move that stops play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// A long cycle leaves the game with no result.
    Cycle,
    /// The rules count the board as it stands.
    AsItStands,
    /// Two passes end the final play-out.
    PlayedOut,
    /// The move cap leaves the count to the server.
    Capped,
    /// Two passes begin a counting.
    Counting,
}

impl Game {
    /// How the move that has just been applied stops play, if it does.
    pub fn stop(&self) -> Option<Stop> {
        let rules = self.position.rules();
        let both_passed = matches!(self.recent_moves(), [.., (_, Move::Pass), (_, Move::Pass)]);
        let capped = self.move_count() >= self.terms.move_cap();

        if rules.repetition == Repetition::SimpleKo && self.position.is_endless_cycle() {
            Some(Stop::Cycle)
        } else if rules.counting == Counting::AreaAsItStands && (both_passed || capped) {
            Some(Stop::AsItStands)
        } else if both_passed && self.is_final_play_out() {
            Some(Stop::PlayedOut)
        } else if capped {
            Some(Stop::Capped)
        } else {
            both_passed.then_some(Stop::Counting)
        }
    }
}
