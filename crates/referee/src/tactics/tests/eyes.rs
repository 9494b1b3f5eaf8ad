use hoshi_go::PointSet;

use super::{analyse, points};

/// `+` is a real eye, as is the point under `o`; `?` is a false one.
#[track_caller]
fn check(diagram: &str) {
    let eyes = analyse(diagram).eyes;
    let all = |real| {
        eyes.iter()
            .filter(|eye| eye.real == real)
            .fold(PointSet::EMPTY, |all, eye| all | eye.points)
    };
    assert_eq!((all(true), all(false)), (points(diagram, "+o"), points(diagram, "?")));
}

#[test]
fn one_diagonal_spoils_an_eye_on_the_edge_or_in_the_corner() {
    check(
        "?X.X?X.X+
         XO.XXO.XX
         .........",
    );
}

#[test]
fn it_takes_two_diagonals_in_the_centre() {
    check(
        ".........
         .OX..OXX.
         .X+X.X?X.
         ..XX.XXO.
         .........",
    );
}

#[test]
fn only_the_cut_end_of_a_longer_eye_is_false() {
    check(
        "++?X..
         XXXO..
         ......",
    );
}

#[test]
fn stones_that_are_joined_round_the_back_are_not_cut() {
    check(
        "X+XXXXX
         XXO...X
         X.....X
         X.....X
         XXXXXXX",
    );
}

#[test]
fn a_two_headed_dragon_lives_with_eyes_that_look_false() {
    let diagram = "+XXXX
                   XO.OX
                   XOOOX
                   XO.OX
                   XXXX+";
    let analysis = analyse(diagram);
    assert_eq!(analysis.life.black.stones, points(diagram, "X"));
    assert!(analysis.eyes.len() == 2 && analysis.eyes.iter().all(|eye| eye.real));
}

#[test]
fn a_dead_stone_does_not_hide_a_living_groups_eye() {
    check(
        "+X+o+X....
         XXXXXX....
         ..........",
    );
}

#[test]
fn a_dead_stone_does_not_hide_a_groups_only_eye() {
    check("+o+XO++ XXXXO++ OOOOO++");
    check("+oo+XO... XXXXXO... OOOOOO...");
}

#[test]
fn stones_in_seki_or_with_an_eye_are_not_in_an_eye() {
    check(".OOO.XO... XXXXXXO... OOOOOOO...");
    check("+O.X.... OOXX.... XXX.....");
}
