//! Carries out the domain's decisions on the store.

mod archive;
mod audit;
mod erasure;
mod filing;
mod queue;
mod report;

use hoshi_archive::Archive;
use hoshi_proto::Refusal;
use hoshi_proto::v1::{CaseState, Reason};
use hoshi_store::{Redis, StoreError};

use crate::config::Config;
use crate::domain::{CaseUpdate, Policy};
use crate::id;
use crate::metrics::Metrics;
use crate::store::{Record, Schedule, Store, Transaction};
use crate::stored::job::Task;
use crate::stored::{ActionCount, Case, Evidence, Receipt};
use crate::time::DAY_MS;

/// Each failed attempt means that somebody else's succeeded.
const ATTEMPTS: usize = 32;

/// The stored cases. Every change to one goes through here, in a transaction.
pub struct Cases {
    pub(crate) store: Store,
    pub(crate) metrics: Metrics,
    policy: Policy,
    evidence_refresh_ms: i64,
    has_webhook: bool,
}

impl Cases {
    /// Opens the service's keys, and refuses a layout that is newer than this version's.
    pub async fn open(redis: Redis, archive: Archive, config: &Config) -> Result<Self, StoreError> {
        Ok(Self {
            store: Store::open(redis, archive).await?,
            metrics: Metrics::new(),
            policy: config.policy(),
            evidence_refresh_ms: config.evidence_refresh_ms,
            has_webhook: config.webhook_url.is_some(),
        })
    }

    /// A case as it stands now. `missing` is the refusal if there is none.
    pub(crate) async fn read(&self, id: &str, missing: Reason) -> Result<CaseUpdate, Refusal> {
        Ok(self.load(&mut self.store.begin(), id).await?.ok_or(missing)?.1)
    }

    /// Runs a command on a case and stores the outcome, starting again if another came first.
    pub(crate) async fn change(
        &self,
        id: &str,
        missing: Reason,
        command: impl Fn(&mut CaseUpdate) -> Result<(), Refusal>,
    ) -> Result<CaseUpdate, Refusal> {
        for _ in 0..ATTEMPTS {
            let mut transaction = self.store.begin();
            let (before, mut update) = self.load(&mut transaction, id).await?.ok_or(missing)?;
            command(&mut update)?;
            if self.commit(transaction, &before, &update).await? {
                return Ok(update);
            }
        }
        Err(contended())
    }

    /// Adds a later copy of the game, if there is one, to a complaint's evidence.
    pub(crate) async fn evidence(
        &self,
        complaint_id: &str,
        later: Option<Evidence>,
    ) -> Result<Evidence, Refusal> {
        let record = Record::Evidence(complaint_id);
        for _ in 0..ATTEMPTS {
            let mut transaction = self.store.begin();
            let kept: Evidence = transaction.read(record).await?.unwrap_or_default();
            let Some(later) = later.clone() else { return Ok(kept) };
            let mut evidence = kept.clone();
            evidence.top_up(later);
            if evidence != kept {
                let complaint: Option<Case> = transaction.read(Record::Case(complaint_id)).await?;
                // A copy that was made before a party left would bring their words back.
                let Some(complaint) = complaint.filter(|it| !it.has_former_party()) else {
                    return Ok(kept);
                };
                transaction.put(record, &evidence);
                transaction.archive_again(&complaint);
            }
            match transaction.commit().await {
                Ok(false) => {}
                // A moderator can still read what could not be kept.
                Ok(true) | Err(StoreError::Full) => return Ok(evidence),
                Err(error) => return Err(error.into()),
            }
        }
        Err(contended())
    }

    /// The cases as they are stored, and an update that starts from them.
    async fn load(
        &self,
        transaction: &mut Transaction<'_>,
        id: &str,
    ) -> Result<Option<(Vec<Case>, CaseUpdate)>, StoreError> {
        if !id::is_valid(id) {
            return Ok(None);
        }
        let Some(case) = transaction.read::<Case>(Record::Case(id)).await? else { return Ok(None) };
        let complaint: Option<Case> = match &case.appeal {
            Some(appeal) => transaction.read(Record::Case(&appeal.complaint_id)).await?,
            None => None,
        };
        let stored = [case.clone()].into_iter().chain(complaint.clone()).collect();
        let update = CaseUpdate::open(case, complaint, self.policy, transaction.now());
        // An answer that is stored after its deadline must not count as given before it.
        transaction.before(update.case.next_deadline());
        Ok(Some((stored, update)))
    }

    async fn commit(
        &self,
        mut transaction: Transaction<'_>,
        stored: &[Case],
        update: &CaseUpdate,
    ) -> Result<bool, Refusal> {
        let before = |case: &Case| stored.iter().find(|old| old.id == case.id);
        for case in update.complaint.iter().chain([&update.case]) {
            transaction.put_case(before(case), case);
            // A case knows only its own requests, so the id is reserved against other cases here.
            let known = before(case).map_or(0, |old| old.receipts.len());
            for receipt in case.receipts.iter().skip(known) {
                let record = Record::Request(&receipt.id);
                if transaction.read::<Receipt>(record).await?.is_some_and(|kept| kept != *receipt) {
                    return Err(Reason::RequestIdReused.into());
                }
                transaction.put(record, receipt);
            }
        }
        let (case, old) = (&update.case, before(&update.case));
        if let Some(moderator) = update.charged_moderator(old) {
            let record = Record::Actions(moderator);
            let mut actions: ActionCount = transaction.read(record).await?.unwrap_or_default();
            actions.add(&self.policy, update.now)?;
            transaction.put_for(record, &actions, DAY_MS);
        }
        if old.is_none_or(|old| old.messages.len() < case.messages.len()) {
            // What made a player write again may still be in the game.
            let wait_ms = if old.is_some() { 0 } else { self.evidence_refresh_ms };
            let at_ms = (case.state() != CaseState::Resolved).then_some(update.now + wait_ms);
            transaction.schedule(Schedule::TopUps, case.id.as_bytes(), at_ms);
        }
        for event in &update.events {
            transaction.audit(event);
        }
        for task in &update.tasks {
            if self.has_webhook || !matches!(task, Task::Alert(_)) {
                transaction.queue(task.clone());
            }
        }
        let committed = transaction.commit().await?;
        if committed {
            self.metrics.changed(old, update);
        }
        Ok(committed)
    }
}

fn contended() -> Refusal {
    Refusal::new(Reason::Contended, "other writes to the case kept coming first")
}
