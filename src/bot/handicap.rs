//! Chooses where a bot puts its free handicap stones.

use hoshi_go::{Board, Point, PointSet, Settings, Size};

/// Returns a point for the next stone: one that the engine has `wished` for, or else the one with
/// the most room. An engine with no wishes gets as much of the usual layout as the board has.
pub fn next_stone(board: &Board, handicap: u8, wished: PointSet) -> Option<Point> {
    let size = board.size();
    let layout = |stones: u8| Settings::builder().size(size).handicap(stones.into()).build().ok();
    let usual = (2..=handicap).rev().find_map(layout).map(|settings| settings.fixed_stones());
    let planned = if wished.is_empty() { usual.unwrap_or_default() } else { wished };
    let roomiest = || board.empty().iter().max_by_key(|&point| room(point, size, board.occupied()));
    (planned & board.empty()).iter().next().or_else(roomiest)
}

/// Returns the square of the distance to the nearest stone, or to the point's mirror image beyond
/// the edge, which keeps stones off the first lines.
fn room(Point { x, y }: Point, size: Size, stones: PointSet) -> u32 {
    let square = |lines: u8| u32::from(lines).pow(2);
    let line = (x + 1).min(y + 1).min(size.width() - x).min(size.height() - y);
    let distance = |stone: Point| square(stone.x.abs_diff(x)) + square(stone.y.abs_diff(y));
    stones.iter().map(distance).fold(square(2 * line - 1), u32::min)
}

#[cfg(test)]
mod tests {
    use hoshi_go::Color;

    use super::*;

    #[test]
    fn stones_stand_apart_and_off_the_edge_whatever_the_engine_leaves_out() {
        for (lines, wished) in (9..=25).flat_map(|lines| [(lines, None), (lines, Some(2))]) {
            let size = Size::new(lines, lines).unwrap();
            let wished: PointSet = wished.map(|at| Point::new(at, at)).into_iter().collect();
            let mut board = Board::new(size);
            for _ in 0..9 {
                let point = next_stone(&board, 9, wished).unwrap();
                assert!(room(point, size, board.occupied()) >= 4, "{point} on {size}");
                board.set(point, Some(Color::Black));
            }
        }
    }
}
