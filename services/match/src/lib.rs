//! The match service: games, their clocks and the lobby, on Redis.

mod clock;
mod config;
mod game;
mod lobby;
mod metrics;
mod operator;
mod presence;
mod service;
mod timers;

pub use config::Config;
pub use service::Match;
