//! The indexes that follow from the cases. Each member is a time, and then an id.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use hoshi_proto::v1::CaseState;
use hoshi_store::{Order, Place, StoreError, pack};

use super::{Record, Schedule, Store, Transaction};
use crate::id::digest;
use crate::stored::{Case, Pointer, Promise};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Index<'a> {
    /// Cases that are owed an answer, by deadline.
    Open,
    /// The same, by when they opened.
    OpenByAge,
    /// Those of them against one player, by deadline.
    OpenAgainst(&'a str),
    /// Those that any moderator could claim, by deadline.
    Free,
    /// Those that only an admin could claim, by deadline.
    FreeForAdmin,
    /// By their last deadline.
    AwaitingReporter,
    /// By the time of the verdict.
    Resolved,
    ComplaintsBy(&'a str),
    UpheldAgainst(&'a str),
    /// Sanctions' ids.
    SanctionsOn(&'a str),
    /// Every round, by when it opened, with a [`Promise`] in place of an id.
    Promises,
}

impl Store {
    /// The members after a place, in the index's own order.
    pub async fn page(
        &self,
        index: Index<'_>,
        after: Option<&Place>,
        most: usize,
    ) -> Result<Vec<Place>, StoreError> {
        let order = match index {
            Index::Resolved
            | Index::ComplaintsBy(_)
            | Index::UpheldAgainst(_)
            | Index::SanctionsOn(_) => Order::Falling,
            _ => Order::Rising,
        };
        self.redis.page(&[self.key(index)], order, after, most).await
    }

    pub async fn count(&self, index: Index<'_>, times: Range<i64>) -> Result<u32, StoreError> {
        self.redis.count(&self.key(index), times).await
    }
}

impl Transaction<'_> {
    /// Stores a case, with its timer and its places in every index.
    pub fn put_case(&mut self, before: Option<&Case>, case: &Case) {
        if before == Some(case) {
            return;
        }
        self.put(Record::Case(&case.id), case);
        self.schedule(Schedule::Deadlines, case.id.as_bytes(), case.next_deadline());
        let (old, new) = (before.map(places).unwrap_or_default(), places(case));
        for (index, place) in old.difference(&new) {
            self.inner.index(&self.store.key(index), place, false);
        }
        for (index, place) in new.difference(&old) {
            self.inner.index(&self.store.key(index), place, true);
        }
        for sanction in case.sanctions.iter().skip(before.map_or(0, |old| old.sanctions.len())) {
            self.put(Record::Sanction(&sanction.id), &Pointer { case_id: case.id.clone() });
        }
    }
}

fn places(case: &Case) -> BTreeSet<(Index<'_>, Place)> {
    let round = case.round();
    let mut times = match case.state() {
        CaseState::Open => vec![
            (Index::Open, round.due_ms),
            (Index::OpenByAge, round.open_ms),
            (Index::OpenAgainst(&case.accused), round.due_ms),
        ],
        CaseState::AwaitingReporter => vec![(Index::AwaitingReporter, round.due_ms)],
        _ => vec![(Index::Resolved, case.latest_answer().map_or(0, |answer| answer.at_ms))],
    };
    if case.state() == CaseState::Open && case.claim.is_none() {
        times.push((
            if case.is_for_admin() { Index::FreeForAdmin } else { Index::Free },
            round.due_ms,
        ));
    }
    if case.appeal.is_none() {
        times.push((Index::ComplaintsBy(&case.reporter), case.filed_ms()));
    }
    times.extend(case.upheld_ms().map(|at_ms| (Index::UpheldAgainst(&case.accused), at_ms)));

    let own = times.into_iter().map(|(index, at_ms)| (index, Place::new(at_ms, &case.id)));
    let sanctions = case.sanctions.iter().map(|sanction| {
        (Index::SanctionsOn(&case.accused), Place::new(sanction.at_ms, &sanction.id))
    });
    let promises = case.earlier_rounds.iter().chain(&case.round).map(|round| {
        let promise = Promise {
            case_id: case.id.clone(),
            accused: case.accused.clone(),
            open_ms: round.open_ms,
            due_ms: round.due_ms,
            answer_ms: round.answer_ms,
        };
        (Index::Promises, Place::new(round.open_ms, pack(&promise)))
    });
    own.chain(sanctions).chain(promises).collect()
}

impl fmt::Display for Index<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, player) = match *self {
            Self::Open => ("open", None),
            Self::OpenByAge => ("open-by-age", None),
            Self::OpenAgainst(player) => ("open-against", Some(player)),
            Self::Free => ("free", None),
            Self::FreeForAdmin => ("free-for-admin", None),
            Self::AwaitingReporter => ("awaiting-reporter", None),
            Self::Resolved => ("resolved", None),
            Self::ComplaintsBy(player) => ("complaints-by", Some(player)),
            Self::UpheldAgainst(player) => ("upheld-against", Some(player)),
            Self::SanctionsOn(player) => ("sanctions-on", Some(player)),
            Self::Promises => ("promises", None),
        };
        f.write_str(name)?;
        player.map_or(Ok(()), |player| write!(f, ":{}", digest(&[player])))
    }
}
