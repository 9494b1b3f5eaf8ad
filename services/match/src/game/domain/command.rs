//! What can be asked of a game, and why it can be refused.

use hoshi_go::{Color, Illegal, Move, Point, PointSet};

use super::Proposal;
use crate::clock::{Millis, Moment};
use crate::presence::{Cause, Link};

/// Something that is asked of a game, by a player or by the server.
#[derive(Clone, Debug)]
pub enum Command {
    /// Only lets time pass.
    Tick,
    Player(Color, Action),
    Link(Color, Link),
    /// The link broke `ago`, which was its last sign of life.
    Unlink {
        color: Option<Color>,
        link: Link,
        ago: Millis,
        cause: Cause,
    },
    /// The answer to [`Game::wanted_proposal`](super::Game::wanted_proposal).
    Propose {
        move_count: usize,
        /// [`Game::sequence_of_move`](super::Game::sequence_of_move) for the last move that was
        /// judged, since an undo can replace the board while the server looks at it.
        last_move: Option<u32>,
        proposal: Proposal,
    },
    /// A player is on vacation until then, which may be in the past.
    Vacation {
        color: Color,
        until: Moment,
    },
    /// Erases the text of a chat message that the game has.
    RemoveMessage {
        number: u32,
    },
    Annul,
}

/// What a player can ask for. Each is a sign of life too.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    Play(Play),
    Resign,
    Mark { dead: PointSet, alive: PointSet, revision: Option<u32> },
    Accept { revision: u32 },
    PlayOn { revision: u32 },
    RequestUndo { move_count: usize },
    AnswerUndo { move_count: usize, grant: bool },
    RequestPause,
    AnswerPause { grant: bool },
    EndPause,
    Say,
}

/// A move as its player sent it.
#[derive(Clone, Copy, Debug)]
pub struct Play {
    pub number: usize,
    pub played: Move,
    pub position_id: Option<u32>,
    pub lag: Millis,
    pub confirm: bool,
    /// The opponent's conditional answer, which is played in the same commit and so exactly once.
    pub answer: Option<Move>,
}

/// Why a command was not carried out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refused {
    Illegal(Illegal),
    NotYourTurn,
    WrongMoveNumber {
        expected: usize,
    },
    StalePosition,
    /// The move names no position, and is a copy of one that was undone.
    UndoneMove {
        position_id: u32,
    },
    WrongPhase,
    GameOver,
    OutOfTime,
    StaleRevision {
        expected: u32,
    },
    NoStone(Point),
    MarkedBothWays(Point),
    UnconditionallyAlive(Point),
    DeadStonesStanding(PointSet),
    UndoInRatedGame,
    UndoOutOfRange,
    NoUndoRequest,
    NoPauseRequest,
    NotCorrespondence,
    NotWaiting,
    /// A line of conditional moves, by its index, is not of the right form.
    BadLine {
        index: usize,
        why: &'static str,
    },
    IllegalInLine {
        index: usize,
        place: usize,
        illegal: Illegal,
    },
    LimitReached {
        what: &'static str,
        limit: u32,
    },
    /// The command came under the request id of a different one.
    RequestIdReused,
    /// An event does not fit the state: a damaged log, or a fault of ours.
    Inconsistent,
}
