//! Points as SGF writes them.

use hoshi_go::Point;

const LETTERS: &[u8; 52] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Reads a point as SGF writes it: column, then row, with `aa` at the top left.
pub fn parse_point(text: &str) -> Option<Point> {
    let line = |letter: u8| match letter {
        b'a'..=b'z' => Some(letter - b'a'),
        b'A'..=b'Z' => Some(letter - b'A' + 26),
        _ => None,
    };
    match *text.as_bytes() {
        [x, y] => Some(Point::new(line(x)?, line(y)?)),
        _ => None,
    }
}

/// Writes a point as SGF does. A line beyond SGF's 52 becomes the last, which is off every board.
pub fn point_text(point: Point) -> String {
    let letter = |line: u8| char::from(LETTERS.get(usize::from(line)).copied().unwrap_or(b'Z'));
    [point.x, point.y].into_iter().map(letter).collect()
}
