//! Erases a player who has left from their cases, in both stores.

use std::collections::BTreeSet;

use hoshi_proto::Refusal;

use super::Cases;
use crate::domain::former;
use crate::store::{Index, Record};
use crate::stored::job::Task;
use crate::stored::{Case, Evidence};

/// The most cases that one call erases a player from.
const BATCH: usize = 16;
/// The most jobs that are looked through for a player's id.
const MOST_JOBS: usize = 10_000;

impl Cases {
    /// Erases the player with this hash from some of their cases. Returns true if it found nothing left.
    pub(crate) async fn erase_player(&self, hash: &str) -> Result<bool, Refusal> {
        let is_them = |id: &str| self.store.archive.keyed_hash(id) == hash;
        // Redis first, since cases move from there to the archive. A case can also change its index
        // while they are read, and is then found in the next of them.
        let mut ids = BTreeSet::new();
        for index in [Index::Open, Index::AwaitingReporter, Index::Resolved, Index::Open] {
            let mut after = None;
            while ids.len() < BATCH {
                let places = self.store.page_in_redis(index, after.as_ref(), BATCH).await?;
                let cases =
                    self.store.cases(index, &places).await?.into_iter().map(|(_, case)| case);
                ids.extend(
                    cases
                        .filter(|it| is_them(&it.reporter) || is_them(&it.accused))
                        .map(|it| it.id),
                );
                after = places.get(BATCH - 1).cloned();
                if after.is_none() {
                    break;
                }
            }
        }
        ids.extend(self.store.archived_cases_of(hash, BATCH).await?);
        for id in &ids {
            self.erase_from(id, hash).await?;
        }
        let tasks = self.store.outbox_tasks(MOST_JOBS).await?;
        Ok(ids.is_empty() && !tasks.iter().filter_map(player_of).any(is_them))
    }

    /// If anything changes meanwhile, the case is left for the next call to find.
    async fn erase_from(&self, id: &str, hash: &str) -> Result<(), Refusal> {
        let Some(seen) = self.store.get::<Case>(Record::Case(id)).await? else { return Ok(()) };
        let mut parties = [&seen.reporter, &seen.accused].into_iter();
        let (player, former_id) =
            (parties.find(|it| self.store.archive.keyed_hash(it) == hash), former::id(hash));
        if let Some(player) = player {
            // An entry of a stream cannot be changed, so the entries go to the archive first.
            let now = self.store.now().await?;
            while self.store.archive_audit(now).await? {}
            self.store.rewrite_audit(id, |event| event.forget(&seen, player, &former_id)).await?;
        }

        let mut transaction = self.store.begin();
        let Some(before) = transaction.read::<Case>(Record::Case(id)).await? else { return Ok(()) };
        let mut case = before.clone();
        if let Some(player) = player {
            case.forget(player, &former_id);
            if let Some(mut evidence) = transaction.read::<Evidence>(Record::Evidence(id)).await? {
                evidence.forget(&before, player);
                transaction.put(Record::Evidence(id), &evidence);
            }
            transaction.delete(Record::Filed { reporter: player, game_id: &case.game_id });
            transaction.delete(Record::Filings(player));
            transaction.expect_audit_archived(id);
        }
        transaction.put_case(Some(&before), &case);
        transaction.archive_again(&case);
        // Even an open case is stored, since the archive may have a copy from before it was reopened.
        if transaction.commit().await? {
            self.store.archive_case(&case, self.closed_ms(&case).await?).await?;
        }
        Ok(())
    }
}

fn player_of(task: &Task) -> Option<&str> {
    match task {
        Task::Restrict(order) => Some(&order.player),
        Task::RemoveAfterword(order) => Some(&order.author),
        Task::Notify(notice) => Some(&notice.player),
        Task::Annul(_) | Task::Alert(_) => None,
    }
}
