//! The estimate of the score.

use hoshi_go::{Color, Move, Point, Position, Preset, Settings, Size};
use hoshi_referee::estimate::{Estimate, estimate};

use crate::diagram::Diagram;
use crate::guarantees::random_game;

fn of(text: &str, to_move: Color, preset: Preset) -> Estimate {
    let board = Diagram::new(text).board;
    let settings = Settings::builder().size(board.size()).preset(preset).komi(0.5).build().unwrap();
    let position = Position::new(board, to_move, settings.rules()).unwrap();
    estimate(&position, &settings, &|| false).unwrap()
}

#[test]
fn a_finished_board_gets_its_count_and_its_owners() {
    // White has a dead stone to lift.
    let text = ".X.XXXO.O.O
                XXXXXOOOOOO
                .X.XOO.x.O.";
    let diagram = Diagram::new(text);
    for preset in [Preset::Club, Preset::Japanese] {
        let count = diagram.judge(Color::Black, preset, 0.5).score.black_lead().to_f64();
        assert_eq!(of(text, Color::Black, preset).rounded().0, count, "{preset:?}");
    }
    let ownership = of(text, Color::White, Preset::Club).ownership;
    let owners: String = ownership
        .iter()
        .map(|&it| {
            if it > 0.9 {
                'b'
            } else if it < -0.9 {
                'w'
            } else {
                '.'
            }
        })
        .collect();
    assert_eq!(owners, ["bbbbbbwwwww", "bbbbbwwwwww", "bbbbwwwwwww"].concat());
}

#[test]
fn an_even_game_starts_even_and_stays_so_over_the_first_moves() {
    for (lines, near, far) in [(9, 2, 6), (13, 3, 9), (19, 3, 15)] {
        for preset in [Preset::Club, Preset::Japanese] {
            let size = Size::new(lines, lines).unwrap();
            let settings = Settings::builder().size(size).preset(preset).build().unwrap();
            let mut position = Position::start(&settings);
            for (x, y) in [(near, near), (far, far), (far, near), (near, far)] {
                let lead = estimate(&position, &settings, &|| false).unwrap().black_lead;
                assert!(lead.abs() < 5.0, "{lead} under {preset:?} on {:?}", position.board());
                position.play(Move::Play(Point::new(x, y))).unwrap();
            }
        }
    }
}

#[test]
fn each_handicap_stone_is_worth_about_a_move() {
    for stones in [2, 5, 9] {
        let settings = Settings::builder().handicap(stones).komi(0.0).build().unwrap();
        let lead = estimate(&Position::start(&settings), &settings, &|| false).unwrap().black_lead;
        let each = lead / (stones as f32 - 0.5);
        assert!((9.0..18.0).contains(&each), "{lead} for {stones} stones");
    }
}

#[test]
fn free_handicap_stones_count_before_they_are_placed() {
    let lead = |position: &Position, settings: &Settings| {
        estimate(position, settings, &|| false).unwrap().black_lead
    };
    for (lines, stones) in [(19, 2), (19, 4), (19, 9), (13, 4), (9, 4)] {
        let size = Size::new(lines, lines).unwrap();
        let asked = || Settings::builder().size(size).handicap(stones);
        let free = asked().preset(Preset::Chinese).build().unwrap();
        let mut position = Position::start(&free);
        // A record gives an empty board, with no word of placements.
        let read = Position::new(*position.board(), Color::Black, free.rules()).unwrap();
        let mut leads = vec![lead(&read, &free)];
        for point in asked().build().unwrap().fixed_stones().iter() {
            leads.push(lead(&position, &free));
            position.play(Move::Play(point)).unwrap();
        }
        let placed = lead(&position, &free);
        assert!(leads.iter().all(|it| (it / placed - 1.0).abs() < 0.2), "{leads:?}, then {placed}");
    }
}

#[test]
fn two_passes_make_the_estimate_the_count_where_the_board_is_counted_as_it_stands() {
    let board = Diagram::new(".X.XO.x.O.O XXXXOOOOOOO").board;
    let settings = Settings::builder()
        .size(board.size())
        .preset(Preset::TrompTaylor)
        .komi(0.5)
        .build()
        .unwrap();
    let mut position = Position::new(board, Color::Black, settings.rules()).unwrap();
    let mut after_a_pass = || {
        position.play(Move::Pass).unwrap();
        estimate(&position, &settings, &|| false).unwrap()
    };
    assert!(after_a_pass().ownership[6] < 0.0, "White can still capture the stone");
    let ended = after_a_pass();
    assert_eq!(ended.black_lead, -2.5);
    assert_eq!(ended.ownership[..9], [1.0, 1.0, 1.0, 1.0, -1.0, 0.0, 1.0, 0.0, -1.0]);
}

#[test]
fn a_chain_in_atari_goes_to_the_player_who_moves() {
    let text = ".X.XO.O.O
                XXXXOOOOO
                XOOO.OOOO
                XXXXO.O.O";
    let at_stake = |to_move| of(text, to_move, Preset::Club).ownership[2 * 9 + 2];
    assert_eq!(Color::BOTH.map(at_stake), [1.0, -1.0]);
}

#[test]
fn any_board_gets_the_same_bounded_estimate_every_time() {
    let mut presets = Preset::ALL.iter().cycle();
    for (width, height) in [(2, 2), (2, 25), (25, 2), (4, 7), (13, 6), (25, 25)] {
        for percent in [0, 40, 100, 250] {
            let size = Size::new(width, height).unwrap();
            let (position, settings) = random_game(size, *presets.next().unwrap(), percent);
            let first = estimate(&position, &settings, &|| false).unwrap();
            assert_eq!(first.ownership.len(), size.area());
            assert!(first.ownership.iter().all(|owned| owned.abs() <= 1.0), "{first:?}");
            assert!(first.black_lead.is_finite());
            assert_eq!(estimate(&position, &settings, &|| false), Some(first));
            assert_eq!(estimate(&position, &settings, &|| true), None);
        }
    }
}
