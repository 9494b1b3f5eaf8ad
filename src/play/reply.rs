//! The outcome of a command.

use tonic::Status;

use crate::client::text;

/// What a command comes to.
pub type Outcome = Result<Reply, Problem>;

/// What the screen is to do after a command that worked.
pub enum Reply {
    /// The game's stream or the feed shows the effect.
    Quiet,
    Notes(Vec<String>),
    /// Show the game that has this id.
    Open(String),
}

/// Why a command failed, in words for the player.
pub struct Problem(pub String);

impl From<Status> for Problem {
    fn from(status: Status) -> Self {
        Self(text::explain(&status))
    }
}

impl From<&str> for Problem {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl Reply {
    pub fn note(text: impl Into<String>) -> Self {
        Self::Notes(vec![text.into()])
    }
}
