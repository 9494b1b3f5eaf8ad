//! Agreed pauses, vacations and conditional moves.

use super::*;

const HOUR: Millis = Millis::hours(1);

fn paused(mut table: Table) -> Table {
    table.act(White, Action::RequestPause).unwrap();
    table.act(Black, Action::AnswerPause { grant: true }).unwrap();
    table
}

fn go_away(table: &mut Table, color: Color, time: Millis) {
    table.send(Command::Vacation { color, until: table.now + time }).unwrap();
}

#[test]
fn a_live_pause_ends_after_ten_minutes_or_a_minute_s_notice_and_refills_nothing() {
    let mut table = Table::opened(club());
    table.wait(s(20));
    assert_eq!(table.act(Black, Action::AnswerPause { grant: true }), Err(Refused::NoPauseRequest));
    let mut table = paused(table);
    assert_eq!(table.hold(), Some((Hold::Pause, s(600))));
    table.clone().ends_after(s(600 + 10 + 2), "W+T");
    table.wait(s(100));
    table.act(White, Action::EndPause).unwrap();
    assert_eq!((table.times(), table.time_to_deadline()), ([s(10), s(30)], s(70)));
    table.ends_after(s(60 + 10 + 2), "W+T");
}

#[test]
fn a_player_who_leaves_during_a_pause_has_the_whole_wait_after_it() {
    let mut table = paused(Table::opened(club()));
    table.leave(Black);
    table.ends_after(s(600 + 60), "W+F");
}

#[test]
fn a_vacation_stops_only_its_player_s_clock_and_a_counting_that_waits_on_them() {
    let mut table = Table::opened(timed(A_DAY_A_MOVE));
    go_away(&mut table, White, HOUR.times(100));
    table.wait(HOUR.times(10));
    assert_eq!(table.times(), [HOUR.times(14), HOUR.times(24)]);
    table.play(&[at(0, 0)]);
    assert_eq!(table.hold(), Some((Hold::Vacation, HOUR.times(90))));
    table.ends_after(HOUR.times(90 + 24) + s(2), "B+T");

    let mut table = Table::counting(timed(A_DAY_A_MOVE));
    go_away(&mut table, White, HOUR.times(100));
    table.ends_after(HOUR.times(100 + 24), "B+5.5");
}

#[test]
fn lines_are_followed_until_another_move_or_an_undo() {
    let mut table = Table::opened(timed(A_DAY_A_MOVE));
    let line = vec![at(0, 0), at(1, 1), at(2, 2), at(5, 5)];
    let lines = Lines::new(&table.game, White, 3, vec![line, vec![PASS, at(6, 6)]]).unwrap();
    let play = |table: &mut Table, played| {
        let answer = lines.answer(&table.game, played);
        table.submit(Play { answer, ..table.next(played) }).unwrap().len()
    };
    assert_eq!(play(&mut table, at(0, 0)), 2);
    assert_eq!(play(&mut table.clone(), at(2, 2)), 2);
    assert_eq!(play(&mut table.clone(), PASS), 1);
    table.act(Black, Action::RequestUndo { move_count: 2 }).unwrap();
    table.act(White, Action::AnswerUndo { move_count: 2, grant: true }).unwrap();
    assert_eq!(lines.answer(&table.game, at(0, 0)), None);
}

#[test]
fn a_line_must_be_whole_legal_and_at_one_with_the_others() {
    let game = Table::opened(timed(A_DAY_A_MOVE)).game;
    let refusal = |lines: &[&[Move]]| {
        Lines::new(&game, White, 3, lines.iter().map(|line| line.to_vec()).collect()).unwrap_err()
    };
    assert!(matches!(refusal(&[&[at(0, 0)]]), Refused::BadLine { index: 0, .. }));
    assert!(matches!(refusal(&[&[at(0, 0), at(0, 0)]]), Refused::IllegalInLine { place: 1, .. }));
    let at_odds = refusal(&[&[at(0, 0), at(1, 1)], &[at(0, 0), at(2, 2)]]);
    assert!(matches!(at_odds, Refused::BadLine { index: 1, .. }));
    assert_eq!(Lines::new(&game, Black, 3, Vec::new()), Err(Refused::NotWaiting));
}
