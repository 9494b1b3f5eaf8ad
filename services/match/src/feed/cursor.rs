//! A reader's place in a feed, and its form as opaque text.

use hoshi_store::{pack, unpack};

use super::store::EntryId;
use crate::stored::FeedCursor;

/// A reader's place in each of the streams that it reads.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Cursor {
    pub scope: u32,
    /// Every event before this time has been read.
    pub complete_ms: i64,
    pub after: Vec<EntryId>,
}

impl Cursor {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let bytes = hex::decode(text).ok()?;
        let FeedCursor { scope, complete_ms, times, numbers } = unpack(&bytes).ok()?;
        let id = |(distance, number): (i64, u64)| {
            let time = complete_ms.checked_add(distance).filter(|&time| time >= 0)?;
            (number < u64::MAX).then_some(EntryId(time, number))
        };
        Some(Self {
            scope,
            complete_ms,
            after: times.into_iter().zip(numbers).map(id).collect::<Option<_>>()?,
        })
    }

    pub(super) fn text(&self) -> String {
        let stored = FeedCursor {
            scope: self.scope,
            complete_ms: self.complete_ms,
            times: self.after.iter().map(|id| id.0.saturating_sub(self.complete_ms)).collect(),
            numbers: self.after.iter().map(|id| id.1).collect(),
        };
        hex::encode(pack(&stored))
    }
}
