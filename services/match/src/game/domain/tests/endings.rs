use super::*;

fn is_abort(table: &Table) -> bool {
    matches!(table.game.outcome(), Some(outcome @ Outcome::Abort(_)) if outcome.winner().is_none())
}

/// A game in play, one in counting, one being judged and one that is over.
fn every_phase() -> [Table; 4] {
    let policy = Policy { move_cap_per_point: 0, min_move_cap: 2, ..Policy::CLUB };
    let mut over = Table::opened(club());
    over.wait(s(32));
    [
        Table::opened(club()),
        Table::counting(club()),
        Table::opened(Terms { policy, ..club() }),
        over,
    ]
}

#[test]
fn running_out_leaving_or_resigning_before_both_have_moved_aborts() {
    for (moves, color) in [(&[][..], Black), (&[at(3, 3)], White)] {
        let mut table = Table::new(club());
        table.play(moves);
        let [mut late, mut gone, mut resigned, mut other] = [(); 4].map(|()| table.clone());
        late.ends_after(s(60 + 30 + 2), "Void");
        gone.leave(color);
        gone.ends_after(s(60), "Void");
        resigned.act(color, Action::Resign).unwrap();
        other.act(color.opponent(), Action::Resign).unwrap();
        assert!([late, gone, resigned, other].iter().all(is_abort));
    }
}

#[test]
fn handicap_stones_are_not_blacks_first_move() {
    let mut table = Table::new(Terms { settings: settings(Preset::Club, 2), ..club() });
    table.think(&[0]);
    table.ends_after(s(92), "Void");
}

#[test]
fn a_player_may_resign_at_any_time_and_once() {
    let [playing, counting, judging, _] = every_phase();
    for mut table in [playing, counting, judging] {
        table.act(White, Action::Resign).unwrap();
        assert_eq!(table.act(White, Action::Resign), NOTHING);
        assert_eq!(table.act(Black, Action::Resign), Err(Refused::GameOver));
        assert_eq!(table.result(), "B+R");
    }
}

#[test]
fn the_clocks_of_a_finished_game_stay_as_they_were() {
    let mut table = Table::opened(club());
    table.wait(s(12));
    table.act(White, Action::Resign).unwrap();
    table.wait(s(1000));
    table.send(Command::Annul).unwrap();
    assert_eq!(table.times(), [s(18), s(30)]);
}

#[test]
fn the_move_cap_is_four_moves_a_point_and_at_least_400() {
    let cap = |lines| {
        let settings = Settings::builder().size(Size::new(lines, lines).unwrap()).build().unwrap();
        Terms { settings, ..club() }.move_cap()
    };
    assert_eq!([9, 13, 19].map(cap), [400, 676, 1444]);
}

#[test]
fn a_game_that_reaches_the_cap_waits_for_the_proposal_and_is_counted_by_it() {
    let policy = Policy { move_cap_per_point: 0, min_move_cap: 27, ..Policy::CLUB };
    let mut table = Table::counting(Terms { policy, ..club() });
    table.play_on(White);
    table.play(&[at(0, 0)]);
    assert_eq!(table.try_play(PASS), Err(Refused::WrongPhase));
    assert_eq!(table.wait(Millis::hours(1000)), []);
    table.propose(&[INVADER], None);
    assert_eq!(table.result(), "B+5.5");
}

#[test]
fn a_cycle_is_no_result_on_its_third_occurrence_under_simple_ko() {
    let size = Size::new(2, 2).unwrap();
    let settings = Settings::builder().size(size).preset(Preset::Japanese).build().unwrap();
    let mut table = Table::new(Terms { settings, ..club() });
    let cycle = [at(1, 1), at(1, 0), at(0, 1), at(0, 0), at(1, 0), at(0, 0)];
    table.play(&[at(0, 0)]);
    let mut seen = vec![(*table.game.position.board(), White)];
    for played in cycle.repeat(2) {
        table.play(&[played]);
        let now = (*table.game.position.board(), table.game.position.to_move());
        seen.push(now);
        let third = seen.iter().filter(|&&earlier| earlier == now).count() == 3;
        assert_eq!(table.game.outcome(), third.then_some(&Outcome::NoResult));
    }
    assert_eq!(table.result(), "Void");
}

#[test]
fn an_annulment_strikes_out_a_game_in_any_phase_once() {
    for mut table in every_phase() {
        assert_eq!(table.send(Command::Annul), Ok(vec![Event::Finished(Outcome::Annulment)]));
        assert_eq!(table.send(Command::Annul), NOTHING);
        assert_eq!((table.game.next_deadline(), table.game.wanted_proposal()), (None, None));
        assert_eq!(table.act(Black, Action::Resign), Err(Refused::GameOver));
    }
}

#[test]
fn each_player_may_say_200_things_in_any_phase_and_no_deadline_moves() {
    for mut table in every_phase() {
        let deadline = table.game.next_deadline();
        table.wait(s(1));
        for _ in 0..200 {
            assert_eq!(table.act(Black, Action::Say), Ok(vec![Event::Said { by: Black }]));
        }
        let refused = table.act(Black, Action::Say);
        assert!(matches!(refused, Err(Refused::LimitReached { limit: 200, .. })));
        table.act(White, Action::Say).unwrap();
        assert_eq!(table.game.next_deadline(), deadline);
    }
}

#[test]
fn a_repeated_move_does_nothing_in_any_phase() {
    for mut table in every_phase() {
        let (color, played) = table.game.position.moves()[0];
        let first = Play { number: 1, position_id: Some(1), ..table.next(played) };
        assert_eq!(table.act(color, Action::Play(first)), NOTHING);
        assert!(table.act(color, Action::Play(Play { played: PASS, ..first })).is_err());
    }
}

#[test]
fn a_repeated_move_never_fells_its_players_flag() {
    let mut table = Table::opened(club());
    table.wait(s(31));
    assert_eq!(table.submit(Play { number: 1, ..table.next(at(3, 3)) }), NOTHING);
}
