//! How far the stones radiate over the empty points. In the opening that says more about who will
//! get them than playouts do, and it says so without noise.

use hoshi_go::{Board, Point};

use super::map::Map;

/// Enough for influence to cross a quarter of the largest board.
const STEPS: usize = 40;
/// The part of its neighbours' influence that a point keeps.
const REACH: f32 = 0.97;

/// Spreads the value that `life` gives each stone, from 1 for a safe black one to -1.
pub(super) fn spread(board: &Board, life: &Map) -> Map {
    let (size, stones) = (board.size(), board.occupied());
    let (right, bottom) = (size.width() - 1, size.height() - 1);
    let mut map = Map::from_fn(size, |at| if stones.contains(at) { life.get(at) } else { 0.0 });
    for _ in 0..STEPS {
        map = Map::from_fn(size, |at @ Point { x, y }| {
            if stones.contains(at) {
                return map.get(at);
            }
            // The edge reflects influence, so corners and sides are cheaper than the centre.
            let near = |x: u8, y: u8| map.get(Point::new(x.min(right), y.min(bottom)));
            let across = near(x.saturating_sub(1), y) + near(x + 1, y);
            REACH * (across + near(x, y.saturating_sub(1)) + near(x, y + 1)) / 4.0
        });
    }
    map
}
