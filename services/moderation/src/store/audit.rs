//! The audit log, which is also what the moderators' stream reads.
//!
//! It is a Redis stream because those ids are times. With counted ones, a gap would show a
//! moderator that a case is being kept from them.

use std::fmt;

use hoshi_store::{StoreError, pack};
use redis::Value;

use super::{Store, Transaction, decode};
use crate::stored::Event;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct EventId(i64, u32);

impl EventId {
    /// Just before every event of this moment.
    pub fn before(at_ms: i64) -> Self {
        Self(at_ms - 1, u32::MAX)
    }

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
    pub async fn latest_event(&self) -> Result<EventId, StoreError> {
        match self.events_before(None, None, 1).await {
            Ok(events) => Ok(events.first().map(|(id, _)| *id).unwrap_or_default()),
            // Redis did answer, and the streams will meet the entry themselves.
            Err(StoreError::Damaged(_) | StoreError::TooNew(_)) => Ok(EventId::default()),
            Err(error) => Err(error),
        }
    }

    /// Oldest first.
    pub async fn events_after(
        &self,
        after: EventId,
        most: usize,
    ) -> Result<Vec<(EventId, Event)>, StoreError> {
        self.events("XRANGE", None, [&format!("({after}"), "+"], most).await
    }

    /// Newest first, of one case or of all.
    pub async fn events_before(
        &self,
        case_id: Option<&str>,
        before: Option<EventId>,
        most: usize,
    ) -> Result<Vec<(EventId, Event)>, StoreError> {
        let start = before.map_or_else(|| "+".to_owned(), |id| format!("({id}"));
        self.events("XREVRANGE", case_id, [&start, "-"], most).await
    }

    async fn events(
        &self,
        verb: &str,
        case_id: Option<&str>,
        range: [&str; 2],
        most: usize,
    ) -> Result<Vec<(EventId, Event)>, StoreError> {
        let mut command = redis::cmd(verb);
        command.arg(self.key(log(case_id))).arg(&range).arg("COUNT").arg(most);
        let entries: Vec<Value> = self.redis.query(&command).await?;
        let damaged = || StoreError::Damaged("an audit entry");
        let parse = |entry| {
            let (id, (_, event)): (String, (String, Vec<u8>)) =
                redis::from_redis_value(entry).map_err(|_| damaged())?;
            Ok((EventId::parse(&id).ok_or_else(damaged)?, decode(&event)?))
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
}

fn log(case_id: Option<&str>) -> String {
    case_id.map_or_else(|| "audit".to_owned(), |id| format!("audit:{id}"))
}
