//! Conditional moves: the answers that a waiting player has left.
//!
//! They are secret, so they are not in the log. They name the position in which they were left, and
//! what is left of them follows from the moves since. So nothing ever has to clear them.

use hoshi_go::{Color, Move, Position};

use super::{Game, Phase, Refused};

/// One player's conditional moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lines {
    pub by: Color,
    /// The moves that the game had when they were left.
    pub move_count: usize,
    pub position_id: u32,
    /// Each is an opponent's move, its answer, and so on.
    pub lines: Vec<Vec<Move>>,
}

impl Lines {
    /// Checks lines that start with the opponent's move `number`.
    pub fn new(
        game: &Game,
        by: Color,
        number: usize,
        lines: Vec<Vec<Move>>,
    ) -> Result<Self, Refused> {
        let (move_count, position_id) = (game.move_count(), game.position_id);
        match game.phase {
            Phase::Finished(_) => return Err(Refused::GameOver),
            _ if game.terms.is_live() => return Err(Refused::NotCorrespondence),
            _ if game.timing().is_none() => return Err(Refused::WrongPhase),
            _ if number != move_count + 1 => {
                return Err(Refused::WrongMoveNumber { expected: move_count + 1 });
            }
            _ if game.position.to_move() == by => return Err(Refused::NotWaiting),
            _ => {}
        }
        for (index, line) in lines.iter().enumerate() {
            let bad = |why| Refused::BadLine { index, why };
            if line.is_empty() || line.len() % 2 == 1 {
                return Err(bad("needs an answer to each of the opponent's moves"));
            }
            let parting = |other: &Vec<Move>| line.iter().zip(other).position(|(a, b)| a != b);
            if lines[..index].iter().filter_map(parting).any(|place| place % 2 == 1) {
                return Err(bad("gives another answer than an earlier line to the same moves"));
            }
            let mut position = Position::clone(&game.position);
            for (place, &played) in line.iter().enumerate() {
                if (position.to_move() == by) != (place % 2 == 1) {
                    return Err(bad("cannot begin until the last handicap stone"));
                }
                position.play(played).map_err(|illegal| Refused::IllegalInLine {
                    index,
                    place,
                    illegal,
                })?;
            }
        }
        Ok(Self { by, move_count, position_id, lines })
    }

    /// The rest of each line that the game has followed so far.
    pub fn remaining<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = &'a [Move]> {
        // An undo or a resumption breaks the chain from each position to the next.
        let mut since = game.notes.iter().skip(self.move_count);
        let reached =
            since.try_fold(self.position_id, |id, it| (it.answered == id).then_some(it.sequence));
        let holds = reached == Some(game.position_id)
            && game.timing().is_some_and(|it| it.color != self.by);
        let played = game.position.moves().get(self.move_count..).unwrap_or_default();
        self.lines.iter().filter(move |_| holds).filter_map(move |line| {
            let (past, rest) = line.split_at_checked(played.len())?;
            (past.iter().eq(played.iter().map(|(_, it)| it)) && !rest.is_empty()).then_some(rest)
        })
    }

    /// The answer to the opponent's next move, if there is one.
    pub fn answer(&self, game: &Game, played: Move) -> Option<Move> {
        self.remaining(game).find(|rest| rest[0] == played)?.get(1).copied()
    }
}
