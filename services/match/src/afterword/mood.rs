//! Recent games and their afterwords, whose ratio is the club's mood.
//!
//! Each is a member of a sorted set until its game is archived. Then it is only counted, with the
//! others of the same few hours.

use futures_util::future::try_join_all;
use hoshi_go::Color;
use hoshi_store::{Shard, StoreError, Transaction};

use super::Afterwords;
use crate::game::{Initial, Summary};

/// Old members that one finished game clears out of each of the mood's sets.
const TRIM_BATCH: usize = 16;
/// The window is counted in this many periods, which under the default are 4 hours each.
const PERIODS: i64 = 42;

impl Afterwords {
    /// Counts the games that finished within the mood's window, and then their afterwords.
    pub async fn mood(&self) -> Result<[i64; 2], StoreError> {
        let shards = self.store.shards.all().map(async |shard| {
            let count = async |key| {
                let mut count = redis::cmd("ZCOUNT");
                self.store.query::<i64>(count.arg(key).arg(self.begins_ms(shard)).arg("+inf")).await
            };
            let [ended, thanked] = self.sets(shard);
            let (ended, thanked, [games, afterwords]) =
                tokio::try_join!(count(ended), count(thanked), self.counted(shard))?;
            Ok::<_, StoreError>((ended + games, thanked + afterwords))
        });
        let counts = try_join_all(shards).await?;
        Ok([counts.iter().map(|it| it.0).sum(), counts.iter().map(|it| it.1).sum()])
    }

    /// Forgets a few games that the mood no longer looks back to.
    pub async fn trim_mood(&self, shard: Shard) -> Result<(), StoreError> {
        for key in self.sets(shard) {
            let mut range = redis::cmd("ZRANGE");
            range.arg(&key).arg("-inf").arg(self.begins_ms(shard) - 1);
            range.arg(&["BYSCORE", "LIMIT", "0"]).arg(TRIM_BATCH);
            let old: Vec<String> = self.store.query(&range).await?;
            if !old.is_empty() {
                self.store.query::<()>(redis::cmd("ZREM").arg(key).arg(old)).await?;
            }
        }
        Ok(())
    }

    /// Has a transaction turn a game's members of the sets into counts.
    pub async fn archive_mood(
        &self,
        transaction: &mut Transaction<'_>,
        game: &Summary,
    ) -> Result<(), StoreError> {
        let members = Color::BOTH.map(|author| (1, member(game, author)));
        for (set, member) in members.into_iter().chain([(0, game.id.to_string())]) {
            if self.take(transaction, game, set, &member).await? {
                self.count(transaction, game, set, 1);
            }
        }
        Ok(())
    }

    /// Has a transaction add a new afterword to the mood.
    pub(super) fn add_to_mood(
        &self,
        transaction: &mut Transaction<'_>,
        game: &Summary,
        author: Color,
    ) {
        let [_, thanked] = self.sets(game.id.shard());
        transaction.schedule(&thanked, member(game, author).as_bytes(), Some(game.ended_ms()));
    }

    /// Has a transaction take an afterword out of it.
    pub(super) async fn remove_from_mood(
        &self,
        transaction: &mut Transaction<'_>,
        game: &Summary,
        author: Color,
    ) -> Result<(), StoreError> {
        let is_recent = game.ended_ms() >= self.begins_ms(game.id.shard());
        if !self.take(transaction, game, 1, &member(game, author)).await? && is_recent {
            self.count(transaction, game, 1, -1);
        }
        Ok(())
    }

    /// Has a transaction remove a member from one of the sets. Returns whether it is there.
    async fn take(
        &self,
        transaction: &mut Transaction<'_>,
        game: &Summary,
        set: usize,
        member: &str,
    ) -> Result<bool, StoreError> {
        let key = &self.sets(game.id.shard())[set];
        let score: Vec<u8> = self.store.query(redis::cmd("ZSCORE").arg(key).arg(member)).await?;
        transaction.check("ZSCORE", key, member, &score).write("ZREM", key, member);
        Ok(!score.is_empty())
    }

    /// A count's field is the number of its set, and the end of its period.
    fn count(&self, transaction: &mut Transaction<'_>, game: &Summary, set: usize, change: i64) {
        let period_ms = self.config.mood_window.0 / PERIODS;
        let field = format!("{set} {}", (game.ended_ms() / period_ms + 1) * period_ms);
        transaction.write("HINCRBY", &self.store.key(game.id.shard(), "mood"), (field, change));
    }

    /// Sums a shard's counts of games and of afterwords, and forgets those that are too old.
    pub async fn counted(&self, shard: Shard) -> Result<[i64; 2], StoreError> {
        let (key, mut sums, mut old) = (self.store.key(shard, "mood"), [0; 2], Vec::new());
        let counts: Vec<(String, i64)> = self.store.query(redis::cmd("HGETALL").arg(&key)).await?;
        for (field, count) in &counts {
            let (set, end) = field.split_once(' ').unwrap_or_default();
            match end.parse().is_ok_and(|end_ms: i64| end_ms > self.begins_ms(shard)) {
                true => sums[usize::from(set == "1")] += count,
                false => old.push(field),
            }
        }
        if !old.is_empty() {
            self.store.query::<()>(redis::cmd("HDEL").arg(&key).arg(old)).await?;
        }
        Ok(sums)
    }

    /// Both are scored by when the game ended.
    fn sets(&self, shard: Shard) -> [String; 2] {
        [self.games.logs.ended_key(shard), self.store.key(shard, "thanked")]
    }

    fn begins_ms(&self, shard: Shard) -> i64 {
        self.store.now_ms(shard) - self.config.mood_window.0
    }
}

fn member(game: &Summary, author: Color) -> String {
    format!("{} {}", game.id, Initial(author))
}
