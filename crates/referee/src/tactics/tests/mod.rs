//! Boards drawn as text. Beside `.XO`, `x` and `o` are marked stones and any other character is a
//! marked empty point.

mod bounds;
mod eyes;
mod ladders;
mod sekis;
mod snapbacks;

use hoshi_go::{Board, Color, Move, Point, PointSet, Position, Preset};

use super::Analysis;

fn position(diagram: &str, to_move: Color) -> Position {
    let plain = |mark: char| match mark {
        'X' | 'x' => 'X',
        'O' | 'o' => 'O',
        space if space.is_whitespace() => space,
        _ => '.',
    };
    let board: Board = diagram.chars().map(plain).collect::<String>().parse().unwrap();
    Position::new(board, to_move, Preset::Club.rules()).unwrap()
}

fn analyse(diagram: &str) -> Analysis {
    let analysis = Analysis::of(&position(diagram, Color::Black));
    assert!(!analysis.incomplete);
    analysis
}

/// The points drawn with any of these characters.
fn points(diagram: &str, marks: &str) -> PointSet {
    let cells = diagram
        .split_whitespace()
        .zip(0..)
        .flat_map(|(row, y)| row.chars().zip(0..).map(move |(mark, x)| (mark, Point::new(x, y))));
    cells.filter(|&(mark, _)| marks.contains(mark)).map(|(_, point)| point).collect()
}

#[test]
fn chains_come_with_their_liberties_and_atari() {
    let diagram = "oxx+.
                   *++..";
    let [black, white] = analyse(diagram).chains[..] else { panic!("two chains") };
    assert_eq!((black.stones, black.liberties), (points(diagram, "x"), points(diagram, "+")));
    assert_eq!((white.color, white.liberties), (Color::White, points(diagram, "*")));
    assert_eq!((black.in_atari(), white.in_atari()), (false, true));
}

#[test]
fn the_ko_point_is_shown_once_the_ko_is_taken() {
    let mut position = position(".XO. XO.O .XO.", Color::Black);
    assert_eq!(Analysis::of(&position).ko, None);
    position.play(Move::Play(Point::new(2, 1))).unwrap();
    assert_eq!(Analysis::of(&position).ko, Some(Point::new(1, 1)));
}

#[test]
fn an_empty_board_has_only_star_points() {
    let found = analyse(&"......... ".repeat(9));
    assert_eq!(found.star_points.len(), 5);
    assert!(found.chains.is_empty() && found.eyes.is_empty() && found.sekis.is_empty());
    assert!(analyse(".. ..").eyes.is_empty());
}
