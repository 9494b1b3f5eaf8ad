//! Warm words after a game, and the club's mood that they make.

mod mood;
mod phrases;
mod words;

use std::sync::Arc;

use clap::value_parser;
use hoshi_store::{Shard, Shards};
use parse_display::{Display, FromStr};

pub use self::phrases::PHRASES;
use crate::blocks::Blocks;
use crate::clock::Millis;
use crate::feed::Feed;
use crate::game::{GameId, Games, Initial};
use crate::player::{Players, Restrictions};
use crate::shard::{Job, Store};
use crate::words::WordList;

/// The settings of afterwords and the mood.
#[derive(Clone, Copy, Debug, clap::Args)]
#[group(skip)]
pub struct Config {
    /// How long after a game its players may send afterwords
    #[arg(long, env = "HOSHI_AFTERWORD_WINDOW", value_name = "TIME", default_value = "7days", value_parser = Millis::at_least(1000))]
    afterword_window: Millis,
    /// Characters of free text in an afterword
    #[arg(long, env = "HOSHI_MAX_AFTERWORD_LENGTH", value_name = "N", default_value_t = 280, value_parser = value_parser!(u16).range(1..=2000))]
    max_afterword_length: u16,
    /// How far back the club's mood looks
    #[arg(long, env = "HOSHI_MOOD_WINDOW", value_name = "TIME", default_value = "7days", value_parser = Millis::at_least(1000))]
    mood_window: Millis,
}

/// Owns `thanked` and `mood`, and the notes `afterword B` and `afterword W` on a game.
pub struct Afterwords {
    pub config: Config,
    pub store: Arc<Store>,
    pub games: Arc<Games>,
    pub players: Arc<Players>,
    pub restrictions: Arc<Restrictions>,
    pub feed: Arc<Feed>,
    pub blocks: Arc<Blocks>,
    pub word_list: WordList,
}

/// Something has happened to the afterword of one seat in a game.
#[derive(Clone, Copy, Display, FromStr)]
pub enum AfterwordJob {
    #[display("afterword {0} {1}")]
    Sent(GameId, Initial),
    #[display("removal {0} {1}")]
    Removed(GameId, Initial),
}

impl Job for AfterwordJob {
    fn shard(&self, _: Shards) -> Shard {
        let (Self::Sent(id, _) | Self::Removed(id, _)) = self;
        id.shard()
    }
}
