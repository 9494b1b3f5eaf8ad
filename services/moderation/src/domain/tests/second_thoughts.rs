//! Cases that are handed over, reopened or appealed.

use super::*;
use crate::domain::mask::{Mask, quotes};

fn reopened_after(kinds: &[SanctionKind]) -> CaseUpdate {
    let mut update = filed().ruled("ann", &ruling(Verdict::Upheld, kinds)).unwrap().at(MINUTE_MS);
    update.add("Thanks", None).unwrap();
    update
}

fn appealed() -> CaseUpdate {
    let mut update =
        filed().ruled("ann", &ruling(Verdict::Upheld, &[SanctionKind::Mute])).unwrap().at(0);
    update.appeal("shiro", "Mute", "Unfair", "4ppeal".into()).unwrap();
    update
}

#[test]
fn a_case_that_no_admin_takes_is_anyones_once_escalated() {
    let mut update = filed().claimed("ann");
    update.hand_to_admin(&moderator("ann"), "").unwrap();
    assert_eq!(reason(update.at(3 * HOUR_MS - 1).claim(&moderator("bob"))), Reason::CaseForAdmin);
    update.at(3 * HOUR_MS).claim_free(&moderator("bob")).unwrap();
}

#[test]
fn a_reopened_case_imposes_no_sanction_twice() {
    for kind in [SanctionKind::Mute, SanctionKind::Annulment] {
        assert_eq!(
            reason(reopened_after(&[kind]).ruled("bob", &ruling(Verdict::Upheld, &[kind]))),
            Reason::InvalidField
        );
        reopened_after(&[kind])
            .ruled("bob", &ruling(Verdict::Upheld, &[SanctionKind::Warning]))
            .unwrap();
    }
}

#[test]
fn an_overturned_case_has_its_sanctions_lifted_and_no_longer_counts() {
    let dismissal = ruling(Verdict::Dismissed, &[]);
    assert_eq!(
        reason(reopened_after(&[SanctionKind::Mute]).ruled("bob", &dismissal)),
        Reason::InvalidField
    );
    let mut update = reopened_after(&[SanctionKind::Mute]);
    assert!(update.case.upheld_ms().is_some());
    update.lift(&moderator("bob"), "Mute", "").unwrap();
    assert_eq!(update.ruled("bob", &dismissal).unwrap().case.upheld_ms(), None);
}

#[test]
fn an_appeal_against_a_lifted_sanction_cannot_be_dismissed() {
    let mut update = appealed();
    update.lift(&moderator("bob"), "Mute", "").unwrap();
    assert_eq!(
        reason(update.ruled("bob", &ruling(Verdict::Dismissed, &[]))),
        Reason::SanctionLifted
    );
}

#[test]
fn the_queue_never_hands_an_admin_an_appeal_against_themselves() {
    assert_eq!(reason(appealed().at(3 * HOUR_MS).claim_free(&admin("ann"))), Reason::OwnDecision);
}

#[test]
fn an_appeals_answer_gives_away_neither_the_game_nor_a_short_text() {
    let naming = Ruling { answer: written("See 0GAME"), ..ruling(Verdict::Dismissed, &[]) };
    assert_eq!(reason(appealed().ruled("bob", &naming)), Reason::AnswerQuotesCase);
    assert!(quotes("They wrote: he called me a noob!", ["He called me a noob".into()].into_iter()));
    assert!(!quotes("Saying gg is fine", ["gg".into()].into_iter()));
}

#[test]
fn a_reporter_at_the_limit_can_still_answer_a_question() {
    let mut update = filed().claimed("ann");
    while update.add("More", None).is_ok() {}
    update.ask(&moderator("ann"), &written("When?")).unwrap();
    update.add("At the end", None).unwrap();
    assert_eq!(reason(update.add("More", None)), Reason::CaseFull);
}

#[test]
fn the_mask_does_not_point_at_a_numeric_id_or_a_shared_name() {
    for (reporter, accused, text) in
        [("app:12", "app:7", "moves 11, 12, 13"), ("kuro@a.org", "kuro@b.org", "kuro was rude")]
    {
        let case =
            file(&Filing { reporter: reporter.into(), accused: accused.into(), ..filing() }, 0)
                .unwrap()
                .case;
        assert_eq!(Mask::of(&case).apply(text), text);
        assert_eq!(Mask::of(&case).apply(reporter), "PSEUDONYM");
    }
}
