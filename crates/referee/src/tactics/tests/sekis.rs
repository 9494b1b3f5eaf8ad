use super::{analyse, points};
use crate::tactics::Seki;

/// The marked stones are one seki that shares `*`. With none marked, there is no seki.
#[track_caller]
fn check(diagram: &str) {
    let (stones, shared) = (points(diagram, "xo"), points(diagram, "*"));
    let expected = (!stones.is_empty()).then_some(Seki { stones, shared });
    assert_eq!(analyse(diagram).sekis, Vec::from_iter(expected));
}

#[test]
fn two_shared_liberties_and_no_eyes() {
    check(
        ".Ox*oX.
         .Ox*oX.
         .OxxoX.
         .OOOXX.
         .......",
    );
}

#[test]
fn one_eye_each_and_one_shared_liberty() {
    check(
        ".x*o.oX.
         xxxoooX.
         OOOXXXX.
         ........",
    );
}

#[test]
fn eyes_of_two_points_each() {
    check(
        "..x*o..oX.
         xxxxooooX.
         OOOOXXXXX.
         ..........",
    );
}

#[test]
fn three_stones_in_a_row_inside_a_group() {
    check(
        "*ooo*xO.
         xxxxxxO.
         OOOOOOO.
         ........",
    );
}

#[test]
fn two_stones_inside_kill_by_becoming_three() {
    check(
        ".OO.XO.
         XXXXXO.
         OOOOOO.
         .......",
    );
}

#[test]
fn an_eye_beats_no_eye() {
    check(
        ".X.OOX.
         XXXOOX.
         OOOXXX.
         .......",
    );
}

#[test]
fn a_race_with_outside_liberties_is_not_seki() {
    check(
        "O.X.O.X
         O.XXO.X
         OOOOXXX
         .......",
    );
}

#[test]
fn a_stone_that_can_connect_first_is_not_in_seki() {
    check(
        "..X.OOX.
         .XOO.XX.
         .XXXXX..",
    );
}

#[test]
fn a_neutral_point_between_living_groups_is_not_seki() {
    check(
        ".X.X.O.O.
         XXXXXOOOO",
    );
}

#[test]
fn bent_four_in_the_corner_is_not_seki() {
    check("XX.OX. XOOOX. .OXXX. OOX... XXX...");
}

#[test]
fn open_outside_liberties_do_not_hide_a_seki() {
    check("*xxx*oX.. ooooooX.. XXXXX.X.. XXXXXXX..");
    check("*xxx*oX.. ooooooX.. XXX...X.. XXXXXXX..");
    check(".O.x*o.X. .OOx*oXX. ..OxxoX.. ..OOOXX.. .........");
}

#[test]
fn an_outside_liberty_that_wins_the_race_makes_no_seki() {
    check("..OX.O.X. ..OX.OXX. ..OXXOX.. ..OOOXX.. .........");
    check(".XXXX.OX.. OOOOOOOX.. XXXXXX.X.. XXXXXXXX..");
}
