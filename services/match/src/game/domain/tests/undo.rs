use super::*;

fn ask(table: &mut Table, color: Color, move_count: usize) -> Answer {
    table.act(color, Action::RequestUndo { move_count })
}

fn answer(table: &mut Table, color: Color, move_count: usize, grant: bool) -> Answer {
    table.act(color, Action::AnswerUndo { move_count, grant })
}

fn undo(table: &mut Table, move_count: usize) {
    ask(table, Black, move_count).unwrap();
    answer(table, White, move_count, true).unwrap();
}

/// Plays an undone move on purpose.
fn again(table: &mut Table, played: Move) -> Answer {
    table.submit(Play { position_id: Some(table.game.position_id), ..table.next(played) })
}

#[test]
fn an_undo_gives_each_player_back_their_own_clock() {
    let control = TimeControl::ByoYomi { main: s(20), period: s(10), periods: 5 };
    let mut table = Table::new(timed(control));
    let state = |table: &Table| {
        let seats =
            Color::BOTH.map(|color| (table.clock(color), table.game.seats[color].lag_quota));
        (seats, *table.game.position.board(), table.time_to_deadline())
    };
    let mut states = Vec::new();
    for seconds in [65, 62, 7, 31, 25, 12, 3] {
        states.push(state(&table));
        table.move_after(s(seconds), Millis(300)).unwrap();
    }
    table.wait(s(4));
    for (move_count, then) in states.into_iter().enumerate() {
        let mut table = table.clone();
        undo(&mut table, move_count);
        assert_eq!(state(&table), then, "back to {move_count} moves");
    }
}

#[test]
fn an_undo_restores_the_captures_the_ko_ban_and_the_repetition_history() {
    let mut table = Table::new(club());
    table.play(&KO);
    table.play(&[at(1, 1), at(5, 5)]);
    undo(&mut table, 10);
    assert_eq!(table.try_play(at(2, 1)), Err(Refused::Illegal(Illegal::Ko)));
    undo(&mut table, 9);
    assert_eq!(table.game.position.captures(), ByColor::default());
    again(&mut table, at(1, 1)).unwrap();
    again(&mut table, at(5, 5)).unwrap();
}

#[test]
fn an_undone_pass_does_not_count_towards_two() {
    let mut table = Table::opened(club());
    table.play(&[PASS]);
    undo(&mut table, 2);
    again(&mut table, PASS).unwrap();
    assert!(table.game.timing().is_some());
}

#[test]
fn it_takes_the_opponents_consent_to_that_very_request() {
    let mut table = Table::opened(club());
    assert_eq!(answer(&mut table, Black, 1, true), Err(Refused::NoUndoRequest));
    ask(&mut table, White, 1).unwrap();
    assert_eq!(ask(&mut table, White, 1), NOTHING);
    assert_eq!(answer(&mut table, White, 1, true), Err(Refused::NoUndoRequest));
    assert_eq!(answer(&mut table, Black, 0, true), Err(Refused::NoUndoRequest));
    assert_eq!(answer(&mut table, Black, 1, false), Ok(vec![Event::UndoDeclined]));
    assert_eq!(answer(&mut table, Black, 1, true), Err(Refused::NoUndoRequest));
}

#[test]
fn a_request_stops_no_clock_and_a_move_withdraws_it() {
    let mut table = Table::opened(club());
    ask(&mut table, Black, 0).unwrap();
    table.clone().ends_after(s(32), "W+T");
    table.think(&[1]);
    assert_eq!(answer(&mut table, White, 0, true), Err(Refused::NoUndoRequest));
}

#[test]
fn a_rated_game_allows_none() {
    let mut table = Table::opened(Terms { rated: true, ..club() });
    assert_eq!(ask(&mut table, White, 1), Err(Refused::UndoInRatedGame));
}

#[test]
fn it_goes_neither_forwards_nor_back_past_a_counting() {
    let mut table = Table::counting(club());
    assert_eq!(ask(&mut table, Black, 25), Err(Refused::WrongPhase));
    table.play_on(Black);
    table.think(&[0]);
    for move_count in [25, 27, usize::MAX] {
        assert_eq!(ask(&mut table, Black, move_count), Err(Refused::UndoOutOfRange));
    }
    undo(&mut table, 26);
}

#[test]
fn a_delayed_copy_of_an_undone_move_does_not_land() {
    let mut table = Table::opened(club());
    let slip = Play { position_id: Some(table.game.position_id), ..table.next(at(0, 0)) };
    table.submit(slip).unwrap();
    undo(&mut table, 2);
    assert_eq!(table.submit(slip), Err(Refused::StalePosition));
}

#[test]
fn nor_does_one_that_names_no_position_however_late_it_comes() {
    let mut table = Table::opened(club());
    table.play(&[at(0, 0), PASS]);
    undo(&mut table, 2);
    for (undone, other) in [(at(0, 0), at(1, 1)), (PASS, at(2, 2))] {
        let position_id = table.game.position_id;
        assert_eq!(table.try_play(undone), Err(Refused::UndoneMove { position_id }));
        again(&mut table.clone(), undone).unwrap();
        table.play(&[other]);
    }
    table.play(&[at(0, 0), PASS]);
}

#[test]
fn each_player_may_ask_twenty_times() {
    let mut table = Table::opened(club());
    for request in 0..20 {
        ask(&mut table, Black, request % 2).unwrap();
    }
    assert!(matches!(ask(&mut table, Black, 0), Err(Refused::LimitReached { limit: 20, .. })));
    ask(&mut table, White, 0).unwrap();
}
