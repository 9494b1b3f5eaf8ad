//! Boards and moves in the terms that players use.

use hoshi_go::{Board, Color, Move, Point, PointSet, Size};
use hoshi_rules::column_letter;
use hoshi_sgf::{IllegalMove, point_text};

/// The board with its coordinates. Dead stones are in lower case.
pub fn board(board: &Board, dead: &PointSet) -> Vec<String> {
    let size = board.size();
    let stars = size.star_points();
    let symbol = |point| match (board.get(point), dead.contains(point)) {
        (Some(Color::Black), false) => 'X',
        (Some(Color::Black), true) => 'x',
        (Some(Color::White), false) => 'O',
        (Some(Color::White), true) => 'o',
        (None, _) if stars.contains(point) => '+',
        (None, _) => '.',
    };
    grid(size, symbol)
}

/// One symbol for each point, with the coordinates.
pub fn grid(size: Size, symbol: impl Fn(Point) -> char) -> Vec<String> {
    let spaced = |cell: &dyn Fn(u8) -> char| -> String {
        (0..size.width()).flat_map(|x| [' ', cell(x)]).collect()
    };
    let row = |y| format!("{:4}{}", size.height() - y, spaced(&|x| symbol(Point::new(x, y))));
    let letters = format!("    {}", spaced(&column_letter));
    [letters].into_iter().chain((0..size.height()).map(row)).collect()
}

/// Such as `move 3, Black C7 (B[cc]), is illegal: the point holds a stone`.
pub fn fault(illegal: &IllegalMove, size: Size) -> String {
    let IllegalMove { number, color, reason, .. } = illegal;
    let (name, written) = match illegal.played {
        Move::Play(point) if size.contains(point) => {
            (format!(" {}{}", column_letter(point.x), size.height() - point.y), point_text(point))
        }
        Move::Play(point) => (String::new(), point_text(point)),
        Move::Pass => Default::default(),
    };
    format!("move {number}, {color}{name} ({}[{written}]), is illegal: {reason}", color.initial())
}
