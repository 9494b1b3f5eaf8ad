//! One piece of news, from what it tells of to its stored form.

use hoshi_go::Color;

use super::Kind;
use crate::game::store::encode_outcome;
use crate::game::{Record, Stamp};
use crate::player::Change;
use crate::stored::finished::Outcome;
use crate::stored::{self, FeedItem};

pub(super) const KINDS: &[Kind] = &[
    Kind::Challenge,
    Kind::GameStarted,
    Kind::YourTurn,
    Kind::Reminder,
    Kind::ScoringStarted,
    Kind::PlayResumed,
    Kind::UndoRequested,
    Kind::GameOver,
    Kind::Afterword,
    Kind::ComplaintAnswered,
    Kind::Sanction,
    Kind::MarksChanged,
];

/// More than any one command has news for.
const MAX_STEPS: u32 = 16;

pub struct Item {
    pub kind: Kind,
    /// Rises from each item of one source to the next.
    pub(super) order: (i64, u32),
    pub stored: FeedItem,
    /// How much longer than the feed is kept its source may offer it again.
    pub lingers_ms: i64,
}

impl Item {
    /// `step` is its place among the items of its source.
    pub fn new(kind: Kind, subject: impl ToString, time_ms: i64, step: u32) -> Self {
        let stored = FeedItem {
            time_ms,
            kind: stored::place(KINDS, kind),
            subject: subject.to_string(),
            ..FeedItem::default()
        };
        Self { kind, order: (0, step), stored, lingers_ms: 0 }
    }

    /// `step` is its place among the news of one command.
    pub fn of_game(record: &Record, stamp: Stamp, color: Color, kind: Kind, step: u32) -> Self {
        let game = &record.game;
        let timing = game.timing();
        // Counting's time starts with the proposal, so without one this is the earliest it can end.
        let scoring_ends = game
            .scoring()
            .map(|scoring| scoring.deadline.unwrap_or(stamp.at + game.terms.scoring_time()));
        let deadline = timing.as_ref().map(|timing| timing.deadline()).or(scoring_ends);
        let mut item = Self::new(kind, record.id, record.wall_ms(stamp.at, stamp), 0);
        // The time keeps the order rising even if a failover has rewound the log.
        item.order = (stamp.at.0, game.sequence * MAX_STEPS + step);
        item.stored = FeedItem {
            other: record.players[color.opponent()].clone(),
            seat: stored::seat(color),
            move_count: game.move_count() as u32,
            to_move: stored::seat(timing.as_ref().map(|timing| timing.color)),
            deadline_ms: deadline
                .filter(|_| !stamp.pausing)
                .map(|deadline| record.wall_ms(deadline, stamp)),
            finished: game.outcome().map(|outcome| stored::Finished {
                outcome: Some(without_points(encode_outcome(outcome))),
            }),
            ..item.stored
        };
        item
    }

    pub fn set_rating_change(&mut self, change: Option<Change>) {
        self.stored.rating_change = change.map(Change::into);
    }
}

fn without_points(outcome: Outcome) -> Outcome {
    let Outcome::Count(count) = outcome else { return outcome };
    let tally =
        |side: stored::count::Side| stored::count::Side { tally: side.tally, ..Default::default() };
    Outcome::Count(stored::Count {
        black: count.black.map(tally),
        white: count.white.map(tally),
        ..Default::default()
    })
}
