//! Points as players and engines write them: `D4`, with no I and rows counted from the bottom.

use hoshi_go::{Move, Point, PointSet, Size};
use hoshi_rules::column_letter;

pub fn name(played: Move, size: Size) -> String {
    match played {
        Move::Play(Point { x, y }) => {
            format!("{}{}", column_letter(x), size.height().saturating_sub(y))
        }
        Move::Pass => "pass".to_owned(),
    }
}

pub fn names(points: &PointSet, size: Size) -> String {
    points.iter().map(|point| name(Move::Play(point), size)).collect::<Vec<_>>().join(" ")
}

/// Whether this is a letter and a number, on whatever board.
pub fn looks_like_one(word: &str) -> bool {
    matches!(word.as_bytes(), [letter, digits @ ..]
        if letter.is_ascii_alphabetic() && !digits.is_empty() && digits.iter().all(u8::is_ascii_digit))
}

/// `None` unless it is on the board.
pub fn point(word: &str, size: Size) -> Option<Point> {
    let (letter, row) = word.split_at_checked(1).filter(|_| looks_like_one(word))?;
    let x =
        (0..size.width()).find(|&x| letter.to_ascii_uppercase().starts_with(column_letter(x)))?;
    let point = Point::new(x, size.height().checked_sub(row.parse().ok()?)?);
    size.contains(point).then_some(point)
}

/// The stones that a `DEAD_STONES_STANDING` refusal names.
pub fn standing(status: &tonic::Status) -> PointSet {
    let refusal = hoshi_proto::Refusal::from_status(status);
    let pairs = refusal.as_ref().and_then(|refusal| refusal.get("stones")).unwrap_or_default();
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Point::new(x.parse().ok()?, y.parse().ok()?))
    };
    pairs.split(' ').filter_map(point).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_point_is_read_back_from_its_name_in_either_case() {
        let size = Size::new(25, 7).unwrap();
        for expected in size.points().iter() {
            let name = name(Move::Play(expected), size);
            assert_eq!(point(&name, size), Some(expected));
            assert_eq!(point(&name.to_lowercase(), size), Some(expected));
        }
    }

    #[test]
    fn what_is_not_on_the_board_is_no_point() {
        let size = Size::new(9, 9).unwrap();
        assert_eq!(point("J1", size), Some(Point::new(8, 8)));
        for word in ["I5", "K1", "A0", "A10", "A999", "A+1", "A", "", "ж4", "44"] {
            assert_eq!(point(word, size), None, "{word}");
        }
    }
}
