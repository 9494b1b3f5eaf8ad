//! The feeds' Redis streams.

use std::fmt;
use std::sync::LazyLock;

use hoshi_store::{Shard, StoreError, pack};
use redis::Script;

use super::Feed;
use super::event::Event;
use super::listeners::Listeners;

static TELL: LazyLock<Script> = LazyLock::new(|| hoshi_store::script("", include_str!("tell.lua")));

/// The most events that one script appends or one read returns.
pub(super) const BATCH: usize = 64;

/// The id of a stream's entry: a time, and a number among the entries of that time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EntryId(pub i64, pub u64);

/// An event as a stream holds it.
pub struct Entry {
    pub id: EntryId,
    pub player: String,
    /// A packed `FeedItem`.
    pub item: Vec<u8>,
}

impl Feed {
    /// Tells a player those of a source's events that they have not been told, so that a repeat
    /// adds nothing. `source` names what the events come of, as `KIND:ID`.
    pub async fn tell(
        &self,
        player: &str,
        source: &str,
        events: &[Event],
    ) -> Result<(), StoreError> {
        let shard = self.store.shards.of(player);
        for batch in events.chunks(BATCH) {
            let lingers_ms = batch.iter().map(|event| event.lingers_ms).max().unwrap_or(0);
            let mut tell = TELL.key(self.key(shard, None));
            tell.key(self.key(shard, Some(player)));
            tell.key(self.store.player_key(&format!("told:{source}"), player));
            tell.arg(player).arg(self.retention.0).arg(self.retention.0 + lingers_ms);
            tell.arg(self.store.shards.channel(shard, Listeners::CHANNEL));
            for Event { order: (time, step), item, .. } in batch {
                tell.arg(format!("{time:015}{step:010}")).arg(pack(item));
            }
            self.store.redis.run::<()>(&tell).await?;
        }
        Ok(())
    }

    /// The next entries of a player's feed or, with none named, of the shard's.
    pub(super) async fn read(
        &self,
        shard: Shard,
        player: Option<&str>,
        after: EntryId,
    ) -> Result<Vec<Entry>, StoreError> {
        self.range("XRANGE", shard, player, [&format!("({after}"), "+"], BATCH).await
    }

    /// The id of a feed's last entry.
    pub(super) async fn end(
        &self,
        shard: Shard,
        player: Option<&str>,
    ) -> Result<EntryId, StoreError> {
        let last = self.range("XREVRANGE", shard, player, ["+", "-"], 1).await?;
        Ok(last.first().map(|entry| entry.id).unwrap_or_default())
    }

    async fn range(
        &self,
        command: &str,
        shard: Shard,
        player: Option<&str>,
        bounds: [&str; 2],
        most: usize,
    ) -> Result<Vec<Entry>, StoreError> {
        let mut range = redis::cmd(command);
        range.arg(self.key(shard, player)).arg(&bounds).arg("COUNT").arg(most);
        let entries: Vec<(String, (String, Vec<u8>))> = self.store.query(&range).await?;
        let entry = |(id, (named, item)): (String, _)| {
            let (time, number) = id.split_once('-')?;
            // A player's own feed does not repeat their id.
            let player = player.map_or(named, str::to_owned);
            Some(Entry { id: EntryId(time.parse().ok()?, number.parse().ok()?), player, item })
        };
        entries.into_iter().map(entry).collect::<Option<_>>().ok_or(StoreError::Damaged("a feed"))
    }

    fn key(&self, shard: Shard, player: Option<&str>) -> String {
        player.map_or_else(|| self.store.key(shard, "feed"), |id| self.store.player_key("feed", id))
    }
}

impl fmt::Display for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.0, self.1)
    }
}
