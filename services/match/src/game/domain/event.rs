//! What can happen in a game, and how it can end.

use hoshi_go::{Color, Move, PointSet, Score};

use crate::clock::{Millis, Moment, Remaining};
use crate::presence::{Absence, Link};

/// Something that happened. It carries its outcome, so that replaying it decides nothing anew.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// By the player to move, whose clock and quota it leaves as given.
    Moved {
        played: Move,
        captured: PointSet,
        clock: Remaining,
        lag_quota: Millis,
    },
    ScoringBegan {
        dead: PointSet,
    },
    /// `adopted` if its dead stones replace the marks.
    Proposed {
        proposal: Box<Proposal>,
        adopted: bool,
    },
    /// The server's view of the board after a run of passes.
    PassesJudged(Box<Proposal>),
    /// `dead` is all the marks after the change.
    Marked {
        by: Color,
        dead: PointSet,
    },
    Accepted {
        by: Color,
    },
    /// By nobody when counting ran out of time.
    Resumed {
        by: Option<Color>,
    },
    /// With a forfeit that the judgement may overturn, or none at the move cap.
    JudgingBegan {
        forfeit: Option<Forfeit>,
    },
    Finished(Outcome),
    /// `held` is how long the absence that this ends has held the running clock.
    Linked {
        color: Color,
        link: Link,
        held: Millis,
    },
    Unlinked {
        color: Color,
        link: Link,
        broken: Absence,
    },
    Reminded,
    UndoRequested(UndoRequest),
    UndoDeclined,
    Undone {
        move_count: usize,
    },
    /// The text is kept beside the log.
    Said {
        by: Color,
    },
    /// By a moderator. Chat messages count from 1.
    MessageRemoved {
        number: u32,
    },
    PauseRequested {
        by: Color,
    },
    /// By the player who asked, it withdraws the request.
    PauseDeclined {
        by: Color,
    },
    /// A pause was granted, or cut short.
    Paused {
        by: Color,
        until: Moment,
    },
    /// A vacation began, or was cut short.
    Vacation {
        color: Color,
        until: Moment,
    },
}

/// The server's view of a board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Proposal {
    pub dead: PointSet,
    pub unsettled: PointSet,
    pub sure_winner: Option<Color>,
    /// Whether the winner by these marks only seems to be one: see [`doubt`](super::doubt).
    pub doubted: bool,
}

/// A player's wish to keep only the first `move_count` moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UndoRequest {
    pub by: Color,
    pub move_count: usize,
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Count(Box<Score>),
    Forfeit(Forfeit),
    /// A forfeit before both players had moved, which nobody wins.
    Abort(Forfeit),
    NoResult,
    Annulment,
}

/// A loss that comes of something other than the count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Forfeit {
    pub loser: Color,
    pub loss: Loss,
}

/// What a player forfeits by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    Resignation,
    Time,
    Abandonment,
}

impl Outcome {
    /// The winner, unless the game is drawn or void.
    pub fn winner(&self) -> Option<Color> {
        match self {
            Self::Count(score) => score.winner(),
            Self::Forfeit(forfeit) => Some(forfeit.loser.opponent()),
            Self::Abort(_) | Self::NoResult | Self::Annulment => None,
        }
    }

    /// As SGF's `RE` property.
    pub fn text(&self) -> String {
        match self {
            Self::Count(score) => score.to_string(),
            Self::Forfeit(Forfeit { loser, loss }) => {
                let how = match loss {
                    Loss::Resignation => 'R',
                    Loss::Time => 'T',
                    Loss::Abandonment => 'F',
                };
                format!("{}+{how}", loser.opponent().initial())
            }
            Self::Abort(_) | Self::NoResult | Self::Annulment => "Void".to_owned(),
        }
    }

    /// Whether this forfeit ended the game, with a winner or as an abort.
    pub fn came_of(&self, forfeit: Forfeit) -> bool {
        matches!(self, Self::Forfeit(cause) | Self::Abort(cause) if *cause == forfeit)
    }
}
