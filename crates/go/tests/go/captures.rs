use hoshi_go::Color::{Black, White};
use hoshi_go::{ByColor, Illegal, Move, Point, Position, Preset, SetupError};

use crate::diagram::{Diagram, at};

/// Black plays at `*`, and exactly the marked stones come off.
#[track_caller]
fn play(preset: Preset, diagram: &'static str) -> Result<Position, Illegal> {
    let diagram = Diagram(diagram);
    let mut position = diagram.position(Black, preset.rules());
    let point = diagram.points("*").iter().next().unwrap();
    let outcome = position.play(Move::Play(point));
    if outcome.is_err() {
        assert_eq!((*position.board(), position.to_move()), (diagram.board(), Black));
        assert!(position.moves().is_empty());
    }
    let removed = outcome?;
    assert_eq!(removed - point.into(), diagram.points("xo"));
    assert!(!position.board().occupied().intersects(&removed));
    Ok(position)
}

#[test]
fn a_stone_is_captured_in_the_centre_on_the_side_and_in_the_corner() {
    for diagram in [".X. XoX .*.", "XoX .*.", "oX *."] {
        assert_eq!(play(Preset::Club, diagram).unwrap().captures(), ByColor { black: 1, white: 0 });
    }
}

#[test]
fn stones_do_not_connect_diagonally() {
    let diagram = "oX.
                   *O.";
    assert_eq!(play(Preset::Club, diagram).unwrap().captures().black, 1);
}

#[test]
fn the_left_edge_does_not_touch_the_right() {
    let diagram = "X..O
                   o*.O
                   X...";
    assert_eq!(play(Preset::Club, diagram).unwrap().captures().black, 1);
}

#[test]
fn one_move_captures_four_chains() {
    let diagram = "..X..
                   .XoX.
                   Xo*oX
                   .XoX.
                   ..X..";
    let position = play(Preset::Club, diagram).unwrap();
    assert_eq!((position.captures().black, position.ko()), (4, None));
}

#[test]
fn a_ring_with_one_eye_is_captured_from_inside_and_counted_once() {
    let diagram = "oooX.
                   o*oX.
                   oooX.";
    assert_eq!(play(Preset::Club, diagram).unwrap().captures().black, 8);
}

#[test]
fn captures_come_off_before_liberties_are_counted() {
    let diagram = "X*oX.
                   OOX..
                   .....";
    assert_eq!(play(Preset::Club, diagram).unwrap().captures().black, 1);
}

#[test]
fn a_lone_suicide_is_refused_under_every_preset() {
    for &preset in Preset::ALL {
        assert_eq!(play(preset, "*O. O..").err(), Some(Illegal::Suicide));
    }
}

#[test]
fn a_chain_suicide_is_refused_unless_the_rules_allow_it() {
    let diagram = "xx*O
                   OOO.";
    assert_eq!(play(Preset::Club, diagram).err(), Some(Illegal::Suicide));
    let position = play(Preset::NewZealand, diagram).unwrap();
    assert_eq!(position.captures(), ByColor { black: 0, white: 3 });
    assert_eq!((position.to_move(), position.ko()), (White, None));
}

#[test]
fn occupied_and_off_board_points_are_refused() {
    let position = Diagram("XO. ...").position(Black, Preset::Club.rules());
    assert_eq!(position.check(at(0, 0)), Err(Illegal::Occupied));
    assert_eq!(position.check(at(1, 0)), Err(Illegal::Occupied));
    for off in [at(3, 0), at(0, 2), at(25, 25), at(255, 255)] {
        assert_eq!(position.check(off), Err(Illegal::OffBoard));
    }
}

#[test]
fn a_set_up_chain_needs_a_liberty() {
    let refused = Position::new(Diagram(".XO ..X").board(), Black, Preset::Club.rules());
    assert_eq!(refused.err(), Some(SetupError::NoLiberty(Point::new(2, 0))));
}

#[test]
fn a_record_may_let_one_colour_move_twice() {
    let mut position = Diagram("O.. ...").position(White, Preset::Club.rules());
    position.play_as(Black, at(1, 0)).unwrap();
    assert_eq!(position.play_as(Black, at(0, 1)), Ok(Point::new(0, 0).into()));
    assert_eq!(position.to_move(), White);
}
