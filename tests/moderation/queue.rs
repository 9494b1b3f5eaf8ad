//! Claims, lists and the moderators' stream.

use hoshi_client::Client;
use hoshi_proto::v1::CaseEventKind as Kind;
use hoshi_proto::v1::*;
use hoshi_server::Role;
use rustix::process::Signal;
use tonic::Streaming;

use super::fixture::*;
use crate::harness::*;

/// Every page of two.
async fn listed(moderator: &Client, state: CaseState) -> Vec<String> {
    let mut request = ListCasesRequest { state: state.into(), page_size: 2, ..Default::default() };
    let mut ids = Vec::new();
    loop {
        let page = moderator.moderation().list_cases(request.clone()).await.unwrap().into_inner();
        ids.extend(page.moderation_cases.into_iter().map(|case| case.id));
        request.page_token = page.next_page_token;
        if request.page_token.is_empty() {
            return ids;
        }
    }
}

async fn watch(moderator: &Client, cursor: &str) -> Streaming<WatchQueueResponse> {
    let request = WatchQueueRequest { cursor: cursor.into() };
    let open = || async { moderator.moderation().watch_queue(request.clone()).await };
    hoshi_client::retry(open).await.unwrap()
}

async fn next_event(stream: &mut Streaming<WatchQueueResponse>) -> CaseEvent {
    eventually("an event", async || stream.message().await.unwrap().unwrap().event).await
}

#[tokio::test]
async fn the_earliest_deadline_comes_first_and_a_lapsed_claim_keeps_its_place() {
    let fixture = Fixture::start(&["--claim-lease", "300ms"]).await;
    let hurried = fixture.club.moderation(&["--answer-time", "1h"]).await;
    let first = fixture.complaint("kuro", "shiro").await.id;
    let second = fixture.complaint("aka", "shiro").await.id;
    let table = fixture.finished_game("ao", "shiro").await;
    let urgent = file(&hurried.player("ao"), rudeness(&table.id)).await.unwrap().id;
    let (ann, bob) = (fixture.moderator("ann"), hurried.client("bob", Role::Moderator));
    assert_eq!(listed(&ann, CaseState::Open).await, [&*urgent, &first, &second]);

    assert_eq!(claim_next(&bob).await.as_ref(), Some(&urgent));
    assert_eq!(claim_next(&ann).await.as_ref(), Some(&first));
    let lapsed = async || fixture.history(&first).await.contains(&Kind::ClaimLapsed).then_some(());
    eventually("the claim to lapse", lapsed).await;
    assert_eq!(reason(resolve(&ann, upholding(&first, &[])).await), Reason::ClaimRequired);
    assert_eq!(claim_next(&bob).await.as_ref(), Some(&first));
    assert_eq!(reason(claim(&ann, &first).await), Reason::CaseClaimed);

    resolve(&bob, upholding(&first, &[])).await.unwrap();
    assert_eq!(reason(claim(&ann, &first).await), Reason::CaseResolved);
    assert_eq!(listed(&ann, CaseState::Open).await, [urgent, second]);
    assert_eq!(listed(&ann, CaseState::Resolved).await, [first]);
}

#[tokio::test]
async fn a_claim_is_renewed_released_and_handed_to_an_admin() {
    let fixture = Fixture::start(&[]).await;
    let id = fixture.complaint("kuro", "shiro").await.id;
    let (ann, bob) = (fixture.moderator("ann"), fixture.moderator("bob"));
    let release =
        |to_admin| ReleaseCaseRequest { case_id: id.clone(), to_admin, note: "Busy".into() };

    let claimed = claim(&ann, &id).await.unwrap();
    let renewed = ann.moderation().renew_claim(RenewClaimRequest { case_id: id.clone() }).await;
    assert!(ms(renewed.unwrap().into_inner().claim_end_time) >= ms(claimed.claim_end_time));
    ann.moderation().release_case(release(false)).await.unwrap();
    assert_eq!(claim_next(&bob).await.as_ref(), Some(&id));
    bob.moderation().release_case(release(true)).await.unwrap();
    assert_eq!(claim_next(&ann).await, None);
    assert_eq!(claim_next(&fixture.admin()).await.as_ref(), Some(&id));

    use Kind::*;
    let history = [Filed, Claimed, ClaimRenewed, Released, Claimed, HandedToAdmin, Claimed];
    assert_eq!(fixture.history(&id).await, history);
}

