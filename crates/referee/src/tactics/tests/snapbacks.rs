use hoshi_go::{Color, Point};

use super::{analyse, points};
use crate::tactics::Snapback;

const SNAPBACK: &str = "..O*.X..
                        ..XooX..
                        ..XXXX..
                        ........";

#[test]
fn a_throw_in_is_found_before_and_after_it_is_played() {
    for (stone, played) in [(".", false), ("X", true)] {
        let diagram = SNAPBACK.replace('*', stone);
        let (throw_in, stones) = (Point::new(3, 0), points(&diagram, "o"));
        let expected = Snapback { color: Color::Black, throw_in, played, stones };
        assert_eq!(analyse(&diagram).snapbacks, [expected]);
    }
}

#[test]
fn a_captor_that_gains_a_liberty_is_not_snapped_back() {
    assert_eq!(analyse(&SNAPBACK.replace("*.X", "X..")).snapbacks, []);
}

#[test]
fn stones_that_can_capture_their_way_out_are_not_caught() {
    let diagram = "..OX.X..
                   ..XOOX..
                   ..OXXX..
                   ........";
    assert_eq!(analyse(diagram).snapbacks, []);
}

#[test]
fn a_ko_is_no_snapback() {
    assert_eq!(analyse(".XO. XO.O .XO.").snapbacks, []);
}
