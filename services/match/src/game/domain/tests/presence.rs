use super::*;

const DROPPED: Hold = Hold::Absence(Cause::Dropped);

#[test]
fn a_player_who_returns_within_the_minute_has_the_clock_that_they_left() {
    let mut table = Table::opened(club());
    table.wait(s(12));
    table.leave(Black);
    assert_eq!((table.hold(), table.time_to_deadline()), (Some((DROPPED, s(60))), s(60)));
    table.wait(s(60) - TICK);
    assert_eq!(table.clock(Black).main, s(18));
    table.connect(Black, PHONE);
    assert_eq!((table.hold(), table.time_to_deadline()), (None, s(18)));
    assert_eq!([table.budget(Black), table.budget(White)], [s(120) + TICK, s(180)]);
}

#[test]
fn a_player_who_stays_away_for_the_minute_loses_by_abandonment() {
    for control in [club().control, TEN_MINUTES] {
        let mut table = Table::opened(timed(control));
        table.leave(Black);
        table.ends_after(s(60), "W+F");
        assert_eq!(table.budget(Black), s(120));
    }
}

#[test]
fn returning_too_late_is_no_use_even_if_the_timer_has_not_fired() {
    let mut table = Table::opened(club());
    table.leave(Black);
    table.skip(s(60));
    table.connect(Black, PHONE);
    assert_eq!(table.result(), "W+F");
}

#[test]
fn the_wait_for_a_backgrounded_phone_begins_only_with_its_turn() {
    let mut table = Table::opened(timed(TEN_MINUTES));
    table.leave(White);
    table.think(&[300]);
    assert_eq!((table.times(), table.budget(White)), ([s(300), s(600)], s(180)));
    table.ends_after(s(60), "B+F");
}

#[test]
fn once_the_budget_is_spent_the_clock_runs_during_the_wait() {
    let mut table = Table::opened(timed(TEN_MINUTES));
    for charged in [0, 0, 0, 20, 70] {
        table.stay_away(Black, s(50));
        assert_eq!(table.clock(Black).main, s(600 - charged));
    }
    table.leave(Black);
    assert_eq!((table.hold(), table.budget(Black)), (None, s(0)));
    table.ends_after(s(60), "W+F");
}

#[test]
fn with_no_budget_a_clock_shorter_than_the_wait_loses_on_time() {
    let mut table = Table::opened(club());
    for _ in 0..4 {
        table.stay_away(Black, s(45));
        table.think(&[0, 0]);
    }
    table.leave(Black);
    assert_eq!(table.time_to_deadline(), s(30));
    table.ends_after(s(32), "W+T");
}

#[test]
fn a_hold_that_an_undo_ends_is_still_drawn_from_the_budget() {
    let mut table = Table::opened(club());
    table.think(&[0, 0]);
    table.act(Black, Action::RequestUndo { move_count: 2 }).unwrap();
    table.leave(Black);
    table.wait(s(50));
    table.act(White, Action::AnswerUndo { move_count: 2, grant: true }).unwrap();
    assert_eq!(table.budget(Black), s(130));
}

#[test]
fn a_player_is_present_while_any_device_is() {
    let mut table = Table::opened(club());
    table.connect(Black, LAPTOP);
    table.leave(Black);
    assert_eq!(table.hold(), None);
    table.unlink(Black, LAPTOP, s(0), Cause::Dropped);
    assert_eq!(table.hold(), Some((DROPPED, s(60))));
}

#[test]
fn a_silent_drop_counts_from_the_last_sign_of_life() {
    let mut table = Table::opened(club());
    table.connect(Black, PHONE);
    table.wait(s(25));
    table.unlink(Black, PHONE, s(10), Cause::Dropped);
    assert_eq!((table.clock(Black).main, table.budget(Black)), (s(15), s(170)));
    table.ends_after(s(50), "W+F");
}

#[test]
fn a_command_is_a_later_sign_of_life_than_a_silent_stream() {
    let decline = Action::AnswerUndo { move_count: 1, grant: false };
    for action in [Action::Say, Action::RequestUndo { move_count: 0 }, decline] {
        let mut table = Table::opened(club());
        table.act(White, Action::RequestUndo { move_count: 1 }).unwrap();
        table.connect(Black, PHONE);
        table.wait(s(8));
        table.act(Black, action).unwrap();
        table.wait(s(2));
        table.unlink(Black, PHONE, s(10), Cause::Dropped);
        assert_eq!(table.clock(Black).main, s(22), "{action:?}");
    }
}

#[test]
fn a_silent_drop_that_is_noticed_after_the_flag_saves_nobody() {
    let mut table = Table::opened(club());
    table.connect(Black, PHONE);
    table.skip(s(32));
    table.unlink(Black, PHONE, s(10), Cause::Dropped);
    assert_eq!(table.result(), "W+T");
}

