use hoshi_proto::v1::SanctionKind::{AfterwordRemoval, Annulment, Mute, Warning};
use hoshi_proto::v1::SanctionState::{Active, Lifted, Served};

use super::*;
use crate::stored::job::Task;

/// Ann has warned and muted Shiro.
fn sanctioned() -> CaseUpdate {
    filed().ruled("ann", &ruling(Verdict::Upheld, &[Warning, Mute])).unwrap().at(0)
}

fn appealed() -> CaseUpdate {
    let mut update = sanctioned();
    update.appeal("shiro", "Mute", "It was a joke", "appeal".into()).unwrap();
    update.at(0)
}

#[test]
fn a_mute_expires_and_a_warning_waits_to_be_read() {
    let mut update = sanctioned();
    let states = |update: &CaseUpdate, now| -> Vec<_> {
        update.case.sanctions.iter().map(|sanction| sanction.state(now)).collect()
    };
    assert_eq!(states(&update, DAY_MS - 1), [Active, Active]);
    assert_eq!(states(&update, DAY_MS), [Active, Served]);
    assert_eq!(reason(update.acknowledge("kuro", "Warning")), Reason::SanctionNotFound);
    assert_eq!(reason(update.acknowledge("shiro", "Mute")), Reason::InvalidField);
    update.acknowledge("shiro", "Warning").unwrap();
    assert_eq!(states(&update, 0), [Served, Active]);
}

#[test]
fn remedies_that_point_at_the_game_can_be_declined() {
    let declining = Filing { declines_game_remedies: true, ..filing() };
    let rule = |kind| file(&declining, 0).unwrap().ruled("ann", &ruling(Verdict::Upheld, &[kind]));
    assert_eq!(reason(rule(Annulment)), Reason::RemedyDeclined);
    assert_eq!(reason(rule(AfterwordRemoval)), Reason::RemedyDeclined);
    assert!(rule(Mute).is_ok());
}

#[test]
fn sanctions_need_an_upheld_complaint_and_a_removal_needs_an_afterword() {
    for (update, unfit) in [
        (filed(), ruling(Verdict::Dismissed, &[Warning])),
        (filed(), ruling(Verdict::Upheld, &[AfterwordRemoval])),
        (appealed(), ruling(Verdict::Upheld, &[Warning])),
    ] {
        assert_eq!(reason(update.ruled("bob", &unfit)), Reason::InvalidField);
    }
}

#[test]
fn lifting_twice_lifts_once() {
    let mut update = sanctioned();
    (0..2).for_each(|_| update.lift(&moderator("bob"), "Mute", "Too harsh").unwrap());
    assert_eq!(update.kinds(), [Kind::SanctionLifted]);
    assert!(matches!(&update.tasks[..], [Task::Restrict(order), Task::Notify(_)] if order.lifted));
    assert_eq!(reason(update.appeal("shiro", "Mute", "Why", "a".into())), Reason::SanctionLifted);
    assert_eq!(reason(update.lift(&admin("shiro"), "Warning", "Mine")), Reason::SanctionNotFound);
}

#[test]
fn a_sanction_has_one_appeal() {
    let mut complaint = CaseUpdate::open(appealed().complaint.unwrap(), None, Policy::CLUB, 0);
    assert_eq!(
        reason(complaint.appeal("shiro", "Mute", "Again", "b".into())),
        Reason::AlreadyAppealed
    );
}

#[test]
fn an_appeal_goes_to_another_moderator_and_failing_that_to_the_admin_who_decided() {
    assert_eq!(reason(appealed().at(DAY_MS).claim(&moderator("ann"))), Reason::OwnDecision);
    assert_eq!(reason(appealed().at(3 * HOUR_MS - 1).claim(&admin("ann"))), Reason::OwnDecision);
    let mut taken = appealed().at(3 * HOUR_MS).claimed("bob");
    assert_eq!(reason(taken.claim(&admin("ann"))), Reason::OwnDecision);
    appealed().at(3 * HOUR_MS).claim(&admin("ann")).unwrap();
    appealed().claim(&admin("root")).unwrap();
}

#[test]
fn an_upheld_appeal_lifts_its_sanction_only_and_the_reporter_is_not_told() {
    for (verdict, state) in [(Verdict::Upheld, Lifted), (Verdict::Dismissed, Active)] {
        let update = appealed().ruled("bob", &ruling(verdict, &[])).unwrap();
        let states: Vec<_> = update.complaint().sanctions.iter().map(|one| one.state(0)).collect();
        assert_eq!(states, [Active, state]);
        let is_to = |player| {
            update.tasks.iter().any(|task| matches!(task, Task::Notify(it) if it.player == player))
        };
        assert!(is_to("shiro") && !is_to("kuro"));
    }
}

#[test]
fn the_answer_to_an_appeal_may_not_quote_the_complaint() {
    let answer = |text| {
        appealed()
            .ruled("bob", &Ruling { answer: written(text), ..ruling(Verdict::Dismissed, &[]) })
    };
    for quoting in ["They say: LAUGHED at every one, of my moves!", "PSEUDONYM was hurt"] {
        assert_eq!(reason(answer(quoting)), Reason::AnswerQuotesCase, "{quoting}");
    }
    assert!(answer("You laughed at your opponent.").is_ok());
}
