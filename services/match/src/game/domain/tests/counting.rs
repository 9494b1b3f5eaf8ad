use super::*;

#[test]
fn two_passes_stop_the_clocks_and_the_server_proposes() {
    let mut table = Table::counting(timed(TEN_MINUTES));
    table.wait(s(100));
    assert_eq!(table.times(), [s(600), s(600)]);
    assert_eq!(table.marks(), stones(&[INVADER]));
    assert_eq!(table.game.score(table.marks()).unwrap().to_string(), "B+5.5");
    assert_eq!(table.try_play(at(0, 0)), Err(Refused::WrongPhase));
}

#[test]
fn two_passes_end_play_in_a_handicap_game() {
    for (preset, placements) in [(Preset::Club, 0), (Preset::Chinese, 2)] {
        let mut table = Table::new(Terms { settings: settings(preset, 2), ..club() });
        table.think(&[0, 0][..placements]);
        assert_eq!(table.game.position.to_move(), White);
        table.play(&[PASS, PASS]);
        assert!(table.game.scoring().is_some(), "{preset:?}");
    }
}

#[test]
fn passes_with_a_stone_between_them_do_not() {
    let mut table = Table::opened(club());
    table.play(&[PASS, at(0, 0), PASS]);
    assert!(table.game.timing().is_some());
}

#[test]
fn the_second_acceptance_ends_the_game_at_once() {
    let mut table = Table::counting(club());
    table.accept(White).unwrap();
    assert_eq!((table.accept(White), table.result().as_str()), (NOTHING, ""));
    table.accept(Black).unwrap();
    assert_eq!((table.result().as_str(), table.game.next_deadline()), ("B+5.5", None));
    assert_eq!(table.accept(Black), NOTHING);
}

#[test]
fn naming_a_stone_marks_its_whole_chain() {
    let mut table = Table::new(club());
    table.play(&[at(0, 0), at(5, 5), at(0, 1), PASS, PASS]);
    table.mark(White, (0, 0), true).unwrap();
    assert_eq!(table.marks(), stones(&[(0, 0), (0, 1)]));
    table.mark(Black, (0, 1), false).unwrap();
    assert_eq!(table.marks(), PointSet::EMPTY);
}

#[test]
fn an_empty_point_or_an_unconditionally_alive_chain_cannot_be_marked_dead() {
    let mut table = Table::counting(club());
    assert_eq!(table.mark(White, (0, 0), true), Err(Refused::NoStone(Point::new(0, 0))));
    let alive = Refused::UnconditionallyAlive(Point::new(3, 3));
    assert_eq!(table.mark(White, (3, 3), true), Err(alive));
}

#[test]
fn not_even_the_server_can_call_such_a_chain_dead() {
    let mut table = Table::passed(club());
    table.propose(&[INVADER, (3, 3), (0, 0), (20, 20)], None);
    assert_eq!(table.marks(), stones(&[INVADER]));
}

#[test]
fn only_a_real_change_makes_a_revision_and_clears_acceptances() {
    let mut table = Table::counting(club());
    let revision = table.game.revision;
    table.accept(Black).unwrap();
    assert_eq!(table.mark(White, INVADER, true), NOTHING);
    assert!(table.game.scoring().unwrap().accepted.black);

    table.mark(White, INVADER, false).unwrap();
    table.accept(White).unwrap();
    let stale = Refused::StaleRevision { expected: revision + 1 };
    assert_eq!(table.act(Black, Action::Accept { revision }), Err(stale));
    assert_eq!(table.result(), "");
    table.accept(Black).unwrap();
    assert_eq!(table.result(), "W+8.5");
}

#[test]
fn a_revision_is_never_reused_in_a_later_counting() {
    let mut table = Table::counting(club());
    let revision = table.game.revision;
    table.play_on(White);
    table.play(&[PASS, PASS]);
    let stale = Err(Refused::StaleRevision { expected: revision + 1 });
    assert_eq!(table.act(Black, Action::Accept { revision }), stale);
    assert_eq!(table.act(White, Action::PlayOn { revision }), stale);
}

#[test]
fn each_player_has_fifty_changes() {
    let mut table = Table::counting(club());
    for change in 0..50 {
        table.mark(White, INVADER, change % 2 == 1).unwrap();
    }
    let refused = table.mark(White, INVADER, false);
    assert!(matches!(refused, Err(Refused::LimitReached { limit: 50, .. })));
    assert_eq!(table.mark(White, INVADER, true), NOTHING);
    table.mark(Black, INVADER, false).unwrap();
}

