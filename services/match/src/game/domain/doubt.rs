//! When a proposal's winner is not to be believed.
//!
//! An open board is counted as nearly even, so komi can make a winner of a player who is far behind.
//! They could pass and leave, and be protected. A proposal that is not sure is therefore doubted if
//! its winner is [far behind](is_far_behind) by the estimate, and the board [was open](is_open) at
//! their [last stone](last_stone). The second test spares a winner whose finished board was invaded.

use hoshi_go::{Color, Move, PointSet, Size};

/// More than the estimate's usual error in the middle of a game.
const FAR_BEHIND: f64 = 10.0;

/// Whether an estimate of Black's lead leaves a player little hope.
pub fn is_far_behind(color: Color, black_lead: f64) -> bool {
    FAR_BEHIND < if color == Color::Black { -black_lead } else { black_lead }
}

/// The number of moves up to a player's last stone.
pub fn last_stone(moves: &[(Color, Move)], color: Color) -> usize {
    let is_stone = |&(mover, played): &(Color, Move)| mover == color && played != Move::Pass;
    moves.iter().rposition(is_stone).map_or(0, |index| index + 1)
}

/// Whether more than a tenth of a board is unsettled. On the corpus's endings, a smaller share lets
/// an invasion rob a winner.
pub fn is_open(unsettled: PointSet, size: Size) -> bool {
    unsettled.len() * 10 > size.area()
}
