//! Passes a finished game's summary to every feature that it bears on, in the right order.

use std::sync::Arc;

use hoshi_go::Color;
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;

use crate::afterword::Afterwords;
use crate::clock::Millis;
use crate::erasure::Erasure;
use crate::game::{GameId, GameJob, Games, Summary};
use crate::history::History;
use crate::lobby::Lobby;
use crate::notifications::Notifications;
use crate::player::Players;
use crate::shard::Store;

/// Does the jobs that games leave in the outbox. It owns no keys.
pub struct Results {
    /// How long after a game's end its log is packed.
    pub compact_after: Millis,
    pub store: Arc<Store>,
    pub games: Arc<Games>,
    pub players: Arc<Players>,
    pub lobby: Arc<Lobby>,
    pub history: Arc<History>,
    pub afterwords: Arc<Afterwords>,
    pub erasure: Arc<Erasure>,
    pub notifications: Arc<Notifications>,
}

impl Results {
    /// Does one job.
    pub async fn run(&self, job: GameJob) -> Result<(), Refusal> {
        match job {
            GameJob::News(id) | GameJob::HeldNews(id) => {
                if self.notifications.tell_news(id).await? {
                    self.pass_on(id).await?;
                }
            }
            GameJob::Result(id) => drop(self.settle(id).await?),
            GameJob::Compaction(id) => {
                // Version 0.1 noted a game only here, so its waiting games still need that.
                if let Some(ended_ms) = self.games.compact(id).await? {
                    self.erasure.keep(id, ended_ms).await?;
                }
            }
        }
        Ok(())
    }

    /// Returns a finished game's summary once all that follows from its end has been done.
    pub async fn settle(&self, id: GameId) -> Result<Summary, Refusal> {
        // The players hear of the game before they hear of its end.
        if self.store.is_queued(&GameJob::News(id)).await? {
            self.notifications.tell_news(id).await?;
        }
        self.pass_on(id).await
    }

    async fn pass_on(&self, id: GameId) -> Result<Summary, Refusal> {
        let game = self.games.summary(id).await?.ok_or(Reason::GameNotFound)?;
        let changes = self.players.settle_rating(&game).await?;
        for player in Color::BOTH.map(|color| &game.players[color]) {
            self.history.add(player, &game).await?;
            self.lobby.remove(player, id).await?;
        }
        self.afterwords.trim_mood(id.shard()).await?;
        // Whoever hears of the end finds all that follows from it.
        self.notifications.tell_result(&game, changes).await?;

        let compact_ms = game.ended_ms() + self.compact_after.0;
        self.store.enqueue_alone(&GameJob::Compaction(id), compact_ms).await?;
        self.erasure.keep(id, game.ended_ms()).await?;
        Ok(game)
    }
}
