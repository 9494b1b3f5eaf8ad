//! The job by which the features that hold a player's offers learn that these are void.

use hoshi_store::{Shard, Shards};
use parse_display::{Display, FromStr};

use crate::shard::Job;

/// Some of a player's challenges and seeks must be withdrawn.
#[derive(Clone, Display, FromStr)]
pub enum Withdrawal {
    /// All of them, because the player is suspended.
    #[display("withdraw-all {player}")]
    All { player: String },
    /// The live ones up to the start of a live game, which is a time since the Unix epoch.
    #[display("withdraw-live {until_ms} {player}")]
    Live { player: String, until_ms: i64 },
    /// Those that are open to anyone, because of a fair-play penalty.
    #[display("withdraw-open {player}")]
    Open { player: String },
}

impl Withdrawal {
    /// Whose offers they are.
    pub fn player(&self) -> &str {
        let (Self::All { player } | Self::Live { player, .. } | Self::Open { player }) = self;
        player
    }

    /// Whether it is for an offer of this kind that was made at this time.
    pub fn covers(&self, is_live: bool, is_open: bool, create_ms: i64) -> bool {
        match *self {
            Self::All { .. } => true,
            Self::Open { .. } => is_open,
            Self::Live { until_ms, .. } => is_live && create_ms <= until_ms,
        }
    }
}

impl Job for Withdrawal {
    fn shard(&self, shards: Shards) -> Shard {
        shards.of(self.player())
    }
}
