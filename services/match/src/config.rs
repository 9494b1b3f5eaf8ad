use clap::value_parser;
use hoshi_store::Shards;

use crate::clock::Millis;
use crate::game::domain::Policy;

/// The match service's settings.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Match service")]
pub struct Config {
    /// Groups of keys, which a Redis Cluster spreads over its nodes. Fixed at the first start
    #[arg(long, env = "HOSHI_SHARDS", value_name = "N", default_value_t = 32, value_parser = value_parser!(u16).range(1..=i64::from(Shards::MAX)))]
    pub shards: u16,
    /// Unfinished games to keep in memory
    #[arg(long, env = "HOSHI_CACHED_GAMES", value_name = "N", default_value_t = 50_000, value_parser = value_parser!(u32).range(1..=10_000_000))]
    pub cached_games: u32,
    /// Unfinished games that one player may have
    #[arg(long, env = "HOSHI_MAX_OPEN_GAMES", value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=100_000))]
    pub max_open_games: u32,
    /// How often an idle stream is sent a heartbeat
    #[arg(long, env = "HOSHI_HEARTBEAT", value_name = "TIME", default_value = "15s", value_parser = Millis::at_least(100))]
    pub heartbeat: Millis,
    /// The time for a move in a game that sets no time control
    #[arg(long, env = "HOSHI_DEFAULT_MOVE_TIME", value_name = "TIME", default_value = "30s", value_parser = Millis::at_least(1000))]
    pub default_move_time: Millis,
    #[command(flatten)]
    pub policy: Policy,
}

impl Config {
    /// How long a connection may leave pings unanswered.
    pub fn presence_lease(&self) -> std::time::Duration {
        self.policy.presence_lease.into()
    }
}
