//! The promise end to end, with seconds for hours.

use std::collections::BTreeSet;
use std::time::{SystemTime, UNIX_EPOCH};

use aws_lc_rs::hmac;
use hoshi_proto::v1::CaseEventKind::{Breached, Claimed, Escalated, Filed, Upheld, Warned};
use hoshi_proto::v1::*;
use hoshi_server::Role;

use super::fixture::*;
use super::receivers::{WEBHOOK_SECRET, Webhook};
use crate::harness::*;

#[tokio::test]
async fn each_alarm_is_recorded_streamed_and_posted_once_by_two_pods() {
    let webhook = Webhook::start(0).await;
    let hasty = ["--answer-time", "2s", "--heartbeat", "100ms", "--gauge-interval", "100ms"];
    let flags = [&webhook.flags()[..], &hasty].concat();
    let fixture = Fixture::start(&flags).await;
    let patient = fixture.club.moderation(&webhook.flags()).await;
    let ann = patient.client("ann", Role::Moderator);
    let mut stream =
        ann.moderation().watch_queue(WatchQueueRequest::default()).await.unwrap().into_inner();

    let late = fixture.complaint("kuro", "shiro").await;
    for (kind, after_ms) in [(Filed, 0), (Warned, 1000), (Escalated, 1500), (Breached, 2000)] {
        let event = eventually("an alarm", async || stream.message().await.unwrap()?.event).await;
        assert_eq!((event.kind(), event.due_time), (kind, late.due_time));
        assert!(ms(event.create_time) >= ms(late.create_time) + after_ms, "{kind:?} came early");
    }
    let report = sla_report(&ann).await;
    assert_eq!((report.open, report.overdue, report.due_next_hour), (1, 1, 0));
    assert!(report.oldest_wait.unwrap().seconds >= 2);
    fixture.uphold(&late.id, &[]).await;
    assert_eq!(
        fixture.history(&late.id).await,
        [Filed, Warned, Escalated, Breached, Claimed, Upheld]
    );

    fixture.delivered("webhooks").await;
    let posts: BTreeSet<_> =
        webhook.posts().iter().map(|post| (post.field("event"), post.field("id"))).collect();
    let events: Vec<_> = posts.iter().map(|(event, _)| event).collect();
    assert_eq!(events, ["breached", "escalated", "filed", "warned"]);

    let table = fixture.finished_game("aka", "shiro").await;
    fixture.uphold(&file(&patient.player("aka"), rudeness(&table.id)).await.unwrap().id, &[]).await;
    let total = sla_report(&ann).await.total.unwrap();
    assert_eq!((total.answered_in_time, total.breaches, total.share_in_time), (1, 1, Some(0.5)));
    assert!(total.p95.unwrap().seconds >= 2);
    let metric = async |name| {
        let name = format!("hoshi_moderation_{name}");
        fixture.server.metric(&name, "").await + patient.metric(&name, "").await
    };
    eventually("the gauges", async || (metric("day_share_in_time").await == 0.5).then_some(()))
        .await;
    assert_eq!(metric("day_breaches").await, 1.0);
    assert_eq!(metric("answer_time_seconds_count").await, 2.0);
}

#[tokio::test]
async fn deadlines_that_pass_in_an_outage_fire_on_return_and_count() {
    let mut fixture = Fixture::start(&["--answer-time", "2s"]).await;
    let filed = fixture.complaint("kuro", "shiro").await;
    fixture.server.process.kill();
    fixture.club.redis.process.kill();
    let now_ms = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as i64;
    eventually("the deadline", async || (now_ms() > ms(filed.due_time)).then_some(())).await;
    fixture.club.redis.restart().await;
    fixture.server.restart().await;

    let fired = async || Some(fixture.history(&filed.id).await).filter(|events| events.len() > 3);
    assert_eq!(eventually("the alarms", fired).await, [Filed, Warned, Escalated, Breached]);
    let complaint = get_complaint(&fixture.server.player("kuro"), &filed.id).await.unwrap();
    assert_eq!(complaint.due_time, filed.due_time);
    assert_eq!(sla_report(&fixture.admin()).await.total.unwrap().breaches, 1);
}

#[tokio::test]
async fn a_post_is_signed_and_retried_at_its_own_address_until_it_is_taken() {
    let webhook = Webhook::start(2).await;
    let fixture = Fixture::start(&webhook.flags()).await;
    let id = fixture.complaint("kuro", "shiro").await.id;
    fixture.delivered("webhooks").await;

    let posts = webhook.posts();
    assert_eq!(posts.len(), 3);
    for post in &posts {
        assert_eq!(
            (&*post.headers["request"], &post.body),
            ("POST /hook HTTP/1.1", &posts[0].body)
        );
        assert_eq!(post.field("case_id"), id);
        let key = hmac::Key::new(hmac::HMAC_SHA256, WEBHOOK_SECRET.as_bytes());
        let signed = format!("{}.{}", post.headers["hoshi-timestamp"], post.body);
        let tag = hmac::sign(&key, signed.as_bytes());
        let hex: String = tag.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(post.headers["hoshi-signature"], format!("sha256={hex}"));
    }
}

#[tokio::test]
async fn a_post_that_is_never_taken_is_given_up_and_holds_up_no_sanction() {
    let webhook = Webhook::start(usize::MAX).await;
    let mut fixture =
        Fixture::start(&[&webhook.flags()[..], &["--webhook-patience", "1s"]].concat()).await;
    fixture.uphold(&fixture.complaint("kuro", "shiro").await.id, &[SanctionKind::Mute]).await;
    assert_eq!(fixture.notices("shiro").await.len(), 1);
    fixture.server.process.says("giving up a post").await;
    fixture.delivered("webhooks").await;
}
