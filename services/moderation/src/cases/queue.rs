//! Finding cases.

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;

use super::{ATTEMPTS, Cases, contended};
use crate::domain::{CaseUpdate, Moderator};
use crate::store::{Index, Place, Record};
use crate::stored::{Case, Pointer, Receipt};

/// How many cases one call passes over, of those that are not for its caller.
const MOST_PASSED: usize = 10_000;
const CANDIDATES: usize = 8;
/// How many cases a list reads at once. A case can be most of a megabyte.
const READ_BATCH: usize = 16;

/// What came of trying for one case.
enum Try {
    Claimed(Box<CaseUpdate>),
    NotForCaller,
    /// Something changed meanwhile.
    Again,
}

impl Cases {
    /// Claimed cases leave the index that this reads, so its cost does not grow with the queue.
    pub async fn claim_next(
        &self,
        by: &Moderator,
        receipt: Option<&Receipt>,
    ) -> Result<Option<CaseUpdate>, Refusal> {
        if let Some(claimed) = self.claimed_before(by, receipt).await? {
            return Ok(Some(claimed));
        }
        let mut after = None;
        for _ in 0..MOST_PASSED / CANDIDATES {
            let mut places = self.store.page(Index::Free, after.as_ref(), CANDIDATES).await?;
            if by.admin {
                let handed = self.store.page(Index::FreeForAdmin, after.as_ref(), CANDIDATES);
                places.extend(handed.await?);
                places.sort();
                places.truncate(CANDIDATES);
            }
            for place in &places {
                if let Some(update) = self.claim_if_free(place.id(), by, receipt).await? {
                    return Ok(Some(update));
                }
            }
            after = places.pop();
            if after.is_none() {
                return Ok(None);
            }
        }
        Err(contended())
    }

    /// A page of an index's cases, and the place of the last if more follow. The place is never
    /// that of a case which is not shown. Each case that `is_shown` goes to `show`, which ends the
    /// page by returning `None`, though never for the first.
    pub(crate) async fn list<T>(
        &self,
        index: Index<'_>,
        mut after: Option<Place>,
        most: usize,
        is_shown: impl Fn(&Case) -> bool,
        mut show: impl FnMut(Case) -> Option<T>,
    ) -> Result<(Vec<T>, Option<Place>), Refusal> {
        let (mut shown, mut last_shown) = (Vec::new(), None);
        for _ in 0..MOST_PASSED / READ_BATCH {
            let mut places = self.store.page(index, after.as_ref(), READ_BATCH).await?;
            let cases = self.store.cases(index, &places).await?;
            for (place, case) in cases.into_iter().filter(|(_, case)| is_shown(case)) {
                let item = if shown.len() < most { show(case) } else { None };
                let Some(item) = item else { return Ok((shown, last_shown)) };
                shown.push(item);
                last_shown = Some(place.clone());
            }
            if places.len() < READ_BATCH {
                return Ok((shown, None));
            }
            after = places.pop();
        }
        Err(Reason::Overloaded.into())
    }

    /// The id of the complaint that holds a sanction.
    pub(crate) async fn complaint_holding(&self, sanction_id: &str) -> Result<String, Refusal> {
        if !crate::id::is_valid(sanction_id) {
            return Err(Reason::SanctionNotFound.into());
        }
        let pointer: Option<Pointer> = self.store.get(Record::Sanction(sanction_id)).await?;
        Ok(pointer.ok_or(Reason::SanctionNotFound)?.case_id)
    }

    /// The appeals against the sanctions of some complaints.
    pub(crate) async fn appeals_in(&self, complaints: &[&Case]) -> Result<Vec<Case>, Refusal> {
        let sanctions = complaints.iter().flat_map(|complaint| &complaint.sanctions);
        let appealed = sanctions.filter(|sanction| !sanction.appeal_id.is_empty());
        let records: Vec<_> = appealed.map(|sanction| Record::Case(&sanction.appeal_id)).collect();
        Ok(self.store.get_all(records).await?)
    }

    async fn claim_if_free(
        &self,
        id: &str,
        by: &Moderator,
        receipt: Option<&Receipt>,
    ) -> Result<Option<CaseUpdate>, Refusal> {
        for _ in 0..ATTEMPTS {
            match self.try_claim(id, by, receipt).await? {
                Try::Claimed(update) => return Ok(Some(*update)),
                Try::NotForCaller => return Ok(None),
                Try::Again => {}
            }
        }
        Err(contended())
    }

    async fn try_claim(
        &self,
        id: &str,
        by: &Moderator,
        receipt: Option<&Receipt>,
    ) -> Result<Try, Refusal> {
        let mut transaction = self.store.begin();
        if let Some(receipt) = receipt {
            // A twin of this request may be running on another pod.
            let record = Record::Claimed(&receipt.id);
            if transaction.read::<Pointer>(record).await?.is_some() {
                let claimed = self.claimed_before(by, Some(receipt)).await?;
                return Ok(claimed.map_or(Try::Again, |update| Try::Claimed(update.into())));
            }
            let pointer = Pointer { case_id: id.to_owned() };
            transaction.put_for(record, &pointer, self.policy.claim_lease_ms);
        }
        let (before, mut update) = match self.load(&mut transaction, id).await {
            Ok(Some(loaded)) => loaded,
            // One damaged case must not stop the queue behind it.
            Ok(None) | Err(hoshi_store::StoreError::Damaged(_)) => return Ok(Try::NotForCaller),
            Err(error) => return Err(error.into()),
        };
        if update.claim_free(by).is_err() {
            return Ok(Try::NotForCaller);
        }
        let committed = self.commit(transaction, &before, &update).await?;
        Ok(if committed { Try::Claimed(update.into()) } else { Try::Again })
    }

    async fn claimed_before(
        &self,
        by: &Moderator,
        receipt: Option<&Receipt>,
    ) -> Result<Option<CaseUpdate>, Refusal> {
        let Some(receipt) = receipt else { return Ok(None) };
        let claimed = self.store.get(Record::Claimed(&receipt.id)).await?;
        let Some(Pointer { case_id }) = claimed else { return Ok(None) };
        let update = self.read(&case_id, Reason::CaseNotFound).await?;
        update.check_visible(by)?;
        Ok(Some(update))
    }
}
