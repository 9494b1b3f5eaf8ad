use std::fmt;

use hoshi_go::Color;
use hoshi_store::{Shard, Shards};

use crate::clock::Millis;
use crate::game::GameId;

/// As text it is a member of an outbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    /// The game has news for its players, or has ended.
    Game(GameId),
    /// The game ended long enough ago for its log to be packed.
    Compaction(GameId),
    Afterword(GameId, Color),
    /// Of an afterword.
    Removal(GameId, Color),
    /// The challenge has changed, or is due to expire.
    Challenge(GameId),
    /// Two seeks were paired for this game.
    Pairing(GameId),
}

impl Errand {
    /// All seeks are in one shard, so that one script can pair any two.
    pub const PAIRING_SHARD: Shard = Shard(0);
    /// An errand that is taken later than this begins a trace of its own.
    pub const TRACE_LIFE: Millis = Millis::seconds(60);

    pub fn parse(text: &str) -> Option<Self> {
        let id = GameId::parse(text.split(' ').nth(1)?)?;
        let seated = Color::BOTH
            .into_iter()
            .flat_map(|color| [Self::Afterword(id, color), Self::Removal(id, color)]);
        let mut all =
            [Self::Game(id), Self::Compaction(id), Self::Challenge(id), Self::Pairing(id)]
                .into_iter()
                .chain(seated);
        all.find(|errand| errand.to_string() == text)
    }

    pub fn id(self) -> GameId {
        match self {
            Self::Game(id) | Self::Compaction(id) | Self::Challenge(id) | Self::Pairing(id) => id,
            Self::Afterword(id, _) | Self::Removal(id, _) => id,
        }
    }

    /// Holds the span that caused the errand, if that was sampled.
    pub fn trace_key(self, shards: Shards) -> String {
        shards.key(self.shard(), format_args!("trace:{self}"))
    }

    pub fn shard(self) -> Shard {
        match self {
            Self::Pairing(_) => Self::PAIRING_SHARD,
            _ => self.id().shard(),
        }
    }
}

impl fmt::Display for Errand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Game(id) => write!(f, "game {id}"),
            Self::Compaction(id) => write!(f, "compaction {id}"),
            Self::Afterword(id, color) => write!(f, "afterword {id} {}", color.initial()),
            Self::Removal(id, color) => write!(f, "removal {id} {}", color.initial()),
            Self::Challenge(id) => write!(f, "challenge {id}"),
            Self::Pairing(id) => write!(f, "pairing {id}"),
        }
    }
}
