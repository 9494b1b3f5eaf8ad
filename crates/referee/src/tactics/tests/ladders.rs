use hoshi_go::{Color, Move, Point, PointSet};

use super::{analyse, points, position};
use crate::tactics::{Analysis, Ladder, LadderOutcome};

pub(super) const LADDER: &str = ".........
                                 ..X......
                                 .Xo......
                                 .X.......
                                 .........
                                 .........
                                 .........
                                 .........
                                 .........";

/// The ladder on the marked stones, whose path must be legal and end as it says.
#[track_caller]
fn ladder(diagram: &str) -> Option<Ladder> {
    let stones = points(diagram, "o");
    let ladder = analyse(diagram).ladders.into_iter().find(|it| it.stones == stones)?;
    let mut position = position(diagram, ladder.path[0].0);
    for &(color, point) in &ladder.path {
        assert_eq!(color, position.to_move());
        position.play(Move::Play(point)).unwrap();
    }
    let captured = !position.board().stones(Color::White).intersects(&stones);
    assert_eq!(captured, ladder.outcome == LadderOutcome::Captured);
    Some(ladder)
}

#[test]
fn a_ladder_is_read_to_the_capture() {
    let ladder = ladder(LADDER).unwrap();
    assert_eq!((ladder.outcome, ladder.breakers), (LadderOutcome::Captured, PointSet::EMPTY));
    assert_eq!(ladder.path[0], (Color::Black, Point::new(3, 2)));
    assert!(ladder.path.iter().any(|(_, point)| point.y == 8));
}

#[test]
fn a_chain_in_atari_runs_first() {
    let diagram = "..X....
                   .XoX...
                   .X.....
                   .......
                   .......
                   .......";
    let ladder = ladder(diagram).unwrap();
    assert_eq!(ladder.outcome, LadderOutcome::Captured);
    assert_eq!(ladder.path[0], (Color::White, Point::new(2, 2)));
}

fn with_white_stone(x: u8, y: u8) -> String {
    let mut rows: Vec<String> = LADDER.split_whitespace().map(String::from).collect();
    rows[usize::from(y)].replace_range(usize::from(x)..=usize::from(x), "O");
    rows.join(" ")
}

#[test]
fn a_stone_on_the_path_breaks_the_ladder_and_is_named() {
    for (x, y) in [(6, 6), (5, 6), (6, 5), (4, 6)] {
        let ladder = ladder(&with_white_stone(x, y)).unwrap();
        assert_eq!(ladder.outcome, LadderOutcome::Escapes);
        assert_eq!(ladder.breakers, Point::new(x, y).into());
    }
}

#[test]
fn a_stone_off_the_path_breaks_nothing() {
    for (x, y) in [(7, 2), (1, 7)] {
        assert_eq!(ladder(&with_white_stone(x, y)).unwrap().outcome, LadderOutcome::Captured);
    }
}

#[test]
fn a_ladder_crosses_the_largest_board() {
    let mut rows: Vec<_> = LADDER.split_whitespace().map(|row| format!("{row:.<25}")).collect();
    rows.resize(25, ".".repeat(25));
    let ladder = ladder(&rows.join(" ")).unwrap();
    assert_eq!(ladder.outcome, LadderOutcome::Captured);
    assert!(ladder.path.len() > 80);
}

#[test]
fn a_stone_that_gets_three_liberties_at_once_is_in_no_ladder() {
    let diagram = ".......
                   ...X...
                   ..Xo...
                   .......
                   .......";
    assert_eq!(ladder(diagram), None);
}

#[test]
fn capturing_a_pursuer_is_a_way_out() {
    let diagram = "........
                   .OXO....
                   .XoX....
                   .X......
                   ........
                   ........";
    let escape = ladder(diagram).unwrap();
    assert_eq!((escape.outcome, escape.breakers), (LadderOutcome::Escapes, points(diagram, "O")));
    assert_eq!(ladder(&diagram.replace('O', ".")).unwrap().outcome, LadderOutcome::Captured);
}

#[test]
fn a_ko_that_may_not_be_retaken_is_no_way_out() {
    let diagram = "..XO....
                   .XO.O...
                   .XXOX...
                   ..X.....
                   ........
                   ........
                   ........";
    let mut position = position(diagram, Color::Black);
    position.play(Move::Play(Point::new(3, 1))).unwrap();
    let outcome = |analysis: Analysis| {
        let prey = Point::new(3, 2).into();
        analysis.ladders.iter().find(|it| it.stones == prey).map(|it| it.path[0].1)
    };
    assert_eq!(outcome(Analysis::of(&position)), Some(Point::new(3, 3)));
    assert_ne!(outcome(analyse(&position.board().to_string())), Some(Point::new(3, 3)));
}
