//! The audit log, which is also what the moderators' stream reads.
//!
//! It is a Redis stream because those ids are times. With counted ones, a gap would show a
//! moderator that a case is being kept from them. Entries go on to the archive under the same ids.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::LazyLock;

use hoshi_archive::{Sql, Value as Column};
use hoshi_store::{StoreError, pack};
use redis::{Script, Value};

use super::{Store, Transaction, decode};
use crate::stored::Event;

static LAST_DELETED: LazyLock<Script> =
    LazyLock::new(|| hoshi_store::script("no-writes", include_str!("last_deleted.lua")));

/// The most entries that are moved at once.
const BATCH: usize = 256;

/// Entries as they are stored.
type Entries = BTreeMap<EventId, Vec<u8>>;

/// The id of an entry: a time, and a number among the entries of that time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct EventId(i64, u32);

impl EventId {
    /// Just before every event of this moment.
    pub fn before(at_ms: i64) -> Self {
        Self(at_ms - 1, u32::MAX)
    }

    fn bind(self, sql: Sql) -> Sql {
        sql.bind(self.0).bind(i64::from(self.1))
    }

    /// Reads an id as it is displayed.
    pub fn parse(text: &str) -> Option<Self> {
        let (time, number) = text.split_once('-')?;
        Some(Self(time.parse().ok()?, number.parse().ok()?)).filter(|id| id.0 > 0)
    }
}

impl fmt::Display for EventId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.0, self.1)
    }
}

impl Store {
    /// The last entry that Redis has.
    pub async fn latest_event(&self) -> Result<EventId, StoreError> {
        match self.entries("XREVRANGE", None, ["+", "-"], 1).await {
            Ok(entries) => Ok(entries.into_keys().next().unwrap_or_default()),
            // Redis did answer, and the streams will meet the entry themselves.
            Err(StoreError::Damaged(_)) => Ok(EventId::default()),
            Err(error) => Err(error),
        }
    }

    /// Oldest first. It asks the archive only if entries after that one have gone there.
    pub async fn events_after(
        &self,
        after: EventId,
        most: usize,
    ) -> Result<Vec<(EventId, Event)>, StoreError> {
        let mut entries = self.entries("XRANGE", None, [&format!("({after}"), "+"], most).await?;
        if after < self.last_archived().await? {
            let later =
                after.bind(Sql::new(" AND (at_ms, number) > (?, ?) ORDER BY at_ms, number"));
            entries.extend(self.archived_entries(None, later, most).await?);
        }
        entries.into_iter().take(most).map(|(id, event)| Ok((id, decode(&event)?))).collect()
    }

    /// Newest first, of one case or of all.
    pub async fn events_before(
        &self,
        case_id: Option<&str>,
        before: Option<EventId>,
        most: usize,
    ) -> Result<Vec<(EventId, Event)>, StoreError> {
        let start = before.map_or_else(|| "+".to_owned(), |id| format!("({id}"));
        let mut entries = self.entries("XREVRANGE", case_id, [&start, "-"], most).await?;
        let earlier = Sql::new(" AND (at_ms, number) < (?, ?) ORDER BY at_ms DESC, number DESC");
        let earlier = before.unwrap_or(EventId(i64::MAX, 0)).bind(earlier);
        entries.extend(self.archived_entries(case_id, earlier, most).await?);
        entries.into_iter().rev().take(most).map(|(id, event)| Ok((id, decode(&event)?))).collect()
    }

    /// Moves a batch of the entries from before a past time to the archive, and with them those of
    /// their cases' own logs. Returns whether there may be more.
    pub async fn archive_audit(&self, before_ms: i64) -> Result<bool, StoreError> {
        let entries =
            self.entries("XRANGE", None, ["-", &(before_ms - 1).max(0).to_string()], BATCH).await?;
        let cases: BTreeSet<_> =
            entries.values().map(|entry| case_of(entry)).filter(|id| !id.is_empty()).collect();
        for case_id in &cases {
            // Redis could give an id of this very millisecond again, once the stream is deleted.
            let end = (self.now().await? - 1).to_string();
            while self
                .move_entries(
                    Some(case_id),
                    self.entries("XRANGE", Some(case_id), ["-", &end], BATCH).await?,
                )
                .await?
            {}
            let (key, mut emptied) = (self.key(log(Some(case_id))), self.redis.begin());
            emptied
                .even_if_full()
                .check("XLEN", &key, None::<u8>, "0")
                .delete(&key)
                .commit()
                .await?;
        }
        self.move_entries(None, entries).await
    }

