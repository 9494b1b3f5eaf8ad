//! How promising a move looks before it is tried, so that the search reads forcing lines first.

use super::grid::{At, Cell, Grid};
use super::restraint::is_sensible;

/// The prior of the move that a playout would make in answer to the last.
pub(super) const ANSWER: f32 = 0.6;
/// The prior of a pass.
pub(super) const PASS: f32 = -0.1;

/// From -0.35 to 0.3: what a legal move adds to an even chance.
pub(super) fn of(grid: &Grid, color: Cell, at: At) -> f32 {
    let weakest = |color| {
        let stones = grid.around(at).into_iter().filter(|&near| grid.cell(near) == color);
        stones.map(|stone| grid.liberty_count(stone)).min().unwrap_or(usize::MAX)
    };
    let urgency = match (weakest(color), weakest(color.opponent())) {
        // It escapes from atari, captures, or gives atari.
        (..=1, _) | (_, ..=2) => 0.3,
        // It prevents an atari, or prepares one.
        (2, _) | (_, 3) => 0.2,
        _ => -0.2,
    };
    if is_sensible(grid, color, at) { urgency } else { urgency - 0.15 }
}
