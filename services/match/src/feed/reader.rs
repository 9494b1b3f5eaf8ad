//! One stream of a feed.

use std::collections::VecDeque;
use std::sync::Arc;

use futures_util::future::select_all;
use hoshi_proto::v1::feed_event::Kind;
use hoshi_proto::v1::{FeedEvent, Reason, WatchFeedResponse};
use hoshi_proto::{Language, Refusal, field};
use hoshi_server::Caller;
use hoshi_store::Shard;
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::cursor::Cursor;
use super::listeners::Topic;
use super::store::{BATCH, EntryId, Told};
use crate::clock::Millis;
use crate::club::Club;
use crate::request;

/// A reader that passes over this many entries of other backends' players is sent its cursor.
const MAX_SKIPPED: usize = 1024;

/// What a stream reads: one player's feed, or some shards' feeds.
pub(super) struct Scope {
    pub player: Option<String>,
    pub shards: Vec<Shard>,
}

pub(super) struct Reader {
    club: Arc<Club>,
    caller: Caller,
    language: Language,
    player: Option<String>,
    digest: u32,
    sources: Vec<Source>,
    /// The source that `unread` came from.
    turn: usize,
    unread: VecDeque<Told>,
    /// When `unread` was asked for, if it is all that its source then had.
    read_all_ms: Option<i64>,
    /// Entries passed over since the last message.
    skipped: usize,
    /// Unset while a heartbeat is owed.
    next_heartbeat: Option<Instant>,
}

/// One Redis stream.
struct Source {
    shard: Shard,
    after: EntryId,
    /// Every entry before this time has been read.
    complete_ms: i64,
    /// Changed whenever there may be more to read.
    bell: watch::Receiver<()>,
}

impl Reader {
    pub(super) async fn open(
        club: Arc<Club>,
        caller: Caller,
        scope: Scope,
        cursor: &str,
        skip_history: bool,
    ) -> Result<Self, Refusal> {
        let player = scope.player;
        let numbers: Vec<_> = scope.shards.iter().map(|shard| shard.0.to_string()).collect();
        let digest =
            request::digest(&[player.as_deref().unwrap_or_default(), &numbers.join(",")]) as u32;
        let fits =
            |cursor: &Cursor| cursor.scope == digest && cursor.after.len() == scope.shards.len();
        let foreign = || field::invalid("cursor", "is not from this feed and partition");
        let cursor = (!cursor.is_empty())
            .then(|| Cursor::parse(cursor).filter(fits).ok_or_else(foreign))
            .transpose()?;

        let (language, sources, unread) = (Language::current(), Vec::new(), VecDeque::new());
        let mut reader = Self {
            club,
            caller,
            language,
            player,
            digest,
            sources,
            turn: 0,
            unread,
            read_all_ms: None,
            skipped: 0,
            next_heartbeat: None,
        };
        for (index, &shard) in scope.shards.iter().enumerate() {
            let now_ms = reader.club.now_ms(shard);
            let (after, complete_ms) = match &cursor {
                Some(cursor) => (cursor.after[index], cursor.complete_ms),
                None if skip_history => {
                    (reader.club.feed_end(shard, reader.player.as_deref()).await?, now_ms)
                }
                // A new reader has missed nothing that it was promised.
                None => (EntryId::default(), now_ms),
            };
            let mut bell = reader.club.listeners.listen(reader.topic(shard));
            bell.mark_changed();
            reader.sources.push(Source { shard, after, complete_ms, bell });
        }
        Ok(reader)
    }

