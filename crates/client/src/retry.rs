//! Repeats a call that fails for a passing reason.

use std::error::Error;
use std::time::Duration;

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use tokio::time::{Instant, sleep};
use tonic::{Code, Response, Status};

const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);
const PATIENCE: Duration = Duration::from_secs(60);

/// Repeats a call, for up to a minute, while it fails for a passing reason, and no sooner
/// than a refusal asks. A write other than a move should carry a `request_id`.
pub async fn retry<T, F>(mut call: impl FnMut() -> F) -> Result<T, Status>
where
    F: Future<Output = Result<Response<T>, Status>>,
{
    let give_up = Instant::now() + PATIENCE;
    let mut pause = FIRST_PAUSE;
    loop {
        match call().await {
            Err(status) if is_passing(&status) && Instant::now() < give_up => {
                let asked = Refusal::from_status(&status).and_then(|refusal| refusal.retry_after);
                sleep(pause.max(asked.unwrap_or_default().min(PATIENCE))).await;
            }
            answer => return answer.map(Response::into_inner),
        }
        pause = LONGEST_PAUSE.min(pause * 2);
    }
}

pub(crate) fn is_passing(status: &Status) -> bool {
    let busy = |refusal: Refusal| {
        matches!(refusal.reason, Reason::Contended | Reason::Overloaded | Reason::RateLimited)
    };
    // A status with a source was made on this side, from a broken connection.
    status.code() == Code::Unavailable
        || status.source().is_some()
        || Refusal::from_status(status).is_some_and(busy)
}