#[tokio::test]
async fn a_case_shows_the_accuseds_earlier_upheld_cases_except_the_readers_own() {
    let fixture = Fixture::start(&[]).await;
    let earlier = fixture.complaint("bob", "shiro").await.id;
    fixture.uphold(&earlier, &[SanctionKind::Warning]).await;
    let dismissed = fixture.complaint("aka", "shiro").await.id;
    claim(&fixture.admin(), &dismissed).await.unwrap();
    let verdict = Verdict::Dismissed.into();
    resolve(&fixture.admin(), ResolveCaseRequest { verdict, ..upholding(&dismissed, &[]) })
        .await
        .unwrap();
    let id = fixture.complaint("kuro", "shiro").await.id;

    let history = get_case(&fixture.moderator("ann"), &id).await.unwrap().upheld_cases;
    let [upheld] = &history[..] else { panic!("{history:?}") };
    assert_eq!((&upheld.case_id, upheld.sanctions[0].kind()), (&earlier, SanctionKind::Warning));
    assert_eq!(get_case(&fixture.moderator("bob"), &id).await.unwrap().upheld_cases, []);
}

#[tokio::test]
async fn a_moderator_who_is_accused_finds_no_trace_in_lists_figures_stream_or_audit_log() {
    let fixture = Fixture::start(&[]).await;
    let shiro = fixture.server.client("shiro", Role::Admin);
    let mut stream = watch(&shiro, "").await;
    // More than the queue offers at a time.
    for reporter in 0..9 {
        fixture.complaint(&format!("kuro{reporter}"), "shiro").await;
    }
    assert_eq!(sla_report(&shiro).await.oldest_wait, None);
    let other = fixture.complaint("kuro", "aka").await.id;

    assert_eq!(next_event(&mut stream).await.case_id, other);
    assert_eq!(listed(&shiro, CaseState::Open).await, [&*other]);
    let counts = |report: SlaReport| (report.open, report.total.unwrap().received);
    assert_eq!(counts(sla_report(&shiro).await), (1, 1));
    assert_eq!(counts(sla_report(&fixture.admin()).await), (10, 10));
    let request = ListAuditEventsRequest { page_size: 1, ..Default::default() };
    let audit = shiro.moderation().list_audit_events(request).await.unwrap().into_inner();
    assert_eq!((audit.events.len(), &*audit.next_page_token), (1, ""));
    assert_eq!(claim_next(&shiro).await, Some(other));
    assert_eq!(claim_next(&shiro).await, None);
}

#[tokio::test]
async fn the_stream_ends_with_its_pod_and_resumes_on_another_with_nothing_missed() {
    let fixture = Fixture::start(&[]).await;
    let leaving = fixture.club.moderation(&[]).await;
    let mut stream = watch(&leaving.client("ann", Role::Moderator), "").await;
    let id = fixture.complaint("kuro", "shiro").await.id;
    let filed = next_event(&mut stream).await;
    assert_eq!((filed.kind(), &filed.case_id), (Kind::Filed, &id));
    leaving.process.signal(Signal::TERM);
    let ended = eventually("the stream to end", async || stream.message().await.err()).await;
    assert_eq!(reason(Err::<(), _>(ended)), Reason::ShuttingDown);

    let unmask = UnmaskReporterRequest { case_id: id.clone(), note: "A threat".into() };
    fixture.admin().moderation().unmask_reporter(unmask).await.unwrap();
    fixture.uphold(&id, &[]).await;
    let mut stream = watch(&fixture.moderator("ann"), &filed.id).await;
    assert_eq!(next_event(&mut stream).await.kind(), Kind::Claimed);
    assert_eq!(next_event(&mut stream).await.kind(), Kind::Upheld);
}

#[tokio::test]
async fn a_damaged_case_stops_no_other_and_a_newer_one_is_not_overwritten() {
    let fixture = Fixture::start(&[]).await;
    let (ann, redis) = (fixture.moderator("ann"), &fixture.club.redis);
    let bad = fixture.complaint("kuro", "shiro").await.id;
    let good = fixture.complaint("aka", "shiro").await.id;
    let key = redis.key(&format!("*:case:{bad}")).await;

    redis.query::<()>(&["SETRANGE", &key, "0", "\u{2}"]).await;
    assert_eq!(reason(claim(&ann, &bad).await), Reason::RecordTooNew);
    redis.query::<()>(&["SET", &key, "\u{1}\u{7}"]).await;
    assert_eq!(reason(claim(&ann, &bad).await), Reason::RecordDamaged);
    assert_eq!(listed(&ann, CaseState::Open).await, [&*good]);
    assert_eq!(claim_next(&ann).await, Some(good));
}