    /// Changes the archived entries that are about a case.
    pub async fn rewrite_audit(
        &self,
        case_id: &str,
        change: impl Fn(&mut Event),
    ) -> Result<(), StoreError> {
        let query =
            Sql::new("SELECT log, at_ms, number, event FROM audit WHERE case_id = ?").bind(case_id);
        let mut updates = Vec::new();
        for (log, at_ms, number, old) in
            self.archive.rows::<(String, i64, i64, Vec<u8>)>(query).await?
        {
            let mut event = decode(&old)?;
            change(&mut event);
            let update =
                Sql::new("UPDATE audit SET event = ? WHERE event = ? AND (log, at_ms, number) = ");
            let key: [Column; 3] = [log.into(), at_ms.into(), number.into()];
            updates.extend(
                (pack(&event) != old).then(|| update.bind(pack(&event)).bind(old).list(key)),
            );
        }
        for update in updates {
            // It fails if the other party's deletion has just changed the entry.
            if !self.archive.write(vec![update]).await? {
                return Err(StoreError::Archive("an audit entry changed meanwhile".to_owned()));
            }
        }
        Ok(())
    }

    /// Returns whether the batch was a full one.
    async fn move_entries(
        &self,
        case_id: Option<&str>,
        entries: Entries,
    ) -> Result<bool, StoreError> {
        let (mut insert, mut moved) = (Sql::new("INSERT INTO audit"), self.redis.begin());
        for (id, event) in &entries {
            let log_name = case_id.unwrap_or_default();
            let row: [Column; 5] = [
                log_name.into(),
                id.0.into(),
                i64::from(id.1).into(),
                case_of(event).into(),
                event[..].into(),
            ];
            insert = insert.push(if moved.is_empty() { " VALUES " } else { ", " }).list(row);
            moved.even_if_full().write("XDEL", &self.key(log(case_id)), id.to_string());
        }
        if !entries.is_empty() {
            self.archive.write(vec![insert.push(" ON CONFLICT DO NOTHING")]).await?;
            moved.commit().await?;
        }
        Ok(entries.len() == BATCH)
    }

    /// The last entry of the club's log that has left Redis. That stream is never deleted, so it knows.
    async fn last_archived(&self) -> Result<EventId, StoreError> {
        let key = self.key(log(None));
        let id: Option<String> = self.redis.run(&LAST_DELETED.key(key)).await?;
        Ok(id.and_then(|id| EventId::parse(&id)).unwrap_or_default())
    }

    async fn archived_entries(
        &self,
        case_id: Option<&str>,
        range: Sql,
        most: usize,
    ) -> Result<Entries, StoreError> {
        let query = Sql::new("SELECT at_ms, number, event FROM audit WHERE log = ?")
            .bind(case_id.unwrap_or_default());
        let rows: Vec<(i64, i64, _)> =
            self.archive.rows(query.append(range).push(" LIMIT ?").bind(most as i64)).await?;
        Ok(rows
            .into_iter()
            .map(|(at_ms, number, event)| (EventId(at_ms, number as u32), event))
            .collect())
    }

    async fn entries(
        &self,
        verb: &str,
        case_id: Option<&str>,
        range: [&str; 2],
        most: usize,
    ) -> Result<Entries, StoreError> {
        let mut command = redis::cmd(verb);
        command.arg(self.key(log(case_id))).arg(&range).arg("COUNT").arg(most);
        let entries: Vec<Value> = self.redis.query(&command).await?;
        let damaged = || StoreError::Damaged("an audit entry");
        let parse = |entry| {
            let (id, (_, event)): (String, (String, Vec<u8>)) =
                redis::from_redis_value(entry).map_err(|_| damaged())?;
            Ok((EventId::parse(&id).ok_or_else(damaged)?, event))
        };
        entries.into_iter().map(parse).collect()
    }
}

impl Transaction<'_> {
    pub fn audit(&mut self, event: &Event) {
        let of_case = (!event.case_id.is_empty()).then_some(Some(event.case_id.as_str()));
        for case_id in [None].into_iter().chain(of_case) {
            self.write(log(case_id), "XADD", ("*", "event", pack(event)));
        }
    }

    /// Makes the commit fail unless every audit entry of a case is in the archive.
    pub fn expect_audit_archived(&mut self, case_id: &str) {
        self.inner.check("XLEN", &self.store.key(log(Some(case_id))), None::<u8>, "0");
    }
}

/// The id of the case that an entry is about. It is empty if there is none, or the entry is damaged.
fn case_of(entry: &[u8]) -> String {
    decode::<Event>(entry).map(|event| event.case_id).unwrap_or_default()
}

fn log(case_id: Option<&str>) -> String {
    case_id.map_or_else(|| "audit".to_owned(), |id| format!("audit:{id}"))
}
