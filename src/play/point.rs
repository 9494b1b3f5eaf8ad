//! A point as the player types it.

use super::reply::Problem;
use crate::client::{Game, tr, vertex};

/// Reads a point of this game's board.
pub fn point(word: &str, game: &Game) -> Result<hoshi_go::Point, Problem> {
    let off = || {
        Problem(tr!(
            "{} is not on this board.",
            "Пункта {} на этой доске нет.",
            word.to_uppercase()
        ))
    };
    vertex::point(word, game.board.size()).ok_or_else(off)
}
