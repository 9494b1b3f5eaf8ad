//! Reporters, and the moderators who answer them.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use hoshi_client::Client;
use hoshi_proto::v1::{self, ComplaintCategory, Verdict};
use tokio::time::{Instant, sleep};

use super::table::Table;
use crate::run::{PLAYER_PREFIX, Service};
use crate::user::{PATIENCE, User};

const POLL: Duration = Duration::from_millis(100);
const ANSWER: &str = "This complaint was part of a load test.";

/// Loses a short game, complains of it, and waits for the answer.
pub async fn report(user: &mut User<'_>) -> Result<()> {
    let run = user.run;
    if user.turn().await.is_none() {
        return Ok(());
    }
    let mut table = Table::create(user, run.plan.move_time).await?;
    table.play(user, Instant::now()).await?;
    table.play(user, Instant::now()).await?;
    table.resign(user).await?;

    let reporter = run.backend(Service::Moderation, user.index)?.acting_for(&table.players[0]);
    let mut complaints = reporter.complaints();
    let request = v1::FileComplaintRequest {
        game_id: table.id,
        category: ComplaintCategory::Rudeness.into(),
        text: "A load test.".to_owned(),
        ..Default::default()
    };
    let filed = Instant::now();
    let complaint = user.call("FileComplaint", complaints.file_complaint(request)).await?.complaint;
    let complaint_id = complaint.context("FileComplaint returned no complaint")?.id;
    while filed.elapsed() < PATIENCE {
        sleep(POLL).await;
        let request = v1::GetComplaintRequest { complaint_id: complaint_id.clone() };
        let read = user.call("GetComplaint", complaints.get_complaint(request)).await?;
        if let Some(answer) = read.complaint.and_then(|complaint| complaint.answer) {
            ensure!(answer.text == ANSWER, "a complaint has another's answer");
            user.record_always("complaint to answer", filed.elapsed()).await;
            return Ok(());
        }
    }
    bail!("a complaint was never answered")
}

/// Dismisses the complaints of load tests until every reporter has left.
pub async fn moderate(user: &mut User<'_>) -> Result<()> {
    let run = user.run;
    let token = run.target.token(&format!("{}-{}", run.name, user.index), "moderator")?;
    let client = Client::new(run.channel(Service::Moderation, user.index)?, &token)?;
    let mut cases = client.moderation();
    user.ready();
    run.opened.wait().await;

    while run.reporters_left.load(Relaxed) > 0 {
        let claiming = cases.claim_next_case(v1::ClaimNextCaseRequest::default());
        let Some(case) = user.call("ClaimNextCase", claiming).await?.moderation_case else {
            sleep(POLL).await;
            continue;
        };
        if !case.accused.starts_with(PLAYER_PREFIX) {
            let request = v1::ReleaseCaseRequest { case_id: case.id, ..Default::default() };
            user.call("ReleaseCase", cases.release_case(request)).await?;
            run.interrupted.store(true, Relaxed);
            bail!("the queue holds a real case, which was put back; the run stops");
        }
        ensure!(case.evidence.is_some(), "a case has no evidence");
        let request = v1::ResolveCaseRequest {
            case_id: case.id,
            verdict: Verdict::Dismissed.into(),
            answer: Some(v1::ModeratorAnswer { text: ANSWER.to_owned(), ..Default::default() }),
            ..Default::default()
        };
        user.call("ResolveCase", cases.resolve_case(request)).await?;
    }
    Ok(())
}
