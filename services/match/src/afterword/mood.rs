//! Recent games and their afterwords, whose ratio is the club's mood.

use futures_util::future::try_join_all;
use hoshi_go::Color;
use hoshi_store::{Shard, StoreError, Transaction};

use super::Afterwords;
use crate::game::{Initial, Summary};

/// Old members that one finished game clears out of each of the mood's sets.
const TRIM_BATCH: usize = 16;

impl Afterwords {
    /// Counts the games that finished within the mood's window, and then their afterwords.
    pub async fn mood(&self) -> Result<[i64; 2], StoreError> {
        let shards = self.store.shards.all().map(async |shard| {
            let count = async |key| {
                let mut count = redis::cmd("ZCOUNT");
                self.store.query::<i64>(count.arg(key).arg(self.begins_ms(shard)).arg("+inf")).await
            };
            let [ended, thanked] = self.sets(shard);
            tokio::try_join!(count(ended), count(thanked))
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

    pub(super) fn count_in_mood(
        &self,
        transaction: &mut Transaction<'_>,
        game: &Summary,
        author: Color,
        counts: bool,
    ) {
        let ([_, thanked], member) =
            (self.sets(game.id.shard()), format!("{} {}", game.id, Initial(author)));
        transaction.schedule(&thanked, member.as_bytes(), counts.then_some(game.ended_ms()));
    }

    /// Both are scored by when the game ended.
    fn sets(&self, shard: Shard) -> [String; 2] {
        [self.games.logs.ended_key(shard), self.store.key(shard, "thanked")]
    }

    fn begins_ms(&self, shard: Shard) -> i64 {
        self.store.now_ms(shard) - self.config.mood_window.0
    }
}
