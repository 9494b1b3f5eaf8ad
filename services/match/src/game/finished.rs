//! Reading games that have ended.

use hoshi_proto::Refusal;

use super::games::Games;
use super::id::GameId;
use super::store::Finished;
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

    /// The same with the notes on the game.
    pub async fn finished(&self, id: GameId) -> Result<Option<Finished>, Refusal> {
        let Some(summary) = self.summary(id).await? else { return Ok(None) };
        Ok(Some(Finished { summary, notes: self.logs.notes(id).await? }))
    }
}
