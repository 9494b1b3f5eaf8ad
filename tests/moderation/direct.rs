//! Sanctions without a complaint.

use hoshi_client::Client;
use hoshi_go::Color::White;
use hoshi_proto::v1::SanctionKind::{AfterwordRemoval, Annulment, Mute, Suspension, Warning};
use hoshi_proto::v1::*;
use tonic::{Code, Status};

use super::fixture::*;
use crate::harness::*;

const AT_ONCE: &[&str] = &["--compact-after", "0s"];

fn charge(player: &str, kinds: &[SanctionKind]) -> SanctionPlayerRequest {
    SanctionPlayerRequest {
        player_id: player.into(),
        category: ComplaintCategory::Sandbagging.into(),
        sanctions: upholding("", kinds).sanctions,
        note: format!("I saw {player} resign won games"),
        ..Default::default()
    }
}

async fn sanction(by: &Client, request: SanctionPlayerRequest) -> Result<ModerationCase, Status> {
    Ok(by.moderation().sanction_player(request).await?.into_inner().moderation_case.unwrap())
}

async fn audit(fixture: &Fixture, case_id: &str) -> Vec<CaseEvent> {
    let request = ListAuditEventsRequest { case_id: case_id.into(), ..Default::default() };
    fixture.admin().moderation().list_audit_events(request).await.unwrap().into_inner().events
}

async fn archived(fixture: &Fixture) {
    let keys = async || fixture.club.redis.query::<Vec<String>>(&["KEYS", "*}:case:*"]).await;
    eventually("the cases to move", async || keys().await.is_empty().then_some(())).await;
}

#[tokio::test]
async fn a_sanction_without_a_complaint_is_enforced_audited_and_lifted_and_promises_nothing() {
    let fixture = Fixture::start(&[]).await;
    let (ann, shiro) = (fixture.moderator("ann"), fixture.server.player("shiro"));
    let running = fixture.club.table(game(9)).await;
    let case = sanction(&ann, charge("shiro", &[Mute])).await.unwrap();
    let id = &case.sanctions[0].id;
    assert_eq!((case.state(), case.without_complaint), (CaseState::Resolved, true));
    assert_eq!(case.evidence, Some(Evidence::default()));
    assert_eq!(&fixture.notices("shiro").await[0].subject_id, id);
    assert_eq!(reason(say(&running, White, "Hello").await), Reason::Muted);
    assert_eq!(sanctions(&shiro).await, case.sanctions);
    let [entry] = &audit(&fixture, &case.id).await[..] else { panic!() };
    assert_eq!(
        (entry.kind(), &*entry.moderator, &*entry.note),
        (CaseEventKind::SanctionImposed, "ann", "I saw shiro resign won games")
    );

    let report = sla_report(&ann).await;
    assert_eq!((report.total.unwrap().received, report.open), (0, 0));
    assert_eq!(claim_next(&fixture.admin()).await, None);
    for player in [&shiro, &fixture.server.player("ann")] {
        assert_eq!(reason(get_complaint(player, &case.id).await), Reason::ComplaintNotFound);
        let listed = player.complaints().list_complaints(ListComplaintsRequest::default()).await;
        assert_eq!(listed.unwrap().into_inner().complaints, []);
    }
    assert_eq!(reason(get_case(&fixture.moderator("shiro"), &case.id).await), Reason::CaseNotFound);
    assert_eq!(reveal(&ann, &case.id, "Why?").await.unwrap_err().code(), Code::InvalidArgument);
    let later = get_case(&ann, &fixture.complaint("kuro", "shiro").await.id).await.unwrap();
    assert_eq!(later.upheld_cases[0].sanctions, case.sanctions);

    let lift = LiftSanctionRequest { sanction_id: id.clone(), note: "My mistake".into() };
    ann.moderation().lift_sanction(lift).await.unwrap();
    fixture.delivered("outbox").await;
    say(&running, White, "Hello").await.unwrap();
}

#[tokio::test]
async fn its_appeal_goes_to_another_moderator_and_is_promised_an_answer() {
    let fixture = Fixture::start(AT_ONCE).await;
    let (ann, bob) = (fixture.moderator("ann"), fixture.moderator("bob"));
    let case = sanction(&ann, charge("shiro", &[Suspension])).await.unwrap();
    fixture.delivered("outbox").await;
    archived(&fixture).await;
    let new_game = async || fixture.club.pod().backend().matches().create_game(game(9)).await;
    assert_eq!(reason(new_game().await), Reason::Suspended);

    appeal(&fixture.server.player("shiro"), &case.sanctions[0].id, "It was lag").await.unwrap();
    assert_eq!(claim_next(&ann).await, None);
    let heard = get_case(&bob, &claim_next(&bob).await.unwrap()).await.unwrap();
    assert_eq!((heard.without_complaint, heard.complaint_messages), (true, case.messages));
    assert_eq!(reason(claim(&ann, &heard.id).await), Reason::OwnDecision);
    resolve(&bob, upholding(&heard.id, &[])).await.unwrap();
    fixture.delivered("outbox").await;
    new_game().await.unwrap();
    assert_eq!(sla_report(&bob).await.total.unwrap().received, 1);
}

