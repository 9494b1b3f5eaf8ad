//! Keeps the last of Redis's memory for the games that are running.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;

use crate::club::Club;

const NEARLY_FULL: f64 = 0.9;
const LOOK_EVERY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Headroom {
    is_short: AtomicBool,
}

impl Headroom {
    /// For whatever would lead to a new game.
    pub fn check(&self) -> Result<(), Refusal> {
        if self.is_short.load(Relaxed) {
            let message = "Redis is nearly full, so no new game can begin";
            return Err(Refusal::new(Reason::StoreFull, message));
        }
        Ok(())
    }
}

impl Club {
    pub async fn watch_headroom(self: Arc<Self>) {
        loop {
            let is_short = self.redis().memory_share().await > Some(NEARLY_FULL);
            match (self.headroom.is_short.swap(is_short, Relaxed), is_short) {
                (false, true) => tracing::error!("Redis is nearly full, so new games are refused"),
                (true, false) => tracing::info!("new games are taken again"),
                _ => {}
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }
}
