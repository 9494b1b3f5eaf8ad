//! Calls that are never answered, in the metrics.

use std::time::Duration;

use hoshi_proto::v1::*;
use tonic::Request;

use super::*;

#[tokio::test]
async fn a_call_that_is_cancelled_or_runs_out_of_time_is_counted() {
    // Moderation waits for evidence from a match service that has stalled.
    let club = Club::start().await;
    let (table, moderation) = (club.table(game(9)).await, club.moderation(&[]).await);
    club.pod().process.signal(rustix::process::Signal::STOP);
    let kuro = moderation.player("kuro");
    let complaint = FileComplaintRequest {
        game_id: table.id,
        category: ComplaintCategory::Rudeness.into(),
        text: "They mocked me.".into(),
        ..Default::default()
    };
    let short = Duration::from_millis(300);

    for (code, deadline) in [("CANCELLED", None), ("DEADLINE_EXCEEDED", Some(short))] {
        eventually(code, async || {
            let (mut request, mut complaints) =
                (Request::new(complaint.clone()), kuro.complaints());
            deadline.inspect(|&deadline| request.set_timeout(deadline));
            let _ = tokio::time::timeout(short, complaints.file_complaint(request)).await;
            let count = moderation.metric("rpc_server_call_duration_seconds_count", code).await;
            (count > 0.0).then_some(())
        })
        .await;
    }
}
