//! Games in Redis: their logs, and the keys that change in the same script.

mod commit;
mod events;
mod log;
mod packed;
mod read;
mod summary;
mod terms;

use std::sync::Arc;

use hoshi_store::Shard;

pub use self::commit::{Change, Commit, Committed, Published};
pub use self::events::{decode_outcome, encode_outcome};
pub use self::log::Log;
pub use self::read::Tail;
pub use self::terms::{decode_terms, encode_terms};
use crate::shard::Store;

/// The name of each shard's index of the public games that are going on.
const PUBLIC: &str = "public";

/// Owns `game:ID:*`, `public` and `ended`, and the games' members of the timer sets.
pub struct Logs {
    pub store: Arc<Store>,
}

impl Logs {
    /// The key of a shard's games, scored by when they ended. The mood reads it, and trims it.
    pub fn ended_key(&self, shard: Shard) -> String {
        self.store.key(shard, "ended")
    }
}
