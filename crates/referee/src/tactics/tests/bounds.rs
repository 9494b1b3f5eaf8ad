use hoshi_go::{Board, Color, Move, Point, Position, Preset, Size};

use super::ladders::LADDER;
use super::position;
use crate::tactics::{Analysis, LadderOutcome};

#[test]
fn a_ladder_is_unknown_at_the_bound_and_never_guessed() {
    let position = position(LADDER, Color::Black);
    let whole = Analysis::of(&position);
    let needed = (0..500).find(|&moves| !Analysis::within(&position, moves).incomplete).unwrap();
    assert!(needed > 20);
    assert_eq!(Analysis::within(&position, needed), whole);
    for moves in 0..needed {
        let cut = Analysis::within(&position, moves);
        assert_eq!(cut.ladders[0].outcome, LadderOutcome::Unknown);
        assert_eq!((cut.ladders[0].path.len(), &cut.chains), (0, &whole.chains));
    }
}

#[test]
fn every_path_on_a_crowded_board_is_legal_and_ends_as_it_says() {
    let board = Board::new(Size::new(25, 25).unwrap());
    let mut position = Position::new(board, Color::Black, Preset::Japanese.rules()).unwrap();
    let (mut seed, mut read) = (1_u64, 0);
    for number in 0..900 {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let legal: Vec<Point> = position.legal_points().iter().collect();
        position.play(Move::Play(legal[(seed >> 33) as usize % legal.len()])).unwrap();
        if number % 20 != 0 {
            continue;
        }
        for ladder in Analysis::of(&position).ladders {
            let mut chase = position.clone();
            let mut captured = false;
            for &(color, point) in &ladder.path {
                captured |=
                    chase.play_as(color, Move::Play(point)).unwrap().intersects(&ladder.stones);
            }
            assert_eq!(captured, ladder.outcome == LadderOutcome::Captured, "{ladder:?}");
            read += 1;
        }
    }
    assert!(read > 200, "{read}");
}
