//! Lets one process do one player's work in turn, with a bounded number of locks.

use tokio::sync::{Mutex, MutexGuard};
use xxhash_rust::xxh3::xxh3_64;

const COUNT: usize = 256;

/// Locks that are chosen by a hash of a player's id.
pub struct Locks([Mutex<()>; COUNT]);

impl Default for Locks {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Mutex::new(())))
    }
}

impl Locks {
    /// Waits for the locks of all these players, and holds them until the guards are dropped.
    pub async fn hold(&self, players: &[&str]) -> Vec<MutexGuard<'_, ()>> {
        let mut indexes: Vec<_> =
            players.iter().map(|player| xxh3_64(player.as_bytes()) as usize % COUNT).collect();
        // Always the lower first, so that two callers cannot wait on each other.
        indexes.sort_unstable();
        indexes.dedup();
        let mut guards = Vec::new();
        for index in indexes {
            guards.push(self.0[index].lock().await);
        }
        guards
    }
}
