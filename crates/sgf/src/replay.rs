//! Plays a record's main line under given rules.

use hoshi_go::{Board, ByColor, Color, Illegal, Move, Position, Rules, SetupError};

use crate::{Record, Step};

/// A record played to its end, or to just before its first illegal move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// Where play stopped. Its history and captures begin at the last set-up.
    pub position: Position,
    /// The stones that each colour took in the whole replay.
    pub captures: ByColor<u32>,
    /// The move that stopped it.
    pub illegal: Option<IllegalMove>,
}

/// A move of a record that the rules refuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IllegalMove {
    /// Which move of the main line it is, from 1, passes included.
    pub number: usize,
    /// Who made it.
    pub color: Color,
    /// The move.
    pub played: Move,
    /// Why it is refused.
    pub reason: Illegal,
}

/// Set-up leaves a board that no game can be played on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in the set-up before move {}, {cause}", .moves + 1)]
#[non_exhaustive]
pub struct ReplayError {
    /// How many moves come before the set-up.
    pub moves: usize,
    /// What is wrong with the board.
    pub cause: SetupError,
}

impl Record {
    /// Plays the main line. One colour may move twice, and play may go on after two passes.
    ///
    /// Set-up is applied where it stands, and one that changes the board starts a new history.
    pub fn replay(&self, rules: Rules) -> Result<Replay, ReplayError> {
        let mut moves = 0;
        let start = |board, to_move, moves| {
            Position::new(board, to_move, rules).map_err(|cause| ReplayError { moves, cause })
        };
        let mut position = start(Board::new(self.size), Color::Black, moves)?;
        let mut captures = ByColor::<u32>::default();
        let mut board = *position.board();
        let mut to_move = None;

        for step in &self.steps {
            let turn = match step {
                Step::Setup(setup) => {
                    setup.apply(&mut board);
                    to_move = setup.to_move.or(to_move);
                    continue;
                }
                Step::Turn(turn) => turn,
            };
            if moves == 0 || board != *position.board() {
                position = start(board, turn.color, moves)?;
            }
            moves += 1;
            let before = position.captures();
            if let Err(reason) = position.play_as(turn.color, turn.played) {
                let illegal =
                    IllegalMove { number: moves, color: turn.color, played: turn.played, reason };
                return Ok(Replay { position, captures, illegal: Some(illegal) });
            }
            for color in Color::BOTH {
                captures[color] += position.captures()[color] - before[color];
            }
            board = *position.board();
            to_move = None;
        }

        let after_handicap = moves == 0 && self.handicap > 0 && !board.occupied().is_empty();
        let to_move =
            to_move.unwrap_or(if after_handicap { Color::White } else { position.to_move() });
        if board != *position.board() || to_move != position.to_move() {
            position = start(board, to_move, moves)?;
        }
        Ok(Replay { position, captures, illegal: None })
    }
}
