use hoshi_go::{Color, Illegal, Preset};
use hoshi_sgf::Replay;

use crate::read;

/// Black has just taken the ko at `cb`.
const KO: &str = "SZ[4:3]AB[ba][ab][bc]AW[ca][bb][db][cc];B[cb]";

fn replay(nodes: &str) -> Replay {
    read(format!("(;{nodes})")).replay(Preset::Club.rules()).unwrap()
}

fn illegal(nodes: &str) -> Option<(usize, Illegal)> {
    replay(nodes).illegal.map(|illegal| (illegal.number, illegal.reason))
}

#[test]
fn the_board_and_captures_stop_before_the_first_illegal_move() {
    let replay = replay(&format!("{KO};W[bb];B[aa]"));
    let illegal = replay.illegal.unwrap();
    assert_eq!((illegal.number, illegal.color, illegal.reason), (2, Color::White, Illegal::Ko));
    assert_eq!(replay.position.board().rows(), [".XO.", "X.XO", ".XO."]);
    assert_eq!((replay.captures.black, replay.captures.white), (1, 0));
}

#[test]
fn the_given_rules_decide_and_passes_are_numbered() {
    let nodes = format!("{KO};W[];B[];W[bb]");
    assert_eq!(illegal(&nodes), Some((4, Illegal::Superko)));
    let record = read(format!("(;RU[Chinese]{nodes})"));
    assert_eq!(record.replay(Preset::Japanese.rules()).unwrap().illegal, None);
}

#[test]
fn one_colour_may_move_twice_and_play_may_go_on_after_two_passes() {
    let replay = replay("SZ[3:2];W[aa];W[ba];B[];W[];B[cb]");
    assert_eq!(replay.illegal, None);
    assert_eq!(replay.position.board().rows(), ["OO.", "..X"]);
}

#[test]
fn set_up_applies_where_it_stands_and_keeps_earlier_captures() {
    let replay = replay(&format!("{KO};AE[cb][ab];W[bb];AB[ca];B[ab]AW[aa]"));
    assert_eq!(replay.illegal, None);
    assert_eq!(replay.position.board().rows(), [".XX.", "XO.O", ".XO."]);
    assert_eq!(replay.captures.black, 2);
}

#[test]
fn set_up_that_changes_nothing_does_not_lift_a_ko() {
    assert_eq!(illegal(&format!("{KO};AB[ba]PL[W];W[bb]")), Some((2, Illegal::Ko)));
}

#[test]
fn a_move_off_the_board_is_illegal() {
    assert_eq!(illegal("SZ[9];B[aa];W[ja]"), Some((2, Illegal::OffBoard)));
}

#[test]
fn the_player_to_move_follows_pl_the_last_move_or_the_handicap() {
    let white = ["PL[W]", "B[aa]", "B[aa];AW[bb]", "HA[2]AB[aa][bb]"];
    let black = ["AB[aa]", "PL[W];W[aa]", "B[aa];PL[B]", "HA[2]AB[aa]PL[B]"];
    assert_eq!(white.map(|nodes| replay(nodes).position.to_move()), [Color::White; 4]);
    assert_eq!(black.map(|nodes| replay(nodes).position.to_move()), [Color::Black; 4]);
}

#[test]
fn set_up_with_no_liberty_is_refused_unless_more_set_up_mends_it() {
    let error = read("(;B[aa];AW[ab][ba];B[cc])").replay(Preset::Club.rules()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "in the set-up before move 2, the chain at (0, 0) has no liberty"
    );
    assert_eq!(illegal("B[aa];AW[ab][ba];AE[aa];B[cc]"), None);
}
