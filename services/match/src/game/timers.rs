//! What the game layer leaves for later: its timers, and the jobs by which higher layers hear of it.

use std::fmt;
use std::str::FromStr;

use hoshi_go::Color;
use hoshi_store::{Shard, Shards};
use parse_display::{Display, FromStr};

use super::id::GameId;
use crate::presence::PodId;
use crate::shard::{Job, TimerSet};

/// Something that a game waits for. As text it is a member of its [`TimerSet`].
#[derive(Clone, Copy, Debug, Display, FromStr)]
pub enum Timer {
    /// The death of a pod that holds some of the game's streams.
    #[display("{0} {1}")]
    Streams(PodId, GameId),
    /// The death of a pod that holds a stream which stands on a player's lease.
    #[display("{0} {1} {2}")]
    LeasedStream(PodId, GameId, Initial),
    /// The end of a player's lease on their presence.
    #[display("{0} {1}")]
    Lease(GameId, Initial),
    /// The next moment at which the game changes by itself.
    #[display("{0}")]
    Deadline(GameId),
}

/// The jobs that are about one game.
#[derive(Clone, Copy, Debug, Display, FromStr)]
pub enum GameJob {
    /// The game has [news](super::news) for its players.
    #[display("game {0}")]
    News(GameId),
    /// News that was held back for a player who had only just dropped may be due.
    #[display("held-news {0}")]
    HeldNews(GameId),
    /// The game has ended or been annulled, and has a summary that says so.
    #[display("result {0}")]
    Result(GameId),
    /// Version 0.1 left this job where a game is now put in `kept`.
    #[display("compaction {0}")]
    Compaction(GameId),
}

/// A colour as keys and jobs write it: `B` or `W`.
#[derive(Clone, Copy, Debug)]
pub struct Initial(pub Color);

impl Timer {
    /// The game that waits.
    pub fn game(self) -> GameId {
        let (Self::Streams(_, id)
        | Self::LeasedStream(_, id, _)
        | Self::Lease(id, _)
        | Self::Deadline(id)) = self;
        id
    }

    /// The set that holds timers of this kind.
    pub fn set(self) -> TimerSet {
        match self {
            Self::Streams(..) | Self::LeasedStream(..) => TimerSet::Streams,
            Self::Lease(..) => TimerSet::Leases,
            Self::Deadline(_) => TimerSet::Deadlines,
        }
    }
}

impl Job for GameJob {
    fn shard(&self, _: Shards) -> Shard {
        let (Self::News(id) | Self::HeldNews(id) | Self::Result(id) | Self::Compaction(id)) = self;
        id.shard()
    }
}

impl fmt::Display for Initial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.initial().fmt(f)
    }
}

impl FromStr for Initial {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        Color::BOTH.map(Self).into_iter().find(|it| it.to_string() == text).ok_or(())
    }
}
