use hoshi_go::Color::{Black, White};
use hoshi_go::Move::Pass;
use hoshi_go::Repetition::{Positional, SimpleKo, Situational};
use hoshi_go::{Illegal, Move, Point, Position, Preset, Repetition};

use crate::diagram::{Diagram, at, first_refusal, with_repetition};

const KO: Diagram = Diagram(
    ".XO..
     XO.O.
     .XO..
     .....",
);

const TRIPLE_KO: Diagram = Diagram(
    ".XO..XO..XO.
     XO.OX.XOXO.O
     .XO..XO..XO.",
);

fn triple_ko() -> [Move; 6] {
    [at(2, 1), at(5, 1), at(10, 1), at(1, 1), at(6, 1), at(9, 1)]
}

fn start(diagram: Diagram, repetition: Repetition) -> Position {
    diagram.position(Black, with_repetition(repetition))
}

/// The first refusal under simple ko, positional superko and situational superko.
fn refusals(diagram: Diagram, moves: &[Move]) -> [Option<(usize, Illegal)>; 3] {
    [SimpleKo, Positional, Situational].map(|rule| first_refusal(&mut start(diagram, rule), moves))
}

#[test]
fn a_ko_may_not_be_retaken_at_once() {
    assert_eq!(refusals(KO, &[at(2, 1), at(1, 1)]), [Some((2, Illegal::Ko)); 3]);
}

#[test]
fn a_ko_may_be_retaken_after_a_threat_and_its_answer() {
    assert_eq!(refusals(KO, &[at(2, 1), at(4, 3), at(0, 3), at(1, 1)]), [None; 3]);
}

#[test]
fn the_ko_point_is_shown_for_one_move_and_its_taker_may_fill_it() {
    let mut position = start(KO, Positional);
    position.play(at(2, 1)).unwrap();
    assert_eq!(position.ko(), Some(Point::new(1, 1)));
    assert!(!position.legal_points().contains(Point::new(1, 1)));
    position.play_as(Black, at(1, 1)).unwrap();
    assert_eq!(position.ko(), None);
}

#[test]
fn a_pass_lifts_a_ko_but_not_superko() {
    let superko = Some((4, Illegal::Superko));
    assert_eq!(refusals(KO, &[at(2, 1), Pass, Pass, at(1, 1)]), [None, superko, superko]);
}

#[test]
fn snapback_is_not_ko() {
    let snapback = Diagram(
        "..OX.
         OOOX.
         XXXX.",
    );
    let moves = [at(0, 0), at(1, 0), at(0, 0)];
    assert_eq!(refusals(snapback, &moves), [None; 3]);
    let mut position = start(snapback, Positional);
    first_refusal(&mut position, &moves);
    assert_eq!((position.captures().black, position.captures().white), (5, 1));
}

#[test]
fn triple_ko_may_not_bring_back_the_starting_position() {
    let superko = Some((6, Illegal::Superko));
    assert_eq!(refusals(TRIPLE_KO, &triple_ko()), [None, superko, superko]);
}

#[test]
fn eternal_life_is_superko() {
    // Along the top edge, each side in turn gives two stones and takes two.
    let eternal_life = Diagram(
        "O.X.OX
         OOOXXX
         ......",
    );
    let moves = [at(1, 0), at(3, 0), at(2, 0), at(4, 0)];
    let superko = Some((4, Illegal::Superko));
    assert_eq!(refusals(eternal_life, &moves), [None, superko, superko]);
}

#[test]
fn sending_two_returning_one_breaks_only_positional_superko() {
    let corner = Diagram(
        ".X.X.
         OOXX.
         .....",
    );
    let moves = [at(0, 0), at(2, 0), at(1, 0)];
    assert_eq!(refusals(corner, &moves), [None, Some((3, Illegal::Superko)), None]);
}

#[test]
fn a_suicide_may_not_bring_back_a_position() {
    let moves = [at(0, 0), Pass, at(1, 0)];
    let corner = Diagram("..O. OOO.");
    let refusal =
        |preset: Preset| first_refusal(&mut corner.position(Black, preset.rules()), &moves);
    assert_eq!(refusal(Preset::TrompTaylor), Some((3, Illegal::Superko)));
    assert_eq!(refusal(Preset::NewZealand), None);
}

#[test]
fn a_cycle_is_endless_on_its_third_occurrence() {
    let mut position = start(TRIPLE_KO, SimpleKo);
    for next in triple_ko().repeat(2) {
        assert!(!position.is_endless_cycle());
        position.play(next).unwrap();
    }
    assert!(position.is_endless_cycle());
}

#[test]
fn a_cycle_with_a_pass_in_it_is_not_endless() {
    let mut position = start(KO, SimpleKo);
    for next in [at(2, 1), Pass, Pass, at(1, 1), Pass, Pass].repeat(4) {
        position.play(next).unwrap();
        assert!(!position.is_endless_cycle());
    }
}

#[test]
fn going_back_restores_the_ko_and_forgets_what_came_later() {
    let mut position = start(KO, Positional);
    assert_eq!(first_refusal(&mut position, &[at(2, 1), at(4, 3), at(0, 3), at(1, 1)]), None);

    let mut earlier = position.after(1);
    assert_eq!((earlier.to_move(), earlier.ko()), (White, Some(Point::new(1, 1))));
    assert_eq!((earlier.captures().black, earlier.captures().white), (1, 0));
    assert_eq!(first_refusal(&mut earlier, &[at(4, 3), at(0, 3), at(1, 1)]), None);
    assert_eq!(*position.after(0).board(), KO.board());
    assert_eq!(position.after(usize::MAX).moves(), position.moves());
}