#[test]
fn leaving_with_no_time_on_the_clock_holds_nothing() {
    let mut table = Table::opened(club());
    table.wait(s(30));
    table.leave(Black);
    table.ends_after(s(2), "W+T");
}

#[test]
fn any_command_brings_a_dropped_player_back_even_a_refused_one() {
    let mut table = Table::opened(club());
    table.leave(Black);
    table.wait(s(40));
    for action in [Action::Say, Action::Play(table.next(at(3, 3))), Action::Accept { revision: 1 }]
    {
        let mut table = table.clone();
        let _ = table.act(Black, action);
        assert_eq!((table.hold(), table.time_to_deadline()), (None, s(30)), "{action:?}");
        assert_eq!(table.game.seats.black.presence_state.links(), [Link::Lease]);
    }
}

#[test]
fn a_player_who_only_polls_is_judged_by_the_clock_alone() {
    let mut table = Table::opened(timed(TEN_MINUTES));
    table.unlink(Black, Link::Lease, s(0), Cause::Dropped);
    table.ends_after(s(602), "W+T");
}

#[test]
fn closing_a_stream_that_followed_a_report_is_a_drop_at_once() {
    let mut table = Table::opened(club());
    table.connect(Black, Link::Lease);
    table.leave(Black);
    assert_eq!(table.hold(), Some((DROPPED, s(60))));
}

#[test]
fn staying_present_adds_nothing_to_the_log() {
    let mut table = Table::opened(club());
    for link in [PHONE, Link::Lease] {
        assert_eq!(table.connect(Black, link).len(), 1);
        assert_eq!(table.connect(Black, link), []);
    }
}

#[test]
fn a_connection_that_flaps_without_end_is_judged_by_the_clock_alone() {
    let mut table = Table::opened(club());
    (0..2000).for_each(|_| table.leave(Black));
    assert!(table.game.sequence < 1010);
    table.ends_after(s(32), "W+T");
}

#[test]
fn correspondence_ignores_presence() {
    let mut table = Table::opened(timed(A_DAY_A_MOVE));
    table.leave(Black);
    table.ends_after(Millis::hours(24) + s(2), "W+T");
}

#[test]
fn a_lost_server_holds_the_clock_and_uses_no_budget() {
    let policy = Policy { hold_budget: s(5), ..Policy::CLUB };
    let mut table = Table::opened(Terms { policy, ..club() });
    table.connect(Black, PHONE);
    table.wait(s(12));
    table.unlink(Black, PHONE, s(2), Cause::ServerLost);
    assert_eq!(table.hold(), Some((Hold::Absence(Cause::ServerLost), s(58))));
    table.wait(s(57));
    table.connect(Black, LAPTOP);
    assert_eq!((table.time_to_deadline(), table.budget(Black)), (s(20), s(5)));
}

#[test]
fn a_lost_server_is_credited_even_if_it_is_noticed_after_the_flag() {
    let mut table = Table::opened(club());
    table.connect(Black, PHONE);
    table.skip(s(35));
    table.unlink(Black, PHONE, s(6), Cause::ServerLost);
    assert_eq!((table.result().as_str(), table.clock(Black).main), ("", s(1)));
}

#[test]
fn absence_during_counting_costs_nothing() {
    let mut table = Table::counting(club());
    table.stay_away(Black, s(170));
    table.play_on(White);
    assert_eq!((table.time_to_deadline(), table.budget(Black)), (s(30), s(180)));
}

/// White's stream closes early in a turn of Black's that takes this long. Each has an hour.
fn kept_waiting(time: Millis, cause: Cause) -> Table {
    let mut table = Table::opened(timed(TimeControl::Absolute { main: s(3600) }));
    table.connect(White, PHONE);
    table.wait(s(5));
    table.unlink(White, PHONE, s(0), cause);
    table.move_after(time - s(5), s(0)).unwrap();
    table
}

#[test]
fn a_player_who_dropped_while_kept_waiting_over_ten_minutes_is_judged_by_the_clock_alone() {
    kept_waiting(s(600), Cause::Dropped).ends_after(s(60), "B+F");
    let mut table = kept_waiting(s(600) + TICK, Cause::Dropped);
    assert_eq!((table.hold(), table.time_to_deadline()), (None, s(3600)));
    table.ends_after(s(3602), "B+T");
    assert_eq!(table.budget(White), s(180));
}

#[test]
fn once_back_from_a_long_wait_they_can_abandon_again() {
    let mut table = kept_waiting(s(700), Cause::Dropped);
    table.wait(s(100));
    table.leave(White);
    assert_eq!(table.clock(White).main, s(3500));
    table.ends_after(s(60), "B+F");
}

#[test]
fn a_server_lost_in_a_long_wait_still_holds_the_clock_but_ends_no_game() {
    kept_waiting(s(700), Cause::ServerLost).ends_after(s(60 + 3602), "B+T");
}
