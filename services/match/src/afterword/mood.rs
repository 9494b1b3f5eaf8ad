//! Recent games and their afterwords, whose ratio is the club's mood.

use futures_util::future::try_join_all;
use hoshi_store::{Shard, StoreError};

use crate::club::Club;

/// Old games that one finished game clears out of the mood's sets.
const TRIM_BATCH: usize = 16;

impl Club {
    /// The games that finished within the mood's window, and their afterwords.
    pub async fn recent_games_and_afterwords(&self) -> Result<(i64, i64), StoreError> {
        let count = async |name| {
            let counts = try_join_all(self.games.store.shards.all().map(async |shard| {
                let mut count = redis::cmd("ZCOUNT");
                self.redis()
                    .query::<i64>(
                        count
                            .arg(self.key(shard, name))
                            .arg(self.mood_begins_ms(shard))
                            .arg("+inf"),
                    )
                    .await
            }));
            Ok::<i64, StoreError>(counts.await?.iter().sum())
        };
        Ok((count("ended").await?, count("thanked").await?))
    }

    pub async fn trim_mood(&self, shard: Shard) -> Result<(), StoreError> {
        for key in ["ended", "thanked"].map(|name| self.key(shard, name)) {
            let mut range = redis::cmd("ZRANGE");
            range
                .arg(&key)
                .arg("-inf")
                .arg(self.mood_begins_ms(shard) - 1)
                .arg(&["BYSCORE", "LIMIT", "0"])
                .arg(TRIM_BATCH);
            let old: Vec<String> = self.redis().query(&range).await?;
            if !old.is_empty() {
                self.redis().query::<()>(redis::cmd("ZREM").arg(key).arg(old)).await?;
            }
        }
        Ok(())
    }

    fn mood_begins_ms(&self, shard: Shard) -> i64 {
        self.now_ms(shard) - self.config.mood_window.0
    }
}
