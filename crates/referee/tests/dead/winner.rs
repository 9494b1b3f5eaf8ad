//! The count, the open borders, and when the referee is sure.

use hoshi_go::{Board, Color, Move, Point, Position, Preset, Settings, Size};
use hoshi_referee::dead::propose;

use crate::diagram::{Diagram, marked};

const CLOSED: &str = "....XO...
                      .o..XO.x.
                      ..X.XO...
                      ....XO.O.
                      ..X.XO...
                      ....XO.O.
                      ..X.XO...
                      ....XO.O.
                      ....XO...";

#[test]
fn a_finished_board_is_sure_even_by_half_a_point() {
    for (komi, result) in [(8.5, "B+0.5"), (9.0, "0"), (9.5, "W+0.5")] {
        let proposal = Diagram::new(CLOSED).judge(Color::Black, Preset::Club, komi);
        assert_eq!(proposal.score.to_string(), result);
        assert!(proposal.sure && proposal.unsettled.is_empty(), "{proposal:?}");
    }
}

#[test]
fn territory_counting_includes_the_captures_of_the_game() {
    let board: Board = ".O.XO..
                        .X.XO..
                        ...XO.O
                        .X.XO.."
        .parse()
        .unwrap();
    let settings = Settings::builder().size(board.size()).preset(Preset::Japanese).build().unwrap();
    let mut position = Position::new(board, Color::Black, settings.rules()).unwrap();
    for x in [0, 2] {
        position.play_as(Color::Black, Move::Play(Point::new(x, 0))).unwrap();
    }
    let score = propose(&position, &settings, &|| false).unwrap().score;
    assert_eq!(score.tally.black.captures.to_f64(), 1.0);
}

#[test]
fn nothing_is_dead_where_the_board_is_counted_as_it_stands() {
    let proposal = Diagram::new(CLOSED).judge(Color::Black, Preset::TrompTaylor, 7.5);
    assert!(proposal.dead.is_empty());
    assert!(proposal.chains.iter().all(|chain| !chain.dead && chain.confidence == 1.0));
}

#[test]
fn an_empty_or_nearly_empty_board_is_never_sure() {
    for lines in [2, 3, 5, 9, 19] {
        let mut board = Board::new(Size::new(lines.into(), lines.into()).unwrap());
        for stone in [None, Some(Color::Black)] {
            board.set(Point::new(lines / 2, lines / 2), stone);
            for preset in [Preset::Club, Preset::Japanese, Preset::TrompTaylor] {
                let diagram = Diagram::new(&board.to_string());
                let proposal = diagram.judge(Color::White, preset, 0.5);
                assert!(!proposal.sure, "{preset:?} on {board:?}");
            }
        }
    }
}

#[test]
fn handicap_stones_alone_are_not_a_sure_win() {
    for lines in [9, 19] {
        let size = Size::new(lines, lines).unwrap();
        let settings = Settings::builder().size(size).handicap(9).build().unwrap();
        let proposal = propose(&Position::start(&settings), &settings, &|| false).unwrap();
        assert_eq!(proposal.score.winner(), Some(Color::Black));
        assert!(!proposal.sure);
    }
}

#[test]
fn an_open_border_is_pointed_out_and_leaves_the_winner_in_doubt() {
    let text = "....XO...
                ..X.XO.O.
                ....XO...
                ..X.XO.O.
                ....?O...
                ..X.XO.O.
                ....XO...
                ..X.XO.O.
                ....XO...";
    let proposal = Diagram::new(text).judge(Color::Black, Preset::Club, 0.5);
    assert!(marked(text, "?").is_subset(&proposal.unsettled), "{:?}", proposal.unsettled);
    assert!(proposal.unsettled.len() <= 4, "{:?}", proposal.unsettled);
    // The gap costs Black a game that one more move would win.
    assert_eq!(proposal.score.winner(), Some(Color::White));
    assert!(!proposal.sure);
}

#[test]
fn dame_and_the_liberties_of_a_seki_are_not_open_borders() {
    let diagram = Diagram::new(
        "...XO.XO...
         ...XO.XO...
         ...XOOXO...
         ...XXXOO...
         ....X.O....",
    );
    assert!(diagram.judge(Color::Black, Preset::Club, 7.5).unsettled.is_empty());
}

#[test]
fn an_odd_dame_leaves_half_a_point_in_doubt_under_area_counting() {
    let diagram = Diagram::new(
        "..XO..
         ..XO..
         .X.OO.
         ..XO..
         ..XO..",
    );
    assert!(!diagram.judge(Color::Black, Preset::Club, -0.5).sure);
    assert!(diagram.judge(Color::Black, Preset::Club, 7.5).sure);
}

#[test]
fn a_group_that_hangs_on_the_next_move_decides_nothing_for_sure() {
    let diagram = Diagram::new(
        "...XO....
         XXXXO.O..
         OOOOO....
         ...O..O..
         OOOOOOOOO
         XXXXXXXXX
         .........
         .X.X.X.X.
         .........",
    );
    let close = diagram.judge(Color::White, Preset::Club, 0.5);
    let corner = close.chains.iter().find(|chain| chain.stones.contains(Point::new(0, 1))).unwrap();
    assert!(corner.confidence <= 0.8 && !close.sure, "{close:?}");
    assert!(diagram.judge(Color::White, Preset::Club, 30.5).sure);
}

