//! What users do. Each role checks what it is told, and fails its round on the first fault.

mod bare;
mod complaints;
mod eyes;
mod games;
mod spectator;
mod table;
mod validator;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::time::{Instant, sleep};

pub use self::spectator::Show;
use crate::user::User;

/// Keeps a club that refuses everything from being called in a tight loop.
const PAUSE_AFTER_FAULT: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Live,
    Unwatched,
    Correspondence,
    Reconnecting,
    /// Plays the game that spectators watch.
    Featured,
    Spectator,
    Expiring,
    Validator,
    Reporter,
    Moderator,
    /// Calls the baseline server.
    Bare,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Live => "live game",
            Self::Unwatched => "unwatched game",
            Self::Correspondence => "correspondence game",
            Self::Reconnecting => "reconnecting game",
            Self::Featured => "featured game",
            Self::Spectator => "spectator",
            Self::Expiring => "expiring game",
            Self::Validator => "validator",
            Self::Reporter => "reporter",
            Self::Moderator => "moderator",
            Self::Bare => "bare call",
        }
    }

    /// Whether it acts on a schedule, rather than on what others do.
    pub fn is_paced(self) -> bool {
        !matches!(self, Self::Spectator | Self::Expiring | Self::Moderator)
    }

    /// Plays round after round until the run is over.
    pub async fn play(self, mut user: User<'_>) {
        let run = user.run;
        while user.round == 0 || !run.is_over_at(Instant::now()) {
            // Boxed, so that each user holds the state of its own role only.
            let round = match self {
                Self::Spectator => Box::pin(spectator::watch(&mut user)).await,
                Self::Expiring => Box::pin(games::expire(&mut user)).await,
                Self::Validator => Box::pin(validator::validate(&mut user)).await,
                Self::Reporter => Box::pin(complaints::report(&mut user)).await,
                Self::Moderator => Box::pin(complaints::moderate(&mut user)).await,
                Self::Bare => Box::pin(bare::play(&mut user)).await,
                _ => Box::pin(games::play(&mut user, self)).await,
            };
            user.round += 1;
            if let Err(fault) = round {
                user.fault(self.name(), &fault).await;
                user.ready();
                run.opened.wait().await;
                sleep(PAUSE_AFTER_FAULT).await;
                user.skip_missed_turns();
            }
        }
        if self == Self::Reporter {
            run.reporters_left.fetch_sub(1, Relaxed);
        }
    }
}
