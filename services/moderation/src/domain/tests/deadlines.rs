use hoshi_proto::v1::CaseState;

use super::*;
use crate::domain::sla::Report;
use crate::stored::Promise;

#[test]
fn the_alarms_come_at_two_three_and_four_hours_to_the_millisecond_and_once() {
    let mut update = filed();
    assert_eq!(update.kinds(), [Kind::Filed]);
    for (hours, alarm) in [(2, Kind::Warned), (3, Kind::Escalated), (4, Kind::Breached)] {
        assert_eq!(update.case.next_deadline(), Some(hours * HOUR_MS));
        assert_eq!(update.at(hours * HOUR_MS - 1).kinds(), []);
        update = update.at(hours * HOUR_MS);
        assert_eq!((update.kinds(), update.tasks.len()), (vec![alarm], 1));
        assert_eq!(update.at(hours * HOUR_MS).kinds(), []);
    }
    assert_eq!(update.case.next_deadline(), None);
}

#[test]
fn an_outage_forgives_no_alarm() {
    let update = filed().at(30 * DAY_MS);
    assert_eq!(update.kinds(), [Kind::Warned, Kind::Escalated, Kind::Breached]);
    assert_eq!(update.case.round().due_ms, 4 * HOUR_MS);
}

#[test]
fn an_answer_in_the_last_millisecond_is_in_time_and_one_at_four_hours_is_not() {
    let in_time = filed().at(4 * HOUR_MS - 1).dismissed();
    assert!(!in_time.kinds().contains(&Kind::Breached));
    assert_eq!(in_time.at(DAY_MS).kinds(), []);
    // No timer has fired, and the breach is still recorded before the answer.
    let late = filed().at(4 * HOUR_MS).dismissed();
    assert_eq!(late.kinds()[2..], [Kind::Breached, Kind::Claimed, Kind::Dismissed]);
}

#[test]
fn neither_a_claim_nor_an_addition_stops_the_clock() {
    let mut update = filed().at(4 * HOUR_MS - MINUTE_MS).claimed("ann");
    update.add("And another thing", None).unwrap();
    assert_eq!(update.at(4 * HOUR_MS).kinds(), [Kind::Breached]);
}

#[test]
fn a_question_stops_the_clock_and_the_case_comes_back_if_nobody_replies() {
    let mut update = filed().at(HOUR_MS).claimed("ann");
    update.ask(&moderator("ann"), &written("When?")).unwrap();
    let back_ms = HOUR_MS + 3 * DAY_MS;
    let waiting = update.at(back_ms - 1);
    assert_eq!((waiting.case.state(), waiting.kinds()), (CaseState::AwaitingReporter, vec![]));
    assert_eq!(update.at(back_ms).kinds(), [Kind::Reopened]);
    assert_eq!(update.at(back_ms + HOUR_MS).case.round().due_ms, back_ms + 4 * HOUR_MS);
}

#[test]
fn the_report_draws_the_line_where_the_alarms_do() {
    let now = 10 * HOUR_MS;
    let mut report = Report::new(0..now, 2);
    for (open_ms, wait_ms) in [
        (0, Some(MINUTE_MS)),
        (0, Some(4 * HOUR_MS - 1)),
        (5 * HOUR_MS - 1, Some(4 * HOUR_MS)),
        (5 * HOUR_MS, Some(HOUR_MS)),
        (6 * HOUR_MS, None),
        (6 * HOUR_MS + 1, None),
    ] {
        let answer_ms = wait_ms.map(|wait_ms| open_ms + wait_ms);
        let due_ms = open_ms + 4 * HOUR_MS;
        report.count(&Promise { open_ms, due_ms, answer_ms, ..Promise::default() }, now);
    }
    let counts = |tally: &sla::Tally| (tally.received, tally.in_time, tally.breaches);
    assert_eq!(counts(&report.total), (6, 3, 2));
    assert_eq!(report.parts.iter().map(counts).collect::<Vec<_>>(), [(3, 2, 1), (3, 1, 1)]);
    assert_eq!(report.total.share_in_time(), Some(0.6));
    assert_eq!(report.total.percentile_ms(50), Some(HOUR_MS));
    assert_eq!(report.total.percentile_ms(95), Some(4 * HOUR_MS));

    let mut empty = Report::new(0..now, 0).total;
    assert_eq!((empty.share_in_time(), empty.percentile_ms(50)), (None, None));
}