#[test]
fn in_the_opening_nothing_is_dead_and_everything_is_unsettled() {
    let stars = [(3, 3), (15, 15), (15, 3), (3, 15)];
    for (lines, stones) in [(9, &[(2, 2), (6, 6)][..]), (19, &stars), (9, &[(4, 4)])] {
        for preset in [Preset::Club, Preset::Japanese] {
            let size = Size::new(lines, lines).unwrap();
            let settings = Settings::builder().size(size).preset(preset).build().unwrap();
            let mut position = Position::start(&settings);
            let moves = stones.iter().map(|&(x, y)| Move::Play(Point::new(x, y)));
            for next in moves.chain([Move::Pass; 2]) {
                position.play(next).unwrap();
            }
            let proposal = propose(&position, &settings, &|| false).unwrap();
            assert!(proposal.dead.is_empty() && !proposal.sure, "{proposal:?}");
            assert_eq!(proposal.unsettled, position.board().empty());
        }
    }
}

/// White's stones at (3, 4) and (4, 5) hang on (4, 4), and Black gets one of the two dame.
const CONNECTION: &str = "..XO.....
                          ..XO.....
                          ..XOO....
                          ..X?OO...
                          ..XO?OOOO
                          ..X?OXXXX
                          ..XXXX...
                          .........
                          .........";

#[test]
fn a_point_that_must_be_filled_whoever_moves_does_not_win_the_game() {
    for to_move in Color::BOTH {
        let proposal = Diagram::new(CONNECTION).judge(to_move, Preset::Japanese, 17.5);
        assert_eq!(proposal.score.to_string(), "B+0.5");
        assert!(proposal.unsettled.is_empty(), "{proposal:?}");
    }
}

#[test]
fn a_point_that_a_neutral_one_decides_is_unsettled() {
    let text = "..XO.....
                ..XO.....
                ..XOO....
                ..X?OO...
                ..XO?OOOO
                ..XOOXXXX
                ..XXXX...
                .........
                .........";
    let judge = |preset, komi| Diagram::new(text).judge(Color::Black, preset, komi);
    let close = judge(Preset::Japanese, 17.5);
    assert_eq!((close.score.to_string().as_str(), close.sure), ("W+0.5", false));
    assert_eq!(close.unsettled, marked(text, "?"));
    assert!(judge(Preset::Japanese, 19.5).sure);
    assert!(judge(Preset::Club, 7.5).unsettled.is_empty(), "filling is free under area counting");
}

#[test]
fn a_cut_left_in_the_winners_wall_leaves_the_winner_in_doubt() {
    // Black at `?` puts two stones in atari, and takes the one above if they connect.
    let text = "...XO....
                ...XO..O.
                ...XOO...
                ...XXXO..
                ....XO?..
                ....XO.O.
                ....XXOO.
                .....XO..
                .....XO..";
    let judge = |text: &str| {
        let diagram = Diagram::new(text);
        let lead = diagram.judge(Color::White, Preset::Club, 0.0).score.black_lead();
        diagram.judge(Color::White, Preset::Club, lead.to_f64() + 1.5)
    };
    let (open, mended) = (judge(text), judge(&text.replace('?', "O")));
    assert!(open.dead.is_empty() && open.unsettled.is_empty() && !open.sure, "{open:?}");
    assert!(mended.sure, "{mended:?}");
}

#[test]
fn hopeless_stones_in_the_winners_territory_leave_no_doubt() {
    let diagram = Diagram::new(
        "o...XO...
         .X..XO.O.
         ...oXO...
         .X..XO.O.
         o...XO...
         .X..XO.O.
         ...oXO...
         .X..XO.O.
         o...XO...",
    );
    for to_move in Color::BOTH {
        let proposal = diagram.judge(to_move, Preset::Club, 7.5);
        assert_eq!((proposal.dead, proposal.sure), (diagram.dead, true));
    }
}

#[test]
fn scattered_stones_with_room_around_them_are_not_all_lifted() {
    let diagram = Diagram::new(
        ".........
         .........
         ..OO..X..
         ..XO.OXO.
         ...OXO...
         ..XOXOOX.
         ..OO.OXO.
         ...OOOX..
         .........",
    );
    for to_move in Color::BOTH {
        let proposal = diagram.judge(to_move, Preset::Japanese, 6.5);
        assert!(!proposal.score.living.black.is_empty(), "{proposal:?}");
        assert!(!proposal.sure && !proposal.unsettled.is_empty(), "{proposal:?}");
    }
}

#[test]
fn a_vast_territory_that_a_group_is_lifted_from_is_still_open() {
    let diagram = Diagram::new(
        "xxxxx....
         OOOOOOO..
         .O.O.O...
         OOOOOO...
         .........
         .........
         .........
         .........
         .........",
    );
    let proposal = diagram.judge(Color::Black, Preset::Club, 7.5);
    assert_eq!(proposal.dead, diagram.dead);
    assert!(!proposal.sure && proposal.unsettled.contains(Point::new(4, 6)), "{proposal:?}");
}
