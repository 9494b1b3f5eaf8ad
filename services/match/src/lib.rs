//! The match service: games, their clocks and the club around them, on Redis.

mod afterword;
mod audit;
mod challenge;
mod clock;
mod club;
mod config;
mod enforcement;
mod feed;
mod game;
mod gauges;
mod headroom;
mod listing;
mod lobby;
mod metrics;
mod operator;
mod outbox;
mod pairing;
mod player;
mod presence;
mod request;
mod retention;
mod service;
mod stored;
mod timers;

pub use config::Config;
pub use service::Match;
