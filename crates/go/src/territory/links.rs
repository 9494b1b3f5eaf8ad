//! Gaps in a wall that the opponent cannot push through, so that a game need not be played until
//! every wall is solid.

use crate::{Board, Color, Point, PointSet};

/// Steps from a gap, as (ahead, aside).
type Steps = &'static [(i8, i8)];

struct Shape {
    /// Whether the edge of the board is right behind the gap.
    on_edge: bool,
    stones: Steps,
    /// Points on which the opponent has no foothold.
    clear: Steps,
}

const SHAPES: [Shape; 6] = [
    // A one-point jump with a shoulder, as in a bamboo joint.
    Shape { on_edge: false, stones: &[(1, 0), (-1, 0), (1, 1)], clear: &[(0, 1), (-1, 1)] },
    // A one-point jump that nobody peeps at.
    Shape {
        on_edge: false,
        stones: &[(1, 0), (-1, 0)],
        clear: &[(0, 1), (0, -1), (1, 1), (-1, 1)],
    },
    // Two knight's moves from one stone.
    Shape {
        on_edge: false,
        stones: &[(1, 0), (-1, 1), (-1, -1)],
        clear: &[(-1, 0), (0, 1), (0, -1), (1, 1), (1, -1)],
    },
    // A one-point jump along the edge.
    Shape { on_edge: true, stones: &[(0, 1), (0, -1)], clear: &[(1, 0)] },
    // Under two stones on the second line.
    Shape { on_edge: true, stones: &[(1, 0), (1, 1)], clear: &[(0, 1)] },
    // Under one, with room on both sides.
    Shape { on_edge: true, stones: &[(1, 0)], clear: &[(0, 1), (0, -1), (1, 1)] },
];

/// The empty points that `color` holds as well as if it had a stone there.
pub(super) fn of(board: &Board, living: &Board, color: Color) -> PointSet {
    let own = living.stones(color);
    let clear = board.empty() | own | (board.stones(color.opponent()) & living.empty());
    (board.empty() & own.adjacent()).filter(|gap| {
        orientations().any(|turn| {
            let at = |&step: &(i8, i8)| walk(gap, turn(step));
            let on_edge = !board.size().contains(at(&(-1, 0)));
            SHAPES.iter().any(|shape| {
                shape.on_edge == on_edge
                    && shape.stones.iter().all(|step| own.contains(at(step)))
                    && shape.clear.iter().all(|step| clear.contains(at(step)))
            })
        })
    })
}

/// The eight ways to turn and mirror a step.
fn orientations() -> impl Iterator<Item = impl Fn((i8, i8)) -> (i8, i8)> {
    (0..8).map(|way| {
        move |(ahead, aside): (i8, i8)| {
            let ahead = if way & 1 == 0 { ahead } else { -ahead };
            let aside = if way & 2 == 0 { aside } else { -aside };
            if way & 4 == 0 { (ahead, aside) } else { (aside, ahead) }
        }
    })
}

/// A step over the top or left edge wraps to a point that is on no board.
fn walk(from: Point, (x, y): (i8, i8)) -> Point {
    Point::new(from.x.wrapping_add_signed(x), from.y.wrapping_add_signed(y))
}
