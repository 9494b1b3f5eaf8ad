use super::*;

const BYO_YOMI: TimeControl = TimeControl::ByoYomi { main: s(10), period: s(30), periods: 3 };

/// Each system, and the longest that its second turn can last after an instant first.
const SYSTEMS: [(TimeControl, Millis); 5] = [
    (TimeControl::PerMove { limit: s(30) }, s(30)),
    (TEN_MINUTES, s(600)),
    (TimeControl::Fischer { main: s(60), increment: s(10), cap: None }, s(70)),
    (BYO_YOMI, s(100)),
    (TimeControl::Canadian { main: s(10), period: s(60), stones: 3 }, s(70)),
];

#[test]
fn the_deadline_shown_is_the_one_enforced() {
    for (control, limit) in SYSTEMS {
        let mut table = Table::opened(timed(control));
        assert_eq!(table.time_to_deadline(), limit, "{control:?}");
        assert!(table.clone().move_after(limit - TICK, s(0)).is_ok(), "{control:?}");
        assert_eq!(table.move_after(limit, s(0)), Err(Refused::OutOfTime), "{control:?}");
        assert_eq!(table.result(), "W+T");
    }
}

#[test]
fn a_game_ends_by_itself_two_seconds_after_zero_with_no_time_showing() {
    for (control, limit) in SYSTEMS {
        let mut table = Table::opened(timed(control));
        let white = table.clock(White);
        table.ends_after(limit + s(2), "W+T");
        assert_eq!([table.clock(Black), table.clock(White)], [Remaining::default(), white]);
        assert_eq!(table.game.next_deadline(), None);
    }
}

#[test]
fn a_byo_yomi_clock_stops_at_zero_and_play_stops_with_it() {
    let mut table = Table::opened(timed(BYO_YOMI));
    table.skip(s(100) - TICK);
    assert_eq!(table.clock(Black), Remaining { main: s(0), period: TICK, count: 1 });
    table.skip(s(3600));
    assert_eq!(table.clock(Black), Remaining::default());
    assert_eq!(table.try_play(PASS), Err(Refused::OutOfTime));
    assert_eq!((table.result().as_str(), table.game.move_count()), ("W+T", 2));
}

#[test]
fn a_fallen_flag_comes_before_a_resignation_that_the_timer_has_not_beaten() {
    let mut table = Table::opened(club());
    table.skip(s(32));
    assert_eq!(table.act(White, Action::Resign), Err(Refused::GameOver));
    assert_eq!(table.result(), "W+T");
}

#[test]
fn a_pass_is_a_move_on_the_clock() {
    let control = TimeControl::Fischer { main: s(60), increment: s(10), cap: None };
    let mut table = Table::opened(timed(control));
    table.wait(s(25));
    table.play(&[PASS]);
    table.wait(s(1));
    assert_eq!(table.times(), [s(55), s(69)]);
}

#[test]
fn a_refused_move_leaves_the_clock_running() {
    let mut table = Table::opened(club());
    table.wait(s(20));
    assert_eq!(table.try_play(at(3, 3)), Err(Refused::Illegal(Illegal::Occupied)));
    assert_eq!(table.time_to_deadline(), s(10));
}

#[test]
fn time_never_runs_backwards() {
    let mut table = Table::opened(timed(TEN_MINUTES));
    table.think(&[20]);
    table.now = Moment(5_000);
    table.play(&[PASS]);
    assert_eq!((table.game.now, table.times()), (Moment(20_000), [s(580), s(600)]));
}

#[test]
fn the_lag_quota_starts_at_three_seconds_and_gains_one_a_move_up_to_seven() {
    let mut table = Table::new(club());
    for quota in [3, 4, 5, 6, 7, 7] {
        assert_eq!(table.game.seats.black.lag_quota, s(quota));
        table.think(&[1, 1]);
    }
}

#[test]
fn lag_is_refunded_up_to_the_quota_and_the_length_of_the_turn() {
    for (turn, lag, charged, quota) in [(10, 1, 9, 4), (10, 60, 6, 1), (2, 3, 0, 3)] {
        let mut table = Table::opened(timed(TEN_MINUTES));
        table.move_after(s(turn), s(lag)).unwrap();
        assert_eq!(table.clock(Black).main, s(600 - charged));
        assert_eq!(table.game.seats.black.lag_quota, s(quota));
    }
}

