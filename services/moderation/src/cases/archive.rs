//! Decides which cases leave Redis.

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;

use super::Cases;
use crate::store::Index;
use crate::stored::Case;

const BATCH: usize = 16;

impl Cases {
    /// Moves to the archive the audit entries, and the cases whose verdicts, are from before a time.
    pub(crate) async fn archive_before(&self, before_ms: i64) -> Result<(), Refusal> {
        while self.store.archive_audit(before_ms).await? {}
        let mut after = None;
        loop {
            let mut places = self.store.decided(after.as_ref(), BATCH).await?;
            places.retain(|place| place.at_ms() < before_ms);
            for (_, case) in self.store.cases(Index::Resolved, &places).await? {
                match self.closed_ms(&case).await {
                    Ok(closed_ms @ Some(_)) => {
                        self.store.archive_case(&case, closed_ms).await?;
                    }
                    Ok(None) | Err(Refusal { reason: Reason::RecordDamaged, .. }) => {}
                    Err(refusal) => return Err(refusal),
                }
            }
            after = places.get(BATCH - 1).cloned();
            if after.is_none() {
                return Ok(());
            }
        }
    }

    /// When a case and all its appeals were closed, if they are.
    pub(super) async fn closed_ms(&self, case: &Case) -> Result<Option<i64>, Refusal> {
        let appeals = self.appeals_in(&[case]).await?;
        Ok(appeals
            .iter()
            .chain([case])
            .try_fold(0, |latest_ms, it| Some(it.closed_ms()?.max(latest_ms))))
    }
}
