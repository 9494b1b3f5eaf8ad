//! Sorted lists that follow from the cases. A member is a time in 13 digits, and then an id.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use hoshi_proto::v1::CaseState;
use hoshi_store::{Order, StoreError};

use super::record::encode;
use super::{Record, Schedule, Store, Transaction, decode};
use crate::id::{self, digest};
use crate::stored::{Case, Pointer, Promise};
use crate::time::LAST_MS;

const DIGITS: usize = 13;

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

/// A member of an index.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(Vec<u8>);

impl Place {
    fn new(at_ms: i64, rest: impl AsRef<[u8]>) -> Self {
        Self([format!("{:013}", at_ms.clamp(0, LAST_MS)).as_bytes(), rest.as_ref()].concat())
    }

    /// Before every member of this moment.
    pub fn at(at_ms: i64) -> Self {
        Self::new(at_ms, "")
    }

    pub fn from_token(token: &str) -> Option<Self> {
        let (time, id) = token.split_at_checked(DIGITS)?;
        (time.parse::<u64>().is_ok() && id::is_valid(id)).then(|| Self(token.into()))
    }

    pub fn token(&self) -> String {
        String::from_utf8_lossy(&self.0).into_owned()
    }

    pub fn at_ms(&self) -> i64 {
        let digits = self.0.get(..DIGITS).and_then(|digits| str::from_utf8(digits).ok());
        digits.and_then(|digits| digits.parse().ok()).unwrap_or_default()
    }

    pub fn id(&self) -> &str {
        str::from_utf8(self.rest()).unwrap_or_default()
    }

    pub fn promise(&self) -> Result<Promise, StoreError> {
        decode(self.rest())
    }

    fn rest(&self) -> &[u8] {
        self.0.get(DIGITS..).unwrap_or_default()
    }

    fn exclusive(&self) -> Vec<u8> {
        [b"(", &self.0[..]].concat()
    }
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
        let after = after.map(|place| &place.0[..]);
        let members = self.redis.page(&self.key(index), order, after, most).await?;
        Ok(members.into_iter().map(Place).collect())
    }

    pub async fn count(&self, index: Index<'_>, times: Range<i64>) -> Result<u32, StoreError> {
        let [start, end] = [times.start, times.end].map(|at_ms| Place::at(at_ms).exclusive());
        self.redis.query(redis::cmd("ZLEXCOUNT").arg(self.key(index)).arg(start).arg(end)).await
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
            self.write(index, "ZREM", &place.0);
        }
        for (index, place) in new.difference(&old) {
            self.write(index, "ZADD", (0, &place.0));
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
        (Index::Promises, Place::new(round.open_ms, encode(&promise)))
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
