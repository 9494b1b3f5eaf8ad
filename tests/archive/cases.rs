//! Decided cases and the audit log in the archive.

use super::*;

#[tokio::test]
async fn an_archived_case_reads_the_same_and_can_be_appealed_and_reopened() {
    let club = Club::start().await;
    let fixture = Fixture { server: club.moderation(&[]).await, club };
    let (kuro, shiro) = (fixture.server.player("kuro"), fixture.server.player("shiro"));
    let complaint = fixture.complaint("kuro", "shiro").await;
    fixture.uphold(&complaint.id, &[SanctionKind::Mute]).await;
    let answers = async || {
        let resolved = ListCasesRequest { state: CaseState::Resolved.into(), ..Default::default() };
        let total = sla_report(&fixture.admin()).await.total.unwrap();
        (
            get_case(&fixture.admin(), &complaint.id).await.unwrap(),
            fixture.admin().moderation().list_cases(resolved).await.unwrap().into_inner(),
            kuro.complaints()
                .list_complaints(ListComplaintsRequest::default())
                .await
                .unwrap()
                .into_inner(),
            fixture
                .admin()
                .moderation()
                .list_audit_events(ListAuditEventsRequest::default())
                .await
                .unwrap()
                .into_inner(),
            (
                sanctions(&shiro).await,
                fixture.history(&complaint.id).await,
                total.received,
                total.median,
            ),
            reason(file(&kuro, rudeness(&complaint.game_id)).await),
        )
    };
    let before = answers().await;

    let _archiver = fixture.club.moderation(AT_ONCE).await;
    let archived = async || {
        for pattern in ["*}:case:*", "*}:audit:*"] {
            until_no_key(&fixture.club, pattern).await;
        }
    };
    archived().await;
    fixture.delivered("outbox").await;
    assert_eq!(answers().await, before);
    let mut left = keys(&fixture.club, "hoshi:moderation:{*").await;
    left.retain(|key| {
        !["done:", "filings:", "census"].iter().any(|fleeting| key.contains(fleeting))
    });
    left.sort();
    assert_eq!(left, ["audit", "departures"].map(|name| format!("hoshi:moderation:{{s0}}:{name}")));

    let first = before.3.events.last().unwrap().id.clone();
    let mut queue = fixture
        .admin()
        .moderation()
        .watch_queue(WatchQueueRequest { cursor: first })
        .await
        .unwrap()
        .into_inner();
    assert_eq!(
        eventually("an event", async || queue.message().await.unwrap()?.event).await.kind(),
        CaseEventKind::Claimed
    );

    appeal(&shiro, &before.4.0[0].id, "It was a joke").await.unwrap();
    let bob = fixture.moderator("bob");
    let appeal_id = claim_next(&bob).await.unwrap();
    resolve(&bob, upholding(&appeal_id, &[])).await.unwrap();
    archived().await;
    assert_eq!(sanctions(&shiro).await[0].state(), SanctionState::Lifted);

    assert_eq!(add(&kuro, &complaint.id, "And again").await.unwrap().state(), CaseState::Open);
    assert!(answers().await.1.moderation_cases.iter().map(|case| &case.id).eq([&appeal_id]));
    fixture.uphold(&complaint.id, &[]).await;
    archived().await;
    assert!(
        answers()
            .await
            .1
            .moderation_cases
            .iter()
            .map(|case| &case.id)
            .eq([&complaint.id, &appeal_id])
    );
}

#[tokio::test]
async fn a_retention_erases_a_closed_case_whole_and_spares_one_whose_sanction_is_in_force() {
    let fixture = Fixture::start(&["--keep-cases", "1s"]).await;
    let (kept, open) =
        (fixture.complaint("kuro", "shiro").await, fixture.complaint("kuro", "aka").await);
    fixture.uphold(&kept.id, &[SanctionKind::Suspension]).await;
    let old = fixture.complaint("kuro", "midori").await;
    fixture.uphold(&old.id, &[SanctionKind::Warning]).await;

    let kuro = fixture.server.player("kuro");
    eventually("the case to go", async || get_complaint(&kuro, &old.id).await.err()).await;
    assert_eq!(reason(get_complaint(&kuro, &old.id).await), Reason::ComplaintNotFound);
    get_complaint(&kuro, &kept.id).await.unwrap();
    get_complaint(&kuro, &open.id).await.unwrap();
    let database = fixture.club.redis.archive.database();
    for table in ["case_records", "case_places", "audit"] {
        let query = hoshi_archive::Sql::new("SELECT case_id FROM ").push(table);
        let ids: Vec<(String,)> = database.rows(query).await.unwrap();
        assert!(ids.contains(&(kept.id.clone(),)) && !ids.contains(&(old.id.clone(),)), "{table}");
    }
}