    pub(super) async fn next(&mut self) -> Result<WatchFeedResponse, Refusal> {
        loop {
            if self.club.rooms.draining().is_cancelled() {
                return Err(Reason::ShuttingDown.into());
            }
            if let Some(told) = self.unread.pop_front() {
                let player = self.player.clone().unwrap_or_else(|| told.player.clone());
                let event = match self.caller.covers(&player) {
                    true => self
                        .club
                        .feed_event(player, &told, self.language)
                        .await?
                        .filter(|event| self.may_see(event)),
                    false => None,
                };
                let source = &mut self.sources[self.turn];
                (source.after, source.complete_ms) = (told.id, source.complete_ms.max(told.id.0));
                self.skipped += 1;
                if event.is_some() || self.skipped == MAX_SKIPPED {
                    self.skipped = 0;
                    return Ok(WatchFeedResponse { event, ..self.message() });
                }
            } else if let Some(asked_ms) = self.read_all_ms.take() {
                self.sources[self.turn].complete_ms = asked_ms;
            } else if self.has_expired() {
                return Ok(WatchFeedResponse { expired: true, ..self.message() });
            } else if self.next_heartbeat.is_some_and(|due| due <= Instant::now()) {
                // Reading everything again makes up for a lost wake-up, and freshens the cursor.
                self.sources.iter_mut().for_each(|source| source.bell.mark_changed());
                self.next_heartbeat = None;
            } else if !self.read_more().await? {
                let Some(due) = self.next_heartbeat else {
                    // Soon enough that an open stream's cursor never expires.
                    let soon = Millis(self.club.config.feed_retention.0 / 3);
                    let pause = self.club.intervals.heartbeat.min(soon.into());
                    self.next_heartbeat = Some(Instant::now() + pause);
                    return Ok(WatchFeedResponse { caught_up: true, ..self.message() });
                };
                self.wait(due).await;
            }
        }
    }

    /// Reads the next source whose bell has rung, if there is one.
    async fn read_more(&mut self) -> Result<bool, Refusal> {
        let count = self.sources.len();
        let rung = |&index: &usize| self.sources[index].bell.has_changed().unwrap_or(true);
        let Some(turn) = (1..=count).map(|step| (self.turn + step) % count).find(rung) else {
            return Ok(false);
        };
        self.turn = turn;
        let source = &mut self.sources[turn];
        source.bell.mark_unchanged();
        let asked_ms = self.club.now_ms(source.shard);
        self.unread =
            self.club.read_feed(source.shard, self.player.as_deref(), source.after).await?.into();
        match self.unread.len() {
            BATCH => source.bell.mark_changed(),
            _ => self.read_all_ms = Some(asked_ms),
        }
        Ok(true)
    }

    /// Whether events that this reader has not had may have been dropped. It says so only once.
    fn has_expired(&mut self) -> bool {
        let mut expired = false;
        for source in &mut self.sources {
            let now_ms = self.club.now_ms(source.shard);
            if source.complete_ms < now_ms - self.club.config.feed_retention.0 {
                (source.complete_ms, expired) = (now_ms, true);
            }
        }
        expired
    }

    async fn wait(&mut self, until: Instant) {
        let bells =
            select_all(self.sources.iter_mut().map(|source| Box::pin(source.bell.changed())));
        let rung = self.club.rooms.draining().run_until_cancelled(timeout_at(until, bells)).await;
        if let Some(index) = rung.and_then(Result::ok).map(|(_, index, _)| index) {
            self.sources[index].bell.mark_changed();
        }
    }

    /// An outsider's challenge is none of a confined backend's business.
    fn may_see(&self, event: &FeedEvent) -> bool {
        let Some(Kind::Challenge(news)) = &event.kind else { return true };
        !self.caller.is_barred_from(&news.challenger)
    }

    fn message(&self) -> WatchFeedResponse {
        let cursor = Cursor {
            scope: self.digest,
            complete_ms: self
                .sources
                .iter()
                .map(|source| source.complete_ms)
                .min()
                .unwrap_or_default(),
            after: self.sources.iter().map(|source| source.after).collect(),
        };
        WatchFeedResponse { cursor: cursor.text(), ..WatchFeedResponse::default() }
    }

    fn topic(&self, shard: Shard) -> Topic {
        self.player.clone().map_or(Topic::Shard(shard), Topic::Player)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        for Source { shard, bell, .. } in std::mem::take(&mut self.sources) {
            drop(bell);
            self.club.listeners.tidy(&self.topic(shard));
        }
    }
}
