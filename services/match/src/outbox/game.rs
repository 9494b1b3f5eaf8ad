//! What a game's log means for its players: their feeds, lobbies, histories and ratings.

use hoshi_go::{ByColor, Color};
use hoshi_proto::Refusal;
use hoshi_store::Swap;

use super::Errand;
use crate::club::Club;
use crate::feed::{Item, Kind, news};
use crate::game::domain::Event;
use crate::game::{GameId, Record, Stamp};

impl Club {
    pub(super) async fn settle_game(&self, id: GameId) -> Result<(), Refusal> {
        let notes = self.games.store.key(id, "notes");
        let told: Option<u32> =
            self.redis().query(redis::cmd("HGET").arg(&notes).arg("told")).await?;
        let log = self.games.log(id).await?;

        let (mut record, rest) = log.start()?;
        let mut items: ByColor<Vec<Item>> = ByColor::default();
        let mut tell = |record: &Record, stamp: Stamp, events: &[Event]| {
            let untold = news(&record.game, events).filter(|_| Some(record.game.sequence) > told);
            for (step, (color, kind)) in (0..).zip(untold) {
                items[color].push(Item::of_game(record, stamp, color, kind, step));
            }
        };
        tell(&record, Stamp::default(), &[]);
        let mut commit = Vec::new();
        for element in rest {
            let entry = record.extend(element)?;
            commit.push(entry.event);
            if !entry.continued {
                tell(&record, entry.stamp, &std::mem::take(&mut commit));
            }
        }

        // Before the news, so that whoever hears of the end finds all that follows from it.
        let changes = self.settle_rating(&record).await?;
        if record.ended.is_some() {
            self.shelve(&record).await?;
            self.trim_mood(id.shard()).await?;
        }
        for color in Color::BOTH {
            for item in items[color].iter_mut().filter(|item| item.kind == Kind::GameOver) {
                item.set_rating_change(changes.map(|changes| changes[color]));
            }
            self.tell(&record.players[color], &format!("game:{id}"), &items[color]).await?;
        }

        // If the log has grown meanwhile, the errand stays, and is taken again.
        let last = log.elements.last().map(Vec::as_slice).unwrap_or_default();
        let mut done = Swap::default()
            .check("LINDEX", &self.games.store.key(id, "log"), -1, last)
            .write("HSET", &notes, ("told", record.head.length));
        if let Some(ended_ms) = record.ended_ms() {
            let due_ms = ended_ms + self.config.compact_after.0;
            done = self.enqueue(done, Errand::Compaction(id), due_ms);
        }
        self.strike_off(done, Errand::Game(id)).run(self.redis()).await?;
        Ok(())
    }

    /// Packing changes nothing that a reader sees, so a refused one needs no second try.
    pub(super) async fn compact_game(&self, id: GameId) -> Result<(), Refusal> {
        let log = self.games.log(id).await?;
        // Packing drops the digests, so damage must be found first.
        let ended_ms = log.replay()?.ended_ms();
        if let Some(packing) = self.games.store.packing(&log) {
            packing.run(self.redis()).await?;
        }
        let done = ended_ms.map(|ended_ms| self.keep(id, ended_ms)).unwrap_or_default();
        self.strike_off(done, Errand::Compaction(id)).run(self.redis()).await?;
        Ok(())
    }
}
