//! Tells a game's players of its news and its result, through their feeds.

use std::sync::Arc;

use hoshi_go::{ByColor, Color};
use hoshi_proto::Refusal;
use hoshi_store::StoreError;

use crate::feed::{Event, Feed, Kind};
use crate::game::store::{Log, encode_outcome};
use crate::game::{Ending, GameId, Games, News, Record, Stamp, Summary, news};
use crate::shard::{Field, Store};
use crate::stored::finished::Outcome;
use crate::stored::{self, FeedItem, RatingChange};

/// More than any one command has news for. The last step is kept for a result.
const MAX_STEPS: u32 = 16;

/// Owns the `told` note on a game, which is the number of its last event that the feeds have had.
pub struct Notifications {
    pub store: Arc<Store>,
    pub games: Arc<Games>,
    pub feed: Arc<Feed>,
}

impl Notifications {
    /// Tells the players what has happened during play since they were last told. Each event shows
    /// the game as it was then, so this reads the log. Returns whether the game has ended.
    pub async fn tell_news(&self, id: GameId) -> Result<bool, Refusal> {
        let told = self.told(id).get(&self.store).await?;
        let (events, record) = self.games.log(id).await?.read(move |log| untold(log, told)).await?;
        // The result is told apart, once the ratings are known.
        let through = record.endings.first().map_or(record.game.sequence, |end| end.sequence - 1);
        self.tell(id, &record.players, events, told, through).await?;
        Ok(!record.endings.is_empty())
    }

    /// Tells the players of a game's end, and of its annulment, with their rating `changes`.
    pub async fn tell_result(
        &self,
        game: &Summary,
        changes: Option<ByColor<RatingChange>>,
    ) -> Result<(), StoreError> {
        let told = self.told(game.id).get(&self.store).await?;
        let events = ByColor::from_fn(|color| {
            let endings = game.endings().filter(|ending| Some(ending.sequence) > told);
            endings.map(|ending| game_over(game, ending, color, changes)).collect()
        });
        self.tell(game.id, &game.players, events, told, game.head.length).await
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
            let (note, mut transaction) = (self.told(id), self.store.begin());
            note.expect(&mut transaction, told.map(|told| told.to_string()).unwrap_or_default());
            note.set(&mut transaction, through.to_string());
            transaction.commit().await?;
        }
        Ok(())
    }

    fn told(&self, id: GameId) -> Field {
        id.note(&self.store, "told")
    }
}

/// Each player's events from the commits after event `told`, and the game as it is now.
fn untold(log: &Log, told: Option<u32>) -> Result<(ByColor<Vec<Event>>, Record), StoreError> {
    let mut events: ByColor<Vec<Event>> = ByColor::default();
    let record = log.replay_commits(|record, stamp, commit| {
        let untold = news(&record.game, commit).filter(|_| Some(record.game.sequence) > told);
        for (step, (color, news)) in (0..).zip(untold) {
            events[color].push(in_play(record, stamp, color, news, step));
        }
    })?;
    Ok((events, record))
}

/// `step` is the event's place among the news of one commit.
fn in_play(record: &Record, stamp: Stamp, color: Color, news: News, step: u32) -> Event {
    let kind = match news {
        News::Started => Kind::GameStarted,
        News::YourTurn => Kind::YourTurn,
        News::Reminder => Kind::Reminder,
        News::ScoringStarted => Kind::ScoringStarted,
        News::MarksChanged => Kind::MarksChanged,
        News::PlayResumed => Kind::PlayResumed,
        News::UndoRequested => Kind::UndoRequested,
    };
    let (game, timing) = (&record.game, record.game.timing());
    // Counting's time starts with the proposal, so without one this is the earliest it can end.
    let scoring_ends =
        game.scoring().map(|it| it.deadline.unwrap_or(stamp.at + game.terms.scoring_time()));
    let deadline = timing.as_ref().map(|timing| timing.deadline()).or(scoring_ends);
    let event = Event::new(kind, record.id, record.wall_ms(stamp.at, stamp));
    let item = FeedItem {
        other: record.players[color.opponent()].clone(),
        seat: stored::seat(color),
        move_count: game.move_count() as u32,
        to_move: stored::seat(timing.as_ref().map(|timing| timing.color)),
        deadline_ms: deadline.filter(|_| !stamp.pausing).map(|at| record.wall_ms(at, stamp)),
        ..event.item
    };
    // The time keeps the order rising even if a failover has rewound the log.
    Event { order: (stamp.at.0, game.sequence * MAX_STEPS + step), item, ..event }
}

fn game_over(
    game: &Summary,
    &Ending { ref outcome, stamp, sequence }: &Ending,
    color: Color,
    changes: Option<ByColor<RatingChange>>,
) -> Event {
    let event = Event::new(Kind::GameOver, game.id, stamp.wall_ms(game.began, stamp.at));
    let item = FeedItem {
        other: game.players[color.opponent()].clone(),
        seat: stored::seat(color),
        move_count: game.last.move_count,
        finished: Some(stored::Finished { outcome: Some(without_points(encode_outcome(outcome))) }),
        rating_change: changes.map(|changes| changes[color]),
        ..event.item
    };
    Event { order: (stamp.at.0, (sequence + 1) * MAX_STEPS - 1), item, ..event }
}

fn without_points(outcome: Outcome) -> Outcome {
    let Outcome::Count(count) = outcome else { return outcome };
    let tally =
        |side: stored::count::Side| stored::count::Side { tally: side.tally, ..Default::default() };
    let (black, white) = (count.black.map(tally), count.white.map(tally));
    Outcome::Count(stored::Count { black, white, ..Default::default() })
}
