use hoshi_proto::v1::CaseState;

use super::*;
use crate::stored::{Filings, Remark};

#[test]
fn a_game_can_be_reported_for_fourteen_days() {
    let ended = Filing { game_end_ms: Some(0), ..filing() };
    assert!(file(&ended, 14 * DAY_MS).is_ok());
    assert_eq!(reason(file(&ended, 14 * DAY_MS + 1)), Reason::TooLateToComplain);
}

#[test]
fn the_daily_limit_is_over_any_24_hours() {
    let mut filings = Filings::default();
    for hour in 0..10 {
        filings.count(&Policy::CLUB, hour * HOUR_MS).unwrap();
    }
    let refusal = filings.count(&Policy::CLUB, DAY_MS - 1).unwrap_err();
    assert_eq!(refusal.reason, Reason::TooManyComplaints);
    assert_eq!(refusal.get("retry_time"), Some("1970-01-02T00:00:00.000Z"));
    filings.count(&Policy::CLUB, DAY_MS).unwrap();
    assert_eq!(reason(filings.count(&Policy::CLUB, DAY_MS)), Reason::TooManyComplaints);
}

#[test]
fn adding_to_an_answered_complaint_reopens_it_with_a_new_deadline() {
    let answered = filed().dismissed();
    let mut update = answered.at(DAY_MS);
    update.add("It goes on", None).unwrap();
    assert_eq!(update.kinds(), [Kind::AddedTo, Kind::Reopened]);
    assert_eq!(update.case.state(), CaseState::Open);
    assert_eq!((update.case.filed_ms(), update.case.round().due_ms), (0, DAY_MS + 4 * HOUR_MS));
    assert_eq!(reason(answered.at(14 * DAY_MS + 1).add("Still", None)), Reason::TooLateToComplain);
}

#[test]
fn a_complaint_takes_twenty_additions() {
    let mut update = filed();
    (0..20).for_each(|_| update.add("More", None).unwrap());
    assert_eq!(reason(update.add("More", None)), Reason::CaseFull);
}

#[test]
fn a_verdict_that_has_missed_an_addition_is_refused() {
    let mut update = filed();
    update.add("More", None).unwrap();
    let hasty = Ruling { message_count: Some(1), ..ruling(Verdict::Dismissed, &[]) };
    assert_eq!(reason(update.ruled("ann", &hasty)), Reason::CaseChanged);
}

#[test]
fn a_stock_answer_must_suit_the_verdict() {
    let with = |stock_id: &str| {
        let answer = Answer { stock_id: stock_id.into(), text: String::new() };
        filed().ruled("ann", &Ruling { answer, ..ruling(Verdict::Dismissed, &[]) })
    };
    assert!(with("within_rules").is_ok());
    for unfit in ["upheld", "say_more", "appeal_dismissed", "nonsense"] {
        assert_eq!(reason(with(unfit)), Reason::InvalidField, "{unfit}");
    }
}

#[test]
fn topping_up_loses_neither_a_removed_afterword_nor_an_annulled_result() {
    let said =
        |number, elapsed_ms| Remark { by_accused: true, number, elapsed_ms, text: "Ha".into() };
    let copy = |sequence, result: &str, remarks| Evidence {
        sequence,
        result: result.into(),
        remarks,
        ..Evidence::default()
    };
    let mut evidence = copy(5, "", vec![said(1, 10)]);
    evidence.top_up(copy(9, "W+R", vec![said(1, 10), said(0, 20)]));
    evidence.top_up(copy(11, "Void", vec![said(1, 10), said(2, 30)]));
    assert_eq!(evidence, copy(9, "W+R", vec![said(1, 10), said(0, 20), said(2, 30)]));
}
