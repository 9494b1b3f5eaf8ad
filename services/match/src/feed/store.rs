//! The feeds' Redis streams.

use std::fmt;
use std::sync::LazyLock;

use hoshi_store::{Shard, StoreError, pack};
use redis::Script;

use super::Feed;
use super::event::Event;
use super::listeners::Listeners;
use crate::request;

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

    /// Tells a player of one event under a request id. Returns false if that id has been used for a
    /// different event.
    pub async fn tell_once(
        &self,
        player: &str,
        request_id: &str,
        event: Event,
    ) -> Result<bool, StoreError> {
        let source = format!("notice:{:032x}", request::digest(&[request_id]));
        let (kind, subject) = (event.item.kind.to_string(), &event.item.subject);
        let asked = format!("{:032x}", request::digest(&[player, &kind, subject]));
        let mut claim = redis::cmd("SET");
        claim.arg(self.store.key(self.store.shards.of(&source), &source)).arg(&asked);
        let first: Option<String> =
            self.store.query(claim.arg(&["NX", "GET", "PX"]).arg(self.retention.0)).await?;
        if first.is_some_and(|first| first != asked) {
            return Ok(false);
        }
        self.tell(player, &source, &[event]).await.map(|()| true)
    }

    /// The entries of a player's feed or, with none named, of the shard's, starting at an id.
    pub(super) async fn read(
        &self,
        shard: Shard,
        player: Option<&str>,
        from: EntryId,
    ) -> Result<Vec<Entry>, StoreError> {
        self.range("XRANGE", shard, player, [&from.to_string(), "+"], BATCH).await
    }

    /// The id of a feed's last entry or, given an id, of the last one up to that.
    pub(super) async fn last(
        &self,
        shard: Shard,
        player: Option<&str>,
        up_to: Option<EntryId>,
    ) -> Result<EntryId, StoreError> {
        let up_to = up_to.map_or("+".to_owned(), |id| id.to_string());
        let last = self.range("XREVRANGE", shard, player, [&up_to, "-"], 1).await?;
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