#[tokio::test]
async fn a_repeat_sanctions_once_even_after_archiving_and_uses_no_more_of_the_quota() {
    let fixture =
        Fixture::start(&["--compact-after", "0s", "--max-daily-moderator-actions", "1"]).await;
    let ann = fixture.moderator("ann");
    let once = |player| SanctionPlayerRequest {
        request_id: "r1".into(),
        ..charge(player, &[Warning, Mute])
    };
    let (first, twin) = tokio::join!(sanction(&ann, once("shiro")), sanction(&ann, once("shiro")));
    let first = first.unwrap();
    assert_eq!(twin.unwrap(), first);
    archived(&fixture).await;
    assert_eq!(sanction(&ann, once("shiro")).await.unwrap(), first);
    assert_eq!(reason(sanction(&ann, once("kuro")).await), Reason::RequestIdReused);
    assert_eq!(sanctions(&fixture.server.player("shiro")).await.len(), 2);
    assert_eq!(fixture.notices("shiro").await.len(), 2);

    assert_eq!(reason(sanction(&ann, charge("kuro", &[Warning])).await), Reason::RateLimited);
    assert_ne!(sanction(&fixture.admin(), once("shiro")).await.unwrap().id, first.id);
}

#[tokio::test]
async fn it_is_refused_against_oneself_without_a_reason_or_with_a_remedy_that_needs_a_game() {
    let fixture = Fixture::start(&[]).await;
    let mut endless = charge("shiro", &[Mute]);
    endless.sanctions[0].duration = seconds(3651 * 86_400);
    for (request, field) in [
        (charge("root", &[Warning]), "player_id"),
        (charge("", &[Warning]), "player_id"),
        (charge("shiro", &[]), "sanctions"),
        (charge("shiro", &[Mute, Mute]), "sanctions"),
        (charge("shiro", &[Warning, Annulment]), "sanctions.kind"),
        (charge("shiro", &[AfterwordRemoval]), "sanctions.kind"),
        (endless, "sanctions.duration"),
        (SanctionPlayerRequest { note: " ".into(), ..charge("shiro", &[Warning]) }, "note"),
        (SanctionPlayerRequest { category: 0, ..charge("shiro", &[Warning]) }, "category"),
    ] {
        let status = sanction(&fixture.admin(), request).await.unwrap_err();
        assert_eq!(hoshi_proto::Refusal::from_status(&status).unwrap().get("field"), Some(field));
    }
    assert_eq!(audit(&fixture, "").await, []);
}

#[tokio::test]
async fn a_retention_erases_it_unless_it_is_in_force() {
    let fixture = Fixture::start(&["--keep-cases", "1s"]).await;
    let ann = fixture.moderator("ann");
    let kept = sanction(&ann, charge("shiro", &[Suspension])).await.unwrap();
    let old = sanction(&ann, charge("shiro", &[Warning])).await.unwrap();
    eventually("the case to go", async || get_case(&ann, &old.id).await.err()).await;
    assert_eq!(reason(get_case(&ann, &old.id).await), Reason::CaseNotFound);
    assert_eq!(sanctions(&fixture.server.player("shiro")).await, kept.sanctions);
}

#[tokio::test]
async fn it_is_exported_without_its_note_and_outlives_a_deletion_without_the_name() {
    let club = Club::start().await;
    let fixture = Fixture { server: club.first_moderation(AT_ONCE).await, club };
    let (ann, shiro) = (fixture.moderator("ann"), fixture.club.pod().player("shiro"));
    let case = sanction(&ann, charge("shiro", &[Suspension])).await.unwrap();
    fixture.delivered("outbox").await;
    archived(&fixture).await;

    let export = shiro.players().export_player(ExportPlayerRequest::default()).await;
    let (mut files, mut exported) = (export.unwrap().into_inner(), String::new());
    while let Some(file) = files.message().await.unwrap() {
        exported += &String::from_utf8_lossy(&prost::Message::encode_to_vec(&file));
    }
    assert!(exported.contains(&format!("sanctions/{}", case.sanctions[0].id)));
    assert!(!exported.contains("resign won games") && !exported.contains(&case.id));

    shiro.players().delete_player(DeletePlayerRequest::default()).await.unwrap();
    eventually("the deletion", async || {
        let asked = shiro.players().get_deletion(GetDeletionRequest::default()).await;
        asked.ok()?.into_inner().deletion.filter(|deletion| deletion.done)
    })
    .await;
    let left =
        format!("{:?}", (get_case(&ann, &case.id).await.unwrap(), audit(&fixture, &case.id).await));
    assert!(left.contains("I saw [a former player] resign") && !left.contains("shiro"), "{left}");
    let offer = shiro.challenges().create_challenge(CreateChallengeRequest::default()).await;
    assert_eq!(reason(offer), Reason::Suspended);
}
