//! Tells a game's players of its news and its result, through their feeds.

mod events;
mod untold;

use std::sync::Arc;

use hoshi_go::{ByColor, Color};
use hoshi_proto::Refusal;
use hoshi_store::StoreError;

use self::untold::Untold;
use crate::blocks::Blocks;
use crate::clock::Millis;
use crate::feed::{Event, Feed, Kind};
use crate::game::{GameId, GameJob, Games, Record, Summary};
use crate::shard::Store;
use crate::stored::RatingChange;

/// Owns the `told` note on a game, which is the number of its last event that the feeds have had.
pub struct Notifications {
    /// How long a player must be gone from a live game before they are told that it waits on them.
    pub absence_delay: Millis,
    pub store: Arc<Store>,
    pub games: Arc<Games>,
    pub feed: Arc<Feed>,
    pub blocks: Arc<Blocks>,
}

impl Notifications {
    /// Tells the players what has happened during play since they were last told. Each event shows
    /// the game as it was then, so this reads the log. Returns the game as it is now.
    pub async fn tell_news(&self, id: GameId) -> Result<Record, Refusal> {
        let told = self.told(id).await?;
        // The time is taken first, so that the log holds every return before it.
        let (now, delay) = (self.store.now(id.shard()), self.absence_delay);
        let untold = self.games.log(id).await?.read(move |log| untold::find(log, told, delay, now));
        let Untold { record, mut events, held_until_ms } = untold.await?;
        let is_chat = |event: &Event| event.item.kind == Kind::ChatMessage as u32;
        for seat in Color::BOTH {
            if events[seat].iter().any(is_chat)
                && self.blocks.is_chat_muted(id, &record.players, seat).await?
            {
                events[seat].retain(|event| !is_chat(event));
            }
        }
        if let Some(due_ms) = held_until_ms {
            self.store.enqueue_alone(&GameJob::HeldNews(id), due_ms).await?;
        }
        // The result is told apart, once the ratings are known.
        let through = record.endings.first().map_or(record.game.sequence, |end| end.sequence - 1);
        self.tell(id, &record.players, events, told, through).await?;
        Ok(record)
    }

    /// Tells the players of a game's end, and of its annulment, with what each did to their ratings.
    pub async fn tell_result(
        &self,
        game: &Summary,
        changes: [Option<ByColor<RatingChange>>; 2],
    ) -> Result<(), StoreError> {
        let told = self.told(game.id).await?;
        let events = ByColor::from_fn(|color| {
            let endings = game.endings().zip(changes).filter(|(end, _)| Some(end.sequence) > told);
            let event = |(end, changes): (_, Option<ByColor<_>>)| {
                events::game_over(game, end, color, changes.map(|changes| changes[color]))
            };
            endings.map(event).collect()
        });
        self.tell(game.id, &game.players, events, told, game.head.length).await
    }

    /// Lets the feeds forget which of an archived game's events they have had, which the note says too.
    pub async fn close(&self, game: &Summary) -> Result<(), StoreError> {
        for seat in game.seats() {
            self.feed.close_source(&game.players[seat], &format!("game:{}", game.id)).await?;
        }
        Ok(())
    }

    async fn tell(
        &self,
        id: GameId,
        players: &ByColor<String>,
        events: ByColor<Vec<Event>>,
        told: Option<u32>,
        through: u32,
    ) -> Result<(), StoreError> {
        for color in Color::BOTH {
            self.feed.tell(&players[color], &format!("game:{id}"), &events[color]).await?;
        }
        if Some(through) > told {
            let (old, note) = (told.map(|told| told.to_string()), self.games.logs.note(id, "told"));
            note.replace(&mut self.store.begin(), old.unwrap_or_default(), through.to_string())
                .await?;
        }
        Ok(())
    }

    async fn told(&self, id: GameId) -> Result<Option<u32>, StoreError> {
        let note = self.games.logs.note(id, "told").get().await?;
        Ok(str::from_utf8(&note).ok().and_then(|number| number.parse().ok()))
    }
}
