use hoshi_go::{Color, UnconditionalLife};

use crate::diagram::Diagram;

/// `x` is unconditionally alive, and `+` and `o` are its territory.
#[track_caller]
fn check(suicide: bool, diagram: &'static str) {
    let diagram = Diagram(diagram);
    let life = UnconditionalLife::of(&diagram.board(), Color::Black, suicide);
    assert_eq!((life.stones, life.territory), (diagram.points("x"), diagram.points("+o")));
}

#[test]
fn two_eyes_live() {
    check(
        false,
        "+x+x...
         xxxx...
         .......",
    );
}

#[test]
fn one_eye_does_not_live_however_long() {
    check(
        false,
        "....X...
         XXXXX...
         ........",
    );
}

#[test]
fn a_false_eye_does_not_count() {
    check(
        false,
        ".X.XO..
         XXXOO..
         .......",
    );
}

#[test]
fn two_chains_live_by_sharing_two_eyes() {
    check(
        false,
        "+xx...
         x+x...
         xx....
         ......",
    );
}

#[test]
fn the_loss_of_one_chain_brings_down_those_that_lean_on_it() {
    check(
        false,
        ".X.XX.XO..
         XXXOXXOO..
         ..........",
    );
}

#[test]
fn stones_inside_an_eye_are_in_its_territory() {
    check(
        false,
        "+x+oo+x...
         xxxxxxx...
         ..........",
    );
}

#[test]
fn an_area_with_room_for_two_eyes_is_not_territory() {
    check(
        false,
        "+x+x...
         xxxx...
         ++xx...
         ++xx...",
    );
}

#[test]
fn suicide_lets_the_attacker_empty_an_eye_and_fill_it_differently() {
    check(
        false,
        "o+x+x...
         +xxxx...
         xx......",
    );
    check(
        true,
        "O.X.X...
         .XXXX...
         XX......",
    );
}

#[test]
fn an_empty_board_belongs_to_nobody() {
    check(false, ".. ..");
}
