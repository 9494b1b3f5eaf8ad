//! Asks the judge of dead stones about the groups that playouts disagree on.
//!
//! Late in a game such a group is mostly settled, and only too hard for playouts. Counting it as
//! half alive would put the estimate out by half its worth.

use hoshi_go::{Board, PointSet, Position};

use super::map::{Map, sign};
use super::sample;
use crate::dead;

/// The playouts disagree on a point whose share is below this.
const CONTESTED: f32 = 0.5;
/// The fewest contested stones that are worth reading.
const LEAST_STONES: usize = 4;
/// While one point in so many is contested, the fights are real and reading would not settle them.
const POINTS_PER_CONTESTED: usize = 4;
/// The confidence from which a verdict replaces the playouts.
const TRUSTED: f32 = 0.85;

/// Whether the board is mostly settled, but for some stones.
pub(super) fn need_reading(board: &Board, shares: &Map) -> bool {
    let points = board.size().points();
    let contested: PointSet =
        points.iter().filter(|&at| shares.get(at).abs() < CONTESTED).collect();
    (contested & board.occupied()).len() >= LEAST_STONES
        && contested.len() * POINTS_PER_CONTESTED < points.len()
}

/// The shares once the trusted verdicts are carried out. `None` if cancelled.
pub(super) fn settle(
    position: &Position,
    mut shares: Map,
    cancelled: &dyn Fn() -> bool,
) -> Option<Map> {
    let mut verdicts = dead::verdicts(position, cancelled)?;
    verdicts.retain(|chain| chain.confidence >= TRUSTED);
    let dead = verdicts.iter().filter(|chain| chain.dead);
    let dead = dead.fold(PointSet::EMPTY, |all, chain| all | chain.stones);
    // Lifting stones leaves no chain without a liberty, so the position is never refused.
    let cleared = position.board().without(&dead);
    if let Ok(cleared) = Position::new(cleared, position.to_move(), position.rules()) {
        shares = sample::take(&cleared, cancelled)?;
    }
    for chain in verdicts {
        let owner = if chain.dead { chain.color.opponent() } else { chain.color };
        shares.set(&chain.stones, sign(owner));
    }
    Some(shares)
}
