//! The indexes that follow from the cases. Each member is a time, and then an id.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use hoshi_archive::Sql;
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

impl Index<'_> {
    /// Whether a decided case can be in it.
    pub(super) fn is_archived(self) -> bool {
        self.order() == Order::Falling || self == Self::Promises
    }

    fn order(self) -> Order {
        match self {
            Self::Resolved
            | Self::ComplaintsBy(_)
            | Self::UpheldAgainst(_)
            | Self::SanctionsOn(_) => Order::Falling,
            _ => Order::Rising,
        }
    }
}

impl Store {
    /// The members after a place, in the index's own order, from both stores.
    pub async fn page(
        &self,
        index: Index<'_>,
        after: Option<&Place>,
        most: usize,
    ) -> Result<Vec<Place>, StoreError> {
        let mut places = self.page_in_redis(index, after, most).await?;
        if index.is_archived() {
            let (beyond, order) = match index.order() {
                Order::Rising => (" AND place > ?", " ORDER BY place LIMIT ?"),
                Order::Falling => (" AND place < ?", " ORDER BY place DESC LIMIT ?"),
            };
            let query =
                Sql::new("SELECT place FROM case_places WHERE list = ?").bind(index.to_string());
            let query =
                query.push_if(beyond, after.map(Place::as_bytes)).push(order).bind(most as i64);
            places.extend(
                self.archive
                    .rows(query)
                    .await?
                    .into_iter()
                    .map(|(place,)| Place::from_bytes(place)),
            );
            places.sort_by(|one, other| {
                if index.order() == Order::Rising { one.cmp(other) } else { other.cmp(one) }
            });
            places.dedup();
            places.truncate(most);
        }
        Ok(places)
    }

    /// The same, of those in Redis.
    pub async fn page_in_redis(
        &self,
        index: Index<'_>,
        after: Option<&Place>,
        most: usize,
    ) -> Result<Vec<Place>, StoreError> {
        self.redis.page(&[self.key(index)], index.order(), after, most).await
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
        self.schedule(Schedule::Deadlines, case.id.as_bytes(), case.next_deadline());
        let (old, new) = (before.map(places).unwrap_or_default(), places(case));
        for (index, place) in old.difference(&new) {
            self.inner.index(&self.store.key(index), place, false);
        }
        for (index, place) in new.difference(&old) {
            self.inner.index(&self.store.key(index), place, true);
        }
        self.archive_again(case);
        for sanction in case.sanctions.iter().skip(before.map_or(0, |old| old.sanctions.len())) {
            self.put(Record::Sanction(&sanction.id), &Pointer { case_id: case.id.clone() });
        }
    }

    /// Stores a case in Redis, from where it is archived once more if it is decided. Whatever else of
    /// the case is written goes along.
    pub fn archive_again(&mut self, case: &Case) {
        self.put(Record::Case(&case.id), case);
        for (index, place) in places(case).iter().filter(|(index, _)| *index == Index::Resolved) {
            self.inner.index(&self.store.key(index), place, true);
        }
    }
}

/// Where a case belongs in the indexes.
pub(super) fn places(case: &Case) -> BTreeSet<(Index<'_>, Place)> {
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
    if case.appeal.is_none() && case.has_reporter() {
        times.push((Index::ComplaintsBy(&case.reporter), case.filed_ms()));
    }
    times.extend(case.upheld_ms().map(|at_ms| (Index::UpheldAgainst(&case.accused), at_ms)));

    let own = times.into_iter().map(|(index, at_ms)| (index, Place::new(at_ms, &case.id)));
    let sanctions = case.sanctions.iter().map(|sanction| {
        (Index::SanctionsOn(&case.accused), Place::new(sanction.at_ms, &sanction.id))
    });
    let rounds = case.earlier_rounds.iter().chain(&case.round);
    let promises = rounds.filter(|_| !case.is_direct()).map(|round| {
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
