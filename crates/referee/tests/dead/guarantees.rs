//! What holds on every board.

use std::cell::Cell;

use hoshi_go::{
    Board, Color, Illegal, Move, Point, PointSet, Position, Preset, Settings, Size,
    UnconditionalLife,
};
use hoshi_referee::dead::propose;

/// A seeded game of random moves, of about `percent` of the board's points.
pub fn random_game(size: Size, preset: Preset, percent: usize) -> (Position, Settings) {
    let settings = Settings::builder().size(size).preset(preset).build().unwrap();
    let mut position = Position::start(&settings);
    let mut state = (size.area() * 1000 + percent) as u64;
    for _ in 0..size.area() * percent / 100 {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let legal = position.legal_points();
        let point = legal.iter().nth((state >> 33) as usize % legal.len().max(1));
        position.play(point.map_or(Move::Pass, Move::Play)).unwrap();
    }
    (position, settings)
}

#[test]
fn a_proposal_is_consistent_on_boards_of_every_shape() {
    let sides = [(2, 2), (2, 3), (3, 3), (2, 25), (25, 2), (4, 7), (9, 9), (13, 6), (25, 25)];
    let mut presets = Preset::ALL.iter().cycle();
    let mut unconditional = 0;
    for (width, height) in sides {
        for percent in [0, 60, 100, 130, 250] {
            let size = Size::new(width, height).unwrap();
            let (position, settings) = random_game(size, *presets.next().unwrap(), percent);
            let board = position.board();
            let proposal = propose(&position, &settings, &|| false).unwrap();

            let mut listed = PointSet::EMPTY;
            for chain in &proposal.chains {
                assert!(chain.stones.is_subset(&(board.stones(chain.color) - listed)));
                assert_eq!(board.chains_at(&chain.stones), chain.stones);
                assert_eq!(chain.dead, chain.stones.intersects(&proposal.dead));
                assert!((0.5..=1.0).contains(&chain.confidence), "{chain:?} on {board:?}");
                listed |= chain.stones;
            }
            assert_eq!(listed, board.occupied());
            assert_eq!(proposal.score.dead, proposal.dead);
            assert!(proposal.unsettled.is_subset(&board.without(&proposal.dead).empty()));
            assert!((0.0..=1.0).contains(&proposal.winner_confidence));
            for color in Color::BOTH {
                let alive = UnconditionalLife::of(board, color, false).stones;
                assert!(!alive.intersects(&proposal.dead), "{board:?}");
                unconditional += alive.len();
            }
        }
    }
    assert!(unconditional > 0, "no game reached an unconditionally alive chain");
}

#[test]
fn the_same_position_gets_the_same_proposal_on_any_thread() {
    let (position, settings) = random_game(Size::new(9, 9).unwrap(), Preset::Club, 90);
    let judge = || propose(&position, &settings, &|| false).unwrap();
    let first = judge();
    assert!(first.chains.iter().any(|chain| chain.confidence < 0.9), "chance plays no part here");
    assert_eq!(judge(), first);
    assert_eq!(std::thread::scope(|scope| scope.spawn(judge).join().unwrap()), first);
}

#[test]
fn cancelling_stops_the_work_at_once_at_any_stage() {
    let (position, settings) = random_game(Size::new(7, 7).unwrap(), Preset::Club, 90);
    let cancel_at = |limit: usize| {
        let polls = Cell::new(0);
        let cancelled = || {
            polls.set(polls.get() + 1);
            polls.get() >= limit
        };
        (propose(&position, &settings, &cancelled).is_some(), polls.get())
    };
    let (answered, polls) = cancel_at(usize::MAX);
    assert!(answered && polls > 200, "only {polls} polls, so nothing was read out");
    for limit in [1, 30, 65, 100, polls / 2, polls] {
        assert_eq!(cancel_at(limit), (false, limit));
    }
}

#[test]
fn a_ko_that_superko_forbids_retaking_stays_won_after_two_passes() {
    let board: Board = "...XO....
                        ...XO....
                        ...XO....
                        ..XO.O...
                        ...XO....
                        ...XO....
                        ...XO...."
        .parse()
        .unwrap();
    let (taken, retake) = (Point::new(4, 3), Move::Play(Point::new(3, 3)));
    let after_two_passes = |preset| {
        let settings = Settings::builder().size(board.size()).preset(preset).build().unwrap();
        let mut position = Position::new(board, Color::Black, settings.rules()).unwrap();
        for next in [Move::Play(taken), Move::Pass, Move::Pass] {
            position.play(next).unwrap();
        }
        let chains = propose(&position, &settings, &|| false).unwrap().chains;
        (
            position.check(retake),
            chains.into_iter().find(|chain| chain.stones.contains(taken)).unwrap(),
        )
    };

    let (retaking, stone) = after_two_passes(Preset::Club);
    assert_eq!(retaking, Err(Illegal::Superko));
    assert!(!stone.dead && stone.confidence > 0.95, "{stone:?}");

    let (retaking, stone) = after_two_passes(Preset::Japanese);
    assert_eq!(retaking, Ok(()));
    assert!(stone.confidence <= 0.8, "{stone:?}");
}
