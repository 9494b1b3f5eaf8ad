use super::*;

#[test]
fn a_claim_is_exclusive_for_twenty_minutes() {
    let held = filed().claimed("ann");
    assert_eq!(reason(held.at(20 * MINUTE_MS - 1).claim(&moderator("bob"))), Reason::CaseClaimed);
    assert_eq!(held.at(20 * MINUTE_MS).claimed("bob").kinds(), [Kind::ClaimLapsed, Kind::Claimed]);
}

#[test]
fn the_holder_of_a_lapsed_claim_can_do_nothing_even_if_nobody_took_it() {
    let (mut lapsed, ann) = (filed().claimed("ann").at(20 * MINUTE_MS), moderator("ann"));
    let dismissal = ruling(Verdict::Dismissed, &[]);
    assert_eq!(
        reason(lapsed.resolve(&ann, &dismissal, &Evidence::default())),
        Reason::ClaimRequired
    );
    assert_eq!(reason(lapsed.ask(&ann, &written("When?"))), Reason::ClaimRequired);
    assert_eq!(reason(lapsed.renew(&ann)), Reason::ClaimRequired);
    assert_eq!(reason(lapsed.hand_to_admin(&ann, "")), Reason::ClaimRequired);
}

#[test]
fn renewing_gives_the_full_time_again() {
    let mut update = filed().claimed("ann").at(19 * MINUTE_MS);
    update.renew(&moderator("ann")).unwrap();
    assert_eq!(update.case.next_deadline(), Some(39 * MINUTE_MS));
}

#[test]
fn only_the_holder_releases() {
    let mut update = filed().claimed("ann");
    update.release(&moderator("bob"), "").unwrap();
    assert_eq!(update.case.holder(), Some("ann"));
    update.release(&moderator("ann"), "").unwrap();
    assert_eq!(update.case.holder(), None);
}

#[test]
fn a_case_handed_over_is_for_admins_only() {
    let mut update = filed().claimed("ann");
    update.hand_to_admin(&moderator("ann"), "A friend of mine").unwrap();
    assert_eq!(reason(update.claim(&moderator("bob"))), Reason::CaseForAdmin);
    update.claim(&admin("root")).unwrap();
}

#[test]
fn an_admin_can_take_a_case_from_its_holder_once_it_is_escalated() {
    let held = filed().at(3 * HOUR_MS - MINUTE_MS).claimed("ann");
    assert_eq!(reason(held.at(3 * HOUR_MS - 1).claim(&admin("root"))), Reason::CaseClaimed);
    let mut escalated = held.at(3 * HOUR_MS);
    assert_eq!(reason(escalated.claim(&moderator("bob"))), Reason::CaseClaimed);
    assert_eq!(reason(escalated.claim_free(&admin("root"))), Reason::CaseClaimed);
    escalated.claim(&admin("root")).unwrap();
    assert_eq!(escalated.case.holder(), Some("root"));
}

#[test]
fn to_a_party_the_case_does_not_exist_even_if_they_are_an_admin() {
    for party in [admin("kuro"), admin("shiro")] {
        for mut update in [filed(), filed().claimed("ann"), filed().dismissed()] {
            assert_eq!(reason(update.claim(&party)), Reason::CaseNotFound);
            assert_eq!(reason(update.renew(&party)), Reason::CaseNotFound);
            assert_eq!(reason(update.release(&party, "")), Reason::CaseNotFound);
            assert_eq!(reason(update.unmask(&party, "Curious")), Reason::CaseNotFound);
        }
    }
}
