use hoshi_go::{Board, BoardError, Color, HalfPoints, Point, PointSet, Size};

use crate::diagram::Diagram;

#[test]
fn a_side_has_2_to_25_lines() {
    assert_eq!(Size::new(2, 25).unwrap().points().len(), 50);
    for lines in [i64::MIN, -1, 0, 1, 26, 258, i64::MAX] {
        assert!(Size::new(lines, 9).is_err() && Size::new(9, lines).is_err());
    }
}

#[test]
fn a_board_reads_back_from_its_text() {
    let board: Board = "X.O\n.OX".parse().unwrap();
    assert_eq!(board.get(Point::new(2, 0)), Some(Color::White));
    assert_eq!(board.to_string(), "X.O\n.OX");
}

#[test]
fn bad_text_is_refused_with_its_place() {
    assert_eq!("... ..".parse::<Board>(), Err(BoardError::Ragged(1)));
    assert_eq!(".. .é".parse::<Board>(), Err(BoardError::Character(Point::new(1, 1), 'é')));
    for text in [String::new(), ".. ".repeat(300), ".".repeat(300)] {
        assert!(matches!(text.parse::<Board>(), Err(BoardError::Size(_))));
    }
}

#[test]
fn points_beyond_the_board_are_ignored() {
    let mut board = Board::new(Size::STANDARD);
    for point in [Point::new(19, 0), Point::new(0, 25), Point::new(32, 0), Point::new(255, 255)] {
        board.set(point, Some(Color::Black));
        assert_eq!(board.get(point), None);
    }
    assert_eq!(PointSet::from(Point::new(24, 24)).adjacent().len(), 2);
}

#[test]
fn half_points_are_exact() {
    assert_eq!(HalfPoints::from_f64(-0.5).unwrap().to_string(), "-0.5");
    assert_eq!(HalfPoints::from_f64(-0.0).unwrap().to_string(), "0");
    for points in [7.3, f64::NAN, f64::INFINITY, 1e300] {
        assert_eq!(HalfPoints::from_f64(points), None);
    }
}

#[test]
fn star_points_are_where_boards_have_them() {
    let stars = |width, height| -> Vec<_> {
        Size::new(width, height).unwrap().star_points().iter().map(|at| (at.x, at.y)).collect()
    };
    assert_eq!(stars(19, 19), [3, 9, 15].map(|y| [(3, y), (9, y), (15, y)]).concat());
    assert_eq!(stars(13, 13), [(3, 3), (9, 3), (6, 6), (3, 9), (9, 9)]);
    assert_eq!(stars(9, 9), [(2, 2), (6, 2), (4, 4), (2, 6), (6, 6)]);
    assert_eq!(stars(7, 7), [(2, 2), (4, 2), (2, 4), (4, 4)]);
    assert_eq!(stars(5, 5), [(2, 2)]);
    assert_eq!(stars(2, 25), []);
    let oblong = Diagram(
        "...............
         ...............
         ...*...*...*...
         ...............
         ...............
         ...*...*...*...
         ...............
         ...............",
    );
    assert_eq!(oblong.board().size().star_points(), oblong.points("*"));
}

#[test]
fn star_points_are_symmetric_on_every_board() {
    for (width, height) in (2..=25).flat_map(|width| (2..=25).map(move |height| (width, height))) {
        let stars = Size::new(width.into(), height.into()).unwrap().star_points();
        for Point { x, y } in stars.iter() {
            assert!(stars.contains(Point::new(width - 1 - x, y)));
            assert!(stars.contains(Point::new(x, height - 1 - y)));
        }
    }
}
