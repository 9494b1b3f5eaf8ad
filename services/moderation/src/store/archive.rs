//! Moves decided cases to the archive, and erases them there.

use std::collections::HashMap;

use hoshi_archive::{Sql, Value};
use hoshi_store::{Order, Place, StoreError};

use super::index::places;
use super::transaction::DEPARTURES;
use super::{Index, Record, Schedule, Store, decode};
use crate::domain::former;
use crate::stored::Case;

impl Store {
    /// The decided cases that Redis has, from the oldest verdict on.
    pub async fn decided(
        &self,
        after: Option<&Place>,
        most: usize,
    ) -> Result<Vec<Place>, StoreError> {
        self.redis.page(&[self.key(Index::Resolved)], Order::Rising, after, most).await
    }

    /// Commits a case to the archive. Given when it was closed, it then deletes it from Redis. Returns
    /// false if Redis does not have the case as it is given, or it changed meanwhile.
    pub async fn archive_case(
        &self,
        case: &Case,
        closed_ms: Option<i64>,
    ) -> Result<bool, StoreError> {
        let records = Record::all_of(case);
        let keys: Vec<_> = records.iter().map(|record| self.key(record)).collect();
        let (read_ms, values) = self.redis.read(&keys).await?;
        if values.first().and_then(|value| decode(value).ok()).as_ref() != Some(case) {
            return Ok(false);
        }
        let mut statements = vec![self.upsert(case, read_ms, closed_ms)];
        let stale =
            Sql::new("DELETE FROM case_records WHERE case_id = ? AND name NOT IN ").bind(&case.id);
        statements.push(stale.list(records.iter().map(Record::to_string)));
        statements.push(Sql::new("DELETE FROM case_places WHERE case_id = ?").bind(&case.id));

        let mut leaving = self.redis.begin();
        for ((record, key), value) in records.iter().zip(&keys).zip(values) {
            leaving.check("GET", key, None::<u8>, &value).delete(key);
            if !value.is_empty() {
                let row: [Value; 3] = [record.to_string().into(), (&case.id).into(), value.into()];
                let insert = Sql::new("INSERT INTO case_records VALUES ").list(row);
                statements
                    .push(insert.push(" ON CONFLICT (name) DO UPDATE SET value = excluded.value"));
            }
        }
        for (index, place) in places(case).iter().filter(|(index, _)| index.is_archived()) {
            leaving.index(&self.key(index), place, false);
            let row: [Value; 3] =
                [index.to_string().into(), place.as_bytes().into(), (&case.id).into()];
            statements.push(Sql::new("INSERT INTO case_places VALUES ").list(row));
        }
        leaving.schedule(&self.key(Schedule::TopUps.name()), case.id.as_bytes(), None);
        leaving.even_if_full().write("INCRBY", &self.key(DEPARTURES), 1);
        Ok(self.archive.write(statements).await?
            && (closed_ms.is_none() || leaving.commit().await?))
    }

    /// Some archived cases that still name the player with this hash.
    pub async fn archived_cases_of(
        &self,
        hash: &str,
        most: usize,
    ) -> Result<Vec<String>, StoreError> {
        let query = Sql::new("SELECT id FROM cases WHERE reporter = ? OR accused = ? LIMIT ?");
        let rows = self.archive.rows(query.bind(hash).bind(hash).bind(most as i64)).await?;
        Ok(rows.into_iter().map(|(id,)| id).collect())
    }

    /// Erases up to `most` complaints that were closed before a time, with their appeals and their audit
    /// entries, and the older audit entries that belong to no case. Returns whether there may be more.
    pub async fn erase_old(&self, before_ms: i64, most: usize) -> Result<bool, StoreError> {
        let actions =
            Sql::new("DELETE FROM audit WHERE case_id = '' AND at_ms < ?").bind(before_ms);
        self.archive.write(vec![actions]).await?;
        let old = Sql::new(
            "SELECT id FROM cases WHERE closed_ms < ? AND id = complaint_id ORDER BY closed_ms LIMIT ?",
        );
        let mut erased = 0;
        for (id,) in self.archive.rows::<(String,)>(old.bind(before_ms).bind(most as i64)).await? {
            // One that has been reopened or appealed is in Redis again.
            if self.redis.query(redis::cmd("EXISTS").arg(self.key(Record::Case(&id)))).await? {
                continue;
            }
            let parts = ["case_records", "case_places", "audit"].map(|table| {
                let of_cases = " WHERE case_id IN (SELECT id FROM cases WHERE complaint_id = ?)";
                Sql::new("DELETE FROM ").push(table).push(of_cases).bind(&id)
            });
            let cases = Sql::new("DELETE FROM cases WHERE complaint_id = ?").bind(&id);
            erased +=
                usize::from(self.archive.write(parts.into_iter().chain([cases]).collect()).await?);
        }
        Ok(erased == most)
    }

    /// Those of some records that the archive has, by name.
    pub(super) async fn archived(
        &self,
        records: &[Record<'_>],
    ) -> Result<HashMap<String, Vec<u8>>, StoreError> {
        let names: Vec<_> =
            records.iter().filter(|it| it.is_archived()).map(Record::to_string).collect();
        if names.is_empty() {
            return Ok(HashMap::new());
        }
        let query = Sql::new("SELECT name, value FROM case_records WHERE name IN ").list(names);
        Ok(self.archive.rows(query).await?.into_iter().collect())
    }

    /// The statement that stores a case's row, unless a later copy of the case is stored.
    fn upsert(&self, case: &Case, revision: i64, closed_ms: Option<i64>) -> Sql {
        let hash =
            |id| former::hash(id).map_or_else(|| self.archive.keyed_hash(id), |_| String::new());
        let row: [Value; 6] = [
            (&case.id).into(),
            case.complaint_id().into(),
            revision.into(),
            closed_ms.unwrap_or(i64::MAX).into(),
            hash(&case.reporter).into(),
            hash(&case.accused).into(),
        ];
        Sql::new("INSERT INTO cases VALUES ").list(row).push(
            " ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, closed_ms = excluded.closed_ms, \
             reporter = excluded.reporter, accused = excluded.accused WHERE cases.revision < excluded.revision",
        )
    }
}