#[test]
fn silence_accepts_the_proposal_after_three_minutes_or_a_day() {
    Table::counting(club()).ends_after(s(180), "B+5.5");
    Table::counting(timed(A_DAY_A_MOVE)).ends_after(Millis::hours(24), "B+5.5");
}

#[test]
fn silence_never_accepts_an_edit_and_edits_do_not_extend_the_deadline() {
    let mut table = Table::counting(club());
    table.wait(s(179));
    table.mark(White, INVADER, false).unwrap();
    table.accept(White).unwrap();
    assert_eq!(table.wait(s(1) - TICK), []);
    assert_eq!(table.wait(TICK), [Event::Resumed { by: None }]);
}

#[test]
fn marks_edited_back_to_the_proposal_stand_only_if_every_editor_has_accepted() {
    for (accepting, result) in [(None, ""), (Some(Black), ""), (Some(White), "B+5.5")] {
        let mut table = Table::counting(club());
        table.mark(White, INVADER, false).unwrap();
        table.mark(White, INVADER, true).unwrap();
        if let Some(color) = accepting {
            table.accept(color).unwrap();
        }
        table.wait(s(180));
        assert_eq!(table.result(), result, "{accepting:?}");
        assert_eq!(table.game.timing().is_some(), result.is_empty());
    }
}

#[test]
fn with_no_proposal_marks_start_from_what_is_proved_and_players_can_agree() {
    let mut table = Table::passed(club());
    table.play_on(White);
    // Two stones make the corner a two-point eye, in which nothing can live.
    table.play(&[at(0, 1), at(0, 0), at(1, 1), PASS, PASS]);
    assert_eq!(table.marks(), stones(&[(0, 0)]));
    assert_eq!(table.wait(Millis::hours(1000)), []);
    table.mark(Black, INVADER, true).unwrap();
    table.accept(Black).unwrap();
    table.accept(White).unwrap();
    assert_eq!((table.result().as_str(), table.game.wanted_proposal()), ("B+5.5", None));
}

#[test]
fn a_late_proposal_is_a_new_revision_with_the_full_time_to_look_at_it() {
    let mut table = Table::passed(club());
    table.accept(White).unwrap();
    table.wait(s(1000));
    table.propose(&[INVADER], None);
    table.accept(Black).unwrap();
    table.ends_after(s(180), "B+5.5");
}

#[test]
fn a_late_proposal_leaves_the_players_edits_alone() {
    let mut table = Table::passed(club());
    table.mark(Black, INVADER, true).unwrap();
    table.accept(Black).unwrap();
    table.propose(&[], None);
    table.accept(White).unwrap();
    assert_eq!(table.result(), "B+5.5");
}

#[test]
fn a_repeated_proposal_or_one_for_another_board_is_ignored() {
    let counted = Table::passed(club()).game;
    let propose = |move_count| Command::Propose {
        move_count,
        last_move: counted.sequence_of_move(move_count),
        proposal: Proposal::default(),
    };
    assert_eq!(Table::passed(club()).send(propose(24)), NOTHING);
    assert_eq!(Table::counting(club()).send(propose(26)), NOTHING);
}

#[test]
fn tromp_taylor_counts_the_board_as_it_stands() {
    assert_eq!(Table::passed(under(Preset::TrompTaylor)).result(), "W+8.5");
}

#[test]
fn one_change_marks_both_ways_and_only_the_revision_that_it_names() {
    let mut table = Table::new(club());
    table.play(&[at(0, 0), at(5, 5), at(0, 1), PASS, PASS]);
    table.mark(White, (0, 0), true).unwrap();
    let (seen, dead, alive) = (table.game.revision, stones(&[(5, 5)]), stones(&[(0, 0)]));
    let mark = |dead, revision| Action::Mark { dead, alive, revision: Some(revision) };

    let stale = table.act(Black, mark(dead, seen - 1));
    assert_eq!(stale, Err(Refused::StaleRevision { expected: seen }));
    let torn = table.act(Black, mark(stones(&[(0, 1)]), seen));
    assert!(matches!(torn, Err(Refused::MarkedBothWays(_))));
    table.act(Black, mark(dead, seen)).unwrap();
    assert_eq!((table.marks(), table.game.revision), (dead, seen + 1));
}
