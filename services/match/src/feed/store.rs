use std::fmt;
use std::sync::LazyLock;

use hoshi_store::{Shard, StoreError};
use redis::Script;

use super::{Item, Listeners};
use crate::club::Club;
use crate::stored;

static TELL: LazyLock<Script> = LazyLock::new(|| hoshi_store::script("", include_str!("tell.lua")));

/// The most items that one script appends or one read returns.
pub(super) const BATCH: usize = 64;

/// The id of a stream's entry: a time, and a number among the entries of that time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct EntryId(pub i64, pub u64);

pub(super) struct Told {
    pub id: EntryId,
    /// Empty in a player's own feed.
    pub player: String,
    pub item: Vec<u8>,
}

impl Club {
    /// Tells a player those of a source's items that they have not been told.
    pub async fn tell(&self, player: &str, source: &str, items: &[Item]) -> Result<(), StoreError> {
        let shard = self.shard_of(player);
        for batch in items.chunks(BATCH) {
            let mut tell = TELL.key(self.key(shard, "feed"));
            tell.key(self.player_key("feed", player))
                .key(self.player_key(&format!("told:{source}"), player));
            let retention_ms = self.config.feed_retention.0;
            let mark_ms =
                retention_ms + batch.iter().map(|item| item.lingers_ms).max().unwrap_or(0);
            tell.arg(player)
                .arg(retention_ms)
                .arg(mark_ms)
                .arg(self.games.store.shards.channel(shard, Listeners::CHANNEL));
            for item in batch {
                tell.arg(format!("{:015}{:010}", item.order.0, item.order.1))
                    .arg(stored::pack(&item.stored));
            }
            self.redis().run::<()>(&tell).await?;
        }
        Ok(())
    }

    /// The next entries of a player's feed, or with none named, of the shard's.
    pub(super) async fn read_feed(
        &self,
        shard: Shard,
        player: Option<&str>,
        after: EntryId,
    ) -> Result<Vec<Told>, StoreError> {
        let mut range = redis::cmd("XRANGE");
        self.entries(
            range
                .arg(self.feed_key(shard, player))
                .arg(format!("({after}"))
                .arg("+")
                .arg("COUNT")
                .arg(BATCH),
        )
        .await
    }

    pub(super) async fn feed_end(
        &self,
        shard: Shard,
        player: Option<&str>,
    ) -> Result<EntryId, StoreError> {
        let mut range = redis::cmd("XREVRANGE");
        let last = self
            .entries(range.arg(self.feed_key(shard, player)).arg(&["+", "-", "COUNT", "1"]))
            .await?;
        Ok(last.first().map(|told| told.id).unwrap_or_default())
    }

    async fn entries(&self, range: &redis::Cmd) -> Result<Vec<Told>, StoreError> {
        let entries: Vec<(String, (String, Vec<u8>))> = self.redis().query(range).await?;
        let told = |(id, (player, item)): (String, _)| {
            let (time, number) = id.split_once('-')?;
            Some(Told { id: EntryId(time.parse().ok()?, number.parse().ok()?), player, item })
        };
        entries.into_iter().map(told).collect::<Option<_>>().ok_or(StoreError::Damaged("a feed"))
    }

    fn feed_key(&self, shard: Shard, player: Option<&str>) -> String {
        player.map_or_else(|| self.key(shard, "feed"), |player| self.player_key("feed", player))
    }
}

impl fmt::Display for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.0, self.1)
    }
}
