//! Shares out the neutral points that the players left unfilled.

use crate::{Board, Color, Point, PointSet};

/// What one colour holds once it has played on every neutral point that it can get to.
pub(super) struct Claim {
    /// Its stones, old and new.
    pub(super) walls: PointSet,
    /// The empty points that it can get to and the opponent cannot, where its eyes may be.
    pub(super) room: PointSet,
}

impl Claim {
    /// `board` holds living stones only.
    pub(super) fn of(board: &Board, color: Color) -> Self {
        let own = Advance::of(board, color);
        let contested = Advance::of(board, color.opponent()).entered;
        Self {
            walls: board.stones(color) | (own.linking & contested),
            room: own.entered - contested,
        }
    }

    /// The walls and the room. Each connected part is a group.
    pub(super) fn points(&self) -> PointSet {
        self.walls | self.room
    }
}

/// How far one colour gets over the empty points if the opponent only ever blocks.
struct Advance {
    entered: PointSet,
    /// The entered points that join the stones on either side of them.
    linking: PointSet,
}

impl Advance {
    fn of(board: &Board, color: Color) -> Self {
        let empty = board.empty();
        let stones = board.stones(color);
        let gaps = gaps(board, color.opponent());
        // A stone pushed into a gap has one way on, and the opponent blocks that.
        let open = stones.spread(&(stones | (empty - gaps)));
        let entered = open.adjacent() & empty;
        // A way through a gap that needs two more stones is cut, and so is one through two gaps in
        // a row, as in a bamboo joint.
        let cut = (gaps - stones.adjacent()) | (gaps & gaps.adjacent());
        Self { entered, linking: entered - cut }
    }
}

/// The empty points that have a stone of `color`, or the edge, on two opposite sides.
fn gaps(board: &Board, color: Color) -> PointSet {
    let passable = board.size().points() - board.stones(color);
    let shut = |x, y| !passable.contains(Point::new(x, y));
    board.liberties(&board.stones(color)).filter(|Point { x, y }| {
        (shut(x.wrapping_sub(1), y) && shut(x + 1, y))
            || (shut(x, y.wrapping_sub(1)) && shut(x, y + 1))
    })
}
