//! Reading and packing games that have ended.

use hoshi_proto::Refusal;

use super::games::Games;
use super::id::GameId;
use super::summary::Summary;

impl Games {
    /// A game's summary, or `None` if it has not ended. The commit that ends a game stores one. Where
    /// that is missing or does not match the log, it is made again from the log.
    pub async fn summary(&self, id: GameId) -> Result<Option<Summary>, Refusal> {
        if let Some(summary) = self.logs.summary(id).await? {
            return Ok(Some(summary));
        }
        let summary = Summary::of(&*self.current(id).await?);
        if let Some(summary) = &summary {
            // A full Redis must not stop the read, and the next reader tries again.
            let _ = self.logs.put_summary(summary).await;
        }
        Ok(summary)
    }

    /// Packs a finished game's log, and returns when the game ended. Packing changes nothing that a
    /// reader sees, so one that is refused needs no second try.
    pub async fn compact(&self, id: GameId) -> Result<Option<i64>, Refusal> {
        // Packing drops the digests, so damage must be found first.
        let (record, packed) =
            self.log(id).await?.read(|log| Ok((log.replay()?, log.packed()))).await?;
        if let Some(packed) = packed {
            self.logs.put_packed(id, packed).await?;
        }
        Ok(record.ended_ms())
    }
}