#[test]
fn a_move_after_zero_counts_only_if_its_lag_puts_it_before() {
    let late = |time, lag| Table::opened(club()).move_after(time, lag).err();
    assert_eq!(late(s(31), s(1) + TICK), None);
    assert_eq!(late(s(31), s(1)), Some(Refused::OutOfTime));
    assert_eq!(late(s(32) - TICK, s(4)), None);
    assert_eq!(late(s(32), s(4)), Some(Refused::OutOfTime));
}

#[test]
fn a_flag_waits_no_longer_than_the_quota_could_refund() {
    let mut table = Table::opened(club());
    table.move_after(s(10), s(10)).unwrap();
    table.think(&[0]);
    table.ends_after(s(31), "W+T");
}

#[test]
fn each_first_move_has_a_minute_extra_and_no_later_one_does() {
    let mut table = Table::new(timed(TEN_MINUTES));
    assert_eq!((table.hold(), table.time_to_deadline()), (Some((Hold::FirstMove, s(60))), s(660)));
    table.think(&[60, 61]);
    assert_eq!(table.times(), [s(600), s(599)]);
    assert_eq!((table.hold(), table.time_to_deadline()), (None, s(600)));
}

#[test]
fn free_placement_runs_on_blacks_clock_with_no_passing() {
    let terms = Terms { settings: settings(Preset::Chinese, 3), ..timed(TEN_MINUTES) };
    let mut table = Table::new(terms);
    table.think(&[70, 5]);
    assert_eq!(table.try_play(PASS), Err(Refused::Illegal(Illegal::PassInPlacement)));
    table.think(&[5]);
    assert_eq!((table.times(), table.time_to_deadline()), ([s(580), s(600)], s(660)));
}

#[test]
fn a_game_is_by_correspondence_if_a_turn_can_last_six_hours() {
    let (six, one) = (Millis::hours(6), Millis::hours(1));
    let lasting = |turn| {
        [
            TimeControl::PerMove { limit: turn },
            TimeControl::Absolute { main: turn },
            TimeControl::Fischer { main: one, increment: one, cap: Some(turn) },
            TimeControl::Fischer { main: turn, increment: s(0), cap: None },
            TimeControl::Fischer { main: turn, increment: s(0), cap: Some(six + one) },
            TimeControl::ByoYomi { main: turn - one.times(3), period: one, periods: 3 },
            TimeControl::Canadian { main: turn - one, period: one, stones: 10 },
        ]
    };
    assert_eq!(lasting(six).map(|control| timed(control).is_live()), [false; 7]);
    assert_eq!(lasting(six - TICK).map(|control| timed(control).is_live()), [true; 7]);
}

#[test]
fn the_pace_counts_what_a_hundred_moves_can_bank() {
    let is_live =
        |increment| timed(TimeControl::Fischer { main: s(600), increment, cap: None }).is_live();
    assert_eq!([s(1800), s(210), s(210) - TICK].map(is_live), [false, false, true]);
}

#[test]
fn correspondence_has_a_day_a_move_and_no_extra_for_the_first() {
    let table = Table::new(timed(A_DAY_A_MOVE));
    assert_eq!((table.hold(), table.time_to_deadline()), (None, Millis::hours(24)));
}

#[test]
fn correspondence_reminds_once_a_turn_at_four_fifths_of_the_time() {
    let mut table = Table::opened(timed(A_DAY_A_MOVE));
    for _ in Color::BOTH {
        assert_eq!(table.wait(s(69_120) - TICK), []);
        assert_eq!(table.wait(TICK), [Event::Reminded]);
        assert_eq!(table.wait(s(17_280) - TICK), []);
        table.think(&[0]);
    }
}

#[test]
fn a_live_game_has_no_reminder() {
    assert_eq!(Table::opened(timed(TEN_MINUTES)).wait(s(600)), []);
}
