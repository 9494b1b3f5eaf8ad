use super::*;

/// White, who has lost, plays on after Black has left. Black is to move.
fn resumed() -> Table {
    let mut table = Table::counting(club());
    table.play_on(White);
    table
}

/// The same, but White is to move first and puts a stone on the board.
fn resumed_with_a_stone() -> Table {
    let mut table = resumed();
    table.play(&[at(3, 0), PASS, PASS]);
    table.propose(&[INVADER], Some(Black));
    table.play_on(White);
    table.play(&[at(1, 2)]);
    table
}

#[test]
fn the_opponent_of_the_last_passer_moves_and_only_their_clock_runs() {
    for presser in Color::BOTH {
        for (moves, times) in
            [(&[PASS, PASS][..], [s(593), s(600)]), (&[at(0, 0), PASS, PASS], [s(600), s(593)])]
        {
            let mut table = Table::opened(timed(TEN_MINUTES));
            table.play(moves);
            table.wait(s(100));
            table.play_on(presser);
            table.wait(s(7));
            assert_eq!(table.times(), times);
        }
    }
}

#[test]
fn it_takes_two_new_passes_to_count_again() {
    let mut table = resumed();
    table.play(&[PASS]);
    assert!(table.game.timing().is_some());
    table.play(&[PASS]);
    assert!(table.game.scoring().is_some());
}

#[test]
fn a_ko_ban_outlasts_two_passes_and_a_resumption() {
    for (preset, retaking) in [(Preset::Club, Some(Illegal::Superko)), (Preset::Japanese, None)] {
        let mut table = Table::new(under(preset));
        table.play(&KO);
        table.play(&[at(1, 1)]);
        assert_eq!(table.try_play(at(2, 1)), Err(Refused::Illegal(Illegal::Ko)));
        table.play(&[PASS, PASS]);
        table.play_on(Black);
        assert_eq!(table.try_play(at(2, 1)).err(), retaking.map(Refused::Illegal));
    }
}

#[test]
fn editing_cannot_block_play_on_and_a_repeat_resumes_once() {
    let mut table = Table::counting(club());
    let play_on = Action::PlayOn { revision: table.game.revision };
    table.mark(White, INVADER, false).unwrap();
    assert_eq!(table.act(Black, play_on), Ok(vec![Event::Resumed { by: Some(Black) }]));
    assert_eq!(table.act(Black, play_on), NOTHING);
    assert_eq!(table.act(White, play_on), NOTHING);
}

#[test]
fn a_sure_winner_who_has_left_gets_the_count_whether_by_time_or_abandonment() {
    resumed().ends_after(s(32), "B+5.5");
    let mut table = resumed();
    table.leave(Black);
    table.ends_after(s(60), "B+5.5");
}

#[test]
fn nor_can_they_be_robbed_by_an_edit_and_the_deadline() {
    let mut table = Table::counting(club());
    table.mark(White, INVADER, false).unwrap();
    table.ends_after(s(180 + 32), "B+5.5");
}

#[test]
fn a_winner_who_has_moved_since_or_resigns_is_not_protected() {
    let mut table = resumed();
    table.play(&[PASS, at(1, 2)]);
    table.ends_after(s(32), "W+T");
    let mut table = resumed();
    table.act(Black, Action::Resign).unwrap();
    assert_eq!(table.result(), "W+R");
}

#[test]
fn a_proposed_winner_is_protected_though_the_server_was_not_sure() {
    let mut table = Table::passed(club());
    table.propose(&[INVADER], None);
    table.play_on(White);
    table.ends_after(s(32), "B+5.5");
}

#[test]
fn a_proposed_loser_is_not_protected() {
    let mut table = Table::passed(club());
    table.propose(&[], None);
    table.play_on(White);
    table.ends_after(s(32), "W+T");
}

#[test]
fn until_a_quarter_of_the_board_is_played_only_a_sure_winner_is_protected() {
    // A quarter of 49 points is more than 12 stones. Black has a wall, and White a corner.
    let black = [0, 1, 2, 3, 4, 5, 6].map(|y| at(4, y));
    let white = [0, 1, 2, 3, 4, 5].map(|y| at(6, y));
    for (stones, sure_winner, wins) in
        [(12, None, false), (12, Some(Black), true), (13, None, true)]
    {
        let mut table = Table::new(club());
        for (index, stone) in black.into_iter().enumerate() {
            table.play(&[stone, if index < stones - 7 { white[index] } else { PASS }]);
        }
        table.play(&[PASS]);
        table.propose(&[], sure_winner);
        table.play_on(White);
        table.play(&[PASS]);
        table.wait(s(32));
        assert_eq!(table.game.outcome().unwrap().winner() == Some(Black), wins, "{stones} stones");
    }
}

#[test]
fn after_a_new_stone_the_count_stands_unless_the_server_is_sure_that_it_turned_the_game() {
    for (sure_winner, result) in [(Some(Black), "B+6.5"), (None, "B+6.5"), (Some(White), "W+T")] {
        let mut table = resumed_with_a_stone();
        table.wait(s(32));
        assert_eq!(table.game.wanted_proposal(), Some(table.game.move_count()));
        assert_eq!(table.try_play(PASS), Err(Refused::WrongPhase));
        table.propose(&[], sure_winner);
        assert_eq!(table.result(), result);
    }
}

#[test]
fn playing_on_before_the_proposal_robs_nobody() {
    for arrives_after in [s(1), s(1000)] {
        let mut table = Table::passed(club());
        table.play_on(White);
        table.wait(arrives_after);
        assert_eq!(table.result(), "");
        table.propose(&[INVADER], Some(Black));
        table.wait(s(32));
        assert_eq!(table.result(), "B+5.5");
    }
}

#[test]
fn a_late_proposal_for_the_opponent_lets_the_flag_stand() {
    let mut table = Table::passed(club());
    table.play_on(White);
    table.wait(s(1000));
    table.propose(&[], None);
    assert_eq!((table.result().as_str(), table.clock(Black)), ("W+T", Remaining::default()));
}
