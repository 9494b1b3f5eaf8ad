//! Takes the events of players who are leaving, and those that name them, out of the feeds.
//!
//! `XDEL` only marks an entry, and its bytes would go on into every snapshot. So a stream that has lost
//! one is then written anew, by way of a draft that also shows, after a crash, that this is still owed.

use std::collections::HashSet;
use std::sync::LazyLock;

use hoshi_store::{Shard, StoreError, unpack};
use redis::Script;

use super::Feed;
use super::store::{BATCH, COPY_BATCH, Entry, EntryId, Stream};
use crate::stored::FeedItem;

static REWRITE: LazyLock<Script> =
    LazyLock::new(|| hoshi_store::script("", include_str!("rewrite.lua")));

impl Feed {
    /// Erases such events from the key that has this name in a shard, if that is a feed.
    pub async fn erase(
        &self,
        shard: Shard,
        name: &str,
        players: &HashSet<String>,
    ) -> Result<(), StoreError> {
        let mut has_draft = name.starts_with("draft:");
        let name = name.strip_prefix("draft:").unwrap_or(name);
        let draft = self.store.key(shard, format_args!("draft:{name}"));
        let stream = match name.split_once(':') {
            None if name == "feed" => Stream::Shard,
            Some(("feed", player)) => Stream::Player(player),
            Some(("feed-of", prefix)) => Stream::Prefix(prefix),
            _ => return Ok(()),
        };
        let is_theirs = |entry: &&Entry| {
            players.contains(&entry.player)
                || unpack::<FeedItem>(&entry.item).is_ok_and(|it| players.contains(&it.other))
        };
        let (erased, mut from) = (self.store.key(shard, "erased"), EntryId::default());
        loop {
            let (entries, mut transaction) =
                (self.read(shard, stream, from).await?, self.store.begin());
            for Entry { id, .. } in entries.iter().filter(is_theirs) {
                transaction.write("XDEL", &self.key(shard, stream), id.to_string());
                transaction.write("ZADD", &erased, (id.0, id.to_string()));
            }
            if !transaction.is_empty() {
                // An empty stream, in place of any draft that holds these entries.
                transaction.delete(&draft).write("XADD", &draft, &["MAXLEN", "0", "0-1", "", ""]);
                has_draft = true;
                let oldest_ms = self.store.now_ms(shard) - self.retention.0;
                transaction.write("ZREMRANGEBYSCORE", &erased, ("-inf", oldest_ms));
                transaction.write("PEXPIRE", &erased, self.retention.0).commit().await?;
            }
            let Some(last) = entries.get(BATCH - 1) else { break };
            from = last.id;
        }
        let mut rewrite = REWRITE.key(self.key(shard, stream));
        rewrite.key(draft).arg(COPY_BATCH);
        while has_draft && !self.store.redis.run::<bool>(&rewrite).await? {}
        Ok(())
    }

    /// Whether an entry that a stream lacks was never lost: it was erased, or is another prefix's.
    pub(super) async fn accounts_for(
        &self,
        shard: Shard,
        stream: Stream<'_>,
        id: EntryId,
    ) -> Result<bool, StoreError> {
        let is_others = matches!(stream, Stream::Prefix(_))
            && self.last(shard, Stream::Shard, Some(id)).await? == id;
        let erased = self.store.redis.queue(self.store.key(shard, "erased"));
        Ok(is_others || erased.contains(id.to_string().as_bytes()).await?)
    }
}
