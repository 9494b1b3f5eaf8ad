//! The promise end to end, with seconds for hours.

use std::collections::BTreeSet;
use std::time::{SystemTime, UNIX_EPOCH};

use aws_lc_rs::hmac;
use hoshi_proto::v1::CaseEventKind::{Breached, Claimed, Escalated, Filed, Upheld, Warned};
use hoshi_proto::v1::*;
use hoshi_server::Role;

use super::office::*;
use super::receivers::{WEBHOOK_SECRET, Webhook};
use crate::harness::*;

#[tokio::test]
async fn each_alarm_is_recorded_streamed_and_posted_once_by_two_pods() {
    let webhook = Webhook::start(0).await;
    let hasty = ["--answer-time", "2s", "--heartbeat", "100ms", "--gauge-interval", "100ms"];
    let flags = [&webhook.flags()[..], &hasty].concat();
    let office = Office::start(&flags).await;
    let patient = office.club.moderation(&webhook.flags()).await;
    let ann = patient.client("ann", Role::Moderator);
    let mut stream =
        ann.moderation().watch_queue(WatchQueueRequest::default()).await.unwrap().into_inner();

    let late = office.complaint("kuro", "shiro").await;
    for (kind, after_ms) in [(Filed, 0), (Warned, 1000), (Escalated, 1500), (Breached, 2000)] {
        let event = eventually("an alarm", async || stream.message().await.unwrap()?.event).await;
        assert_eq!((event.kind(), event.due_time), (kind, late.due_time));
        assert!(ms(event.create_time) >= ms(late.create_time) + after_ms, "{kind:?} came early");
    }
    let report = sla_report(&ann).await;
    assert_eq!((report.open, report.overdue, report.due_next_hour), (1, 1, 0));
    assert!(report.oldest_wait.unwrap().seconds >= 2);
    office.uphold(&late.id, &[]).await;
    assert_eq!(
        office.history(&late.id).await,
        [Filed, Warned, Escalated, Breached, Claimed, Upheld]
    );

    office.delivered("webhooks").await;
    let posts: BTreeSet<_> =
        webhook.posts().iter().map(|post| (post.field("event"), post.field("id"))).collect();
    let events: Vec<_> = posts.iter().map(|(event, _)| event).collect();
    assert_eq!(events, ["breached", "escalated", "filed", "warned"]);

    let table = office.finished_game("aka", "shiro").await;
    office.uphold(&file(&patient.player("aka"), rudeness(&table.id)).await.unwrap().id, &[]).await;
    let total = sla_report(&ann).await.total.unwrap();
    assert_eq!((total.answered_in_time, total.breaches, total.share_in_time), (1, 1, Some(0.5)));
    assert!(total.p95.unwrap().seconds >= 2);
    let metric = async |name| {
        let name = format!("hoshi_moderation_{name}");
        office.server.metric(&name, "").await + patient.metric(&name, "").await
    };
    eventually("the gauges", async || (metric("day_share_in_time").await == 0.5).then_some(()))
        .await;
    assert_eq!(metric("day_breaches").await, 1.0);
    assert_eq!(metric("answer_time_seconds_count").await, 2.0);
}

#[tokio::test]
async fn deadlines_that_pass_in_an_outage_fire_on_return_and_count() {
    let mut office = Office::start(&["--answer-time", "2s"]).await;
    let filed = office.complaint("kuro", "shiro").await;
    office.server.process.kill();
    office.club.redis.process.kill();
    let now_ms = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as i64;
    eventually("the deadline", async || (now_ms() > ms(filed.due_time)).then_some(())).await;
    office.club.redis.restart().await;
    office.server.restart().await;

    let fired = async || Some(office.history(&filed.id).await).filter(|events| events.len() > 3);
    assert_eq!(eventually("the alarms", fired).await, [Filed, Warned, Escalated, Breached]);
    let complaint = get_complaint(&office.server.player("kuro"), &filed.id).await.unwrap();
    assert_eq!(complaint.due_time, filed.due_time);
    assert_eq!(sla_report(&office.admin()).await.total.unwrap().breaches, 1);
}

#[tokio::test]
async fn a_post_is_signed_and_retried_at_its_own_address_until_it_is_taken() {
    let webhook = Webhook::start(2).await;
    let office = Office::start(&webhook.flags()).await;
    let id = office.complaint("kuro", "shiro").await.id;
    office.delivered("webhooks").await;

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
    let mut office =
        Office::start(&[&webhook.flags()[..], &["--webhook-patience", "1s"]].concat()).await;
    office.uphold(&office.complaint("kuro", "shiro").await.id, &[SanctionKind::Mute]).await;
    assert_eq!(office.notices("shiro").await.len(), 1);
    office.server.process.says("giving up a post").await;
    office.delivered("webhooks").await;
}
