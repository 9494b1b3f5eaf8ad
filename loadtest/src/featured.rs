//! The game that spectators watch.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use tokio::time::Instant;

/// What the featured game's players tell its spectators, outside the club.
pub struct FeaturedGame {
    pub game_id: String,
    /// The number of its script.
    pub script: usize,
    pub has_ended: AtomicBool,
    due: Vec<OnceLock<Instant>>,
}

impl FeaturedGame {
    /// A game that is about to play a script of this many moves.
    pub fn new(game_id: String, script: usize, moves: usize) -> Self {
        Self { game_id, script, has_ended: false.into(), due: vec![OnceLock::new(); moves] }
    }

    /// Notes the moment from which a move of the script is timed.
    pub fn note_move(&self, index: usize, from: Instant) {
        let _ = self.due[index].set(from);
    }

    /// The moment from which a move is timed, if it is one of the script's.
    pub fn due(&self, index: usize) -> Option<Instant> {
        self.due.get(index)?.get().copied()
    }
}
