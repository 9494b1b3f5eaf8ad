//! All that the clients did and saw in one run, and what the club held at its end.

use std::collections::BTreeMap;
use std::time::Duration;

use hoshi_proto::v1::Reason;

use super::plan::Fault;

/// A move: a point, or a pass.
pub type Spot = Option<(i32, i32)>;

#[derive(Clone, Debug, Default)]
pub struct History {
    pub calls: Vec<Call>,
    pub streams: Vec<Stream>,
    pub feed: Vec<Told>,
    pub faults: Vec<Injected>,
    pub end: End,
}

/// A request, with all its repeats.
#[derive(Clone, Debug)]
pub struct Call {
    pub rpc: &'static str,
    /// What it asked to be stored, or was shown to be.
    pub fact: Option<Fact>,
    /// `Reason::Unspecified` if no answer ever came.
    pub answer: Result<(), Reason>,
    pub attempts: u32,
    /// The last fault to have begun when the answer came.
    pub after: Option<Fault>,
}

/// Something that the club must hold once. No two requests ask for the same text or stone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Game { game: String, players: [String; 2] },
    Move { game: String, number: i32, spot: Spot },
    Chat { game: String, text: String },
    Result { game: String, text: String },
    Afterword { game: String, author: String },
    Complaint { text: String },
    Verdict { case: String, text: String },
}

/// One watcher's view of a game, across all its connections.
#[derive(Clone, Debug, Default)]
pub struct Stream {
    pub game: String,
    pub cursor: String,
    pub seen: Vec<Seen>,
}

#[derive(Clone, Debug)]
pub enum Seen {
    Snapshot { reset: bool, sequence: u32, moves: Vec<Spot>, result: Option<String> },
    Event { sequence: u32, change: Change },
    Heartbeat { sequence: u32 },
}

#[derive(Clone, Debug)]
pub enum Change {
    Moved { number: i32, spot: Spot },
    Finished(String),
    Other,
}

/// An event of the backend's feed.
#[derive(Clone, Debug)]
pub struct Told {
    pub player: String,
    pub id: String,
    /// Unset for the kinds that depend on who was present.
    pub news: Option<News>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum News {
    Started { game: String, player: String },
    Over { game: String, player: String, result: String },
    Afterword { game: String, author: String },
    Answered { case: String },
}

#[derive(Clone, Copy, Debug)]
pub struct Injected {
    pub fault: Fault,
    /// From its end until every table had moved again, if each did.
    pub recovery: Option<Duration>,
}

#[derive(Clone, Debug, Default)]
pub struct End {
    /// Whether the outboxes emptied.
    pub settled: bool,
    /// Those that could be read.
    pub games: BTreeMap<String, StoredGame>,
    pub players: BTreeMap<String, Profile>,
    pub cases: Vec<Case>,
}

#[derive(Clone, Debug, Default)]
pub struct StoredGame {
    pub players: [String; 2],
    pub moves: Vec<Spot>,
    pub chat: Vec<String>,
    pub result: Option<String>,
    /// Ended by a clock: on time, by abandonment or as an abort.
    pub flagged: bool,
    pub rating_changes: Option<[f64; 2]>,
    /// Their authors.
    pub afterwords: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub rating: f64,
    pub rated_games: usize,
    pub authority: usize,
    pub sanctions: usize,
    /// The ids of the games that their history lists.
    pub history: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub id: String,
    pub accused: String,
    pub complaints: Vec<String>,
    pub verdicts: Vec<String>,
    pub upheld: bool,
}

impl History {
    pub fn asked(&self) -> impl Iterator<Item = &Fact> {
        self.calls.iter().filter_map(|call| call.fact.as_ref())
    }

    pub fn acknowledged(&self) -> impl Iterator<Item = &Fact> {
        self.calls.iter().filter(|call| call.answer.is_ok()).filter_map(|call| call.fact.as_ref())
    }
}

impl Fact {
    pub const KINDS: [&str; 7] =
        ["game", "move", "chat", "result", "afterword", "complaint", "verdict"];

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Game { .. } => "game",
            Self::Move { .. } => "move",
            Self::Chat { .. } => "chat",
            Self::Result { .. } => "result",
            Self::Afterword { .. } => "afterword",
            Self::Complaint { .. } => "complaint",
            Self::Verdict { .. } => "verdict",
        }
    }
}

impl End {
    pub fn facts(&self) -> Vec<Fact> {
        let mut facts = Vec::new();
        for (id, stored) in &self.games {
            let game = || id.clone();
            facts.push(Fact::Game { game: game(), players: stored.players.clone() });
            for (number, &spot) in (1..).zip(&stored.moves) {
                facts.push(Fact::Move { game: game(), number, spot });
            }
            facts.extend(stored.chat.iter().cloned().map(|text| Fact::Chat { game: game(), text }));
            facts.extend(stored.result.clone().map(|text| Fact::Result { game: game(), text }));
            for author in stored.afterwords.iter().cloned() {
                facts.push(Fact::Afterword { game: game(), author });
            }
        }
        for case in &self.cases {
            facts.extend(case.complaints.iter().cloned().map(|text| Fact::Complaint { text }));
            for text in case.verdicts.iter().cloned() {
                facts.push(Fact::Verdict { case: case.id.clone(), text });
            }
        }
        facts
    }
}
