use std::time::Duration;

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
    #[arg(long, env = "HOSHI_MAX_PLAYER_GAMES", value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=100_000))]
    pub max_player_games: u32,
    /// How long a busy process may hold a move back, to send it to Redis with others. That saves
    /// CPU. 0s turns it off
    #[arg(long, env = "HOSHI_BATCH_WAIT", value_name = "TIME", default_value = "5ms", value_parser = batch_wait)]
    pub batch_wait: Duration,
    /// The time for a move in a game that sets no time control
    #[arg(long, env = "HOSHI_DEFAULT_MOVE_TIME", value_name = "TIME", default_value = "30s", value_parser = Millis::at_least(1000))]
    pub default_move_time: Millis,
    /// The time for a move in a correspondence game that pairing makes
    #[arg(long, env = "HOSHI_CORRESPONDENCE_MOVE_TIME", value_name = "TIME", default_value = "24h", value_parser = Millis::at_least(1000))]
    pub correspondence_move_time: Millis,
    /// Pending challenges that one player may have sent, and may have received
    #[arg(long, env = "HOSHI_MAX_PLAYER_CHALLENGES", value_name = "N", default_value_t = 100)]
    pub max_player_challenges: u32,
    /// Pending challenges that one player may have sent to one other
    #[arg(long, env = "HOSHI_MAX_PAIR_CHALLENGES", value_name = "N", default_value_t = 5)]
    pub max_pair_challenges: u32,
    /// Challenges that one player may send to one other in an hour
    #[arg(
        long,
        env = "HOSHI_MAX_PAIR_CHALLENGES_PER_HOUR",
        value_name = "N",
        default_value_t = 30
    )]
    pub max_pair_challenges_per_hour: u32,
    /// How long a challenge to a live game lasts, unless it says
    #[arg(long, env = "HOSHI_LIVE_CHALLENGE_TTL", value_name = "TIME", default_value = "10m", value_parser = Millis::at_least(1000))]
    pub live_challenge_ttl: Millis,
    /// How long a challenge to a correspondence game lasts, unless it says
    #[arg(long, env = "HOSHI_CORRESPONDENCE_CHALLENGE_TTL", value_name = "TIME", default_value = "7days", value_parser = Millis::at_least(1000))]
    pub correspondence_challenge_ttl: Millis,
    /// How many ranks apart two players may be when pairing begins
    #[arg(long, env = "HOSHI_PAIRING_WINDOW", value_name = "RANKS", default_value_t = 2)]
    pub pairing_window: u32,
    /// The wait for which that window widens by one rank
    #[arg(long, env = "HOSHI_PAIRING_WIDENS_EVERY", value_name = "TIME", default_value = "5s", value_parser = Millis::at_least(10))]
    pub pairing_widens_every: Millis,
    /// How long after a game its players may send afterwords
    #[arg(long, env = "HOSHI_AFTERWORD_WINDOW", value_name = "TIME", default_value = "7days", value_parser = Millis::at_least(1000))]
    pub afterword_window: Millis,
    /// Characters of free text in an afterword
    #[arg(long, env = "HOSHI_MAX_AFTERWORD_LENGTH", value_name = "N", default_value_t = 280, value_parser = value_parser!(u16).range(1..=2000))]
    pub max_afterword_length: u16,
    /// How often a player can earn Authority with the same partner
    #[arg(long, env = "HOSHI_AUTHORITY_INTERVAL", value_name = "TIME", default_value = "24h", value_parser = Millis::at_least(0))]
    pub authority_interval: Millis,
    /// How far back the club's mood looks
    #[arg(long, env = "HOSHI_MOOD_WINDOW", value_name = "TIME", default_value = "7days", value_parser = Millis::at_least(1000))]
    pub mood_window: Millis,
    /// How long the feed, and closed challenges, are kept
    #[arg(long, env = "HOSHI_FEED_RETENTION", value_name = "TIME", default_value = "7days", value_parser = Millis::at_least(1000))]
    pub feed_retention: Millis,
    /// How long after a game's end its log is compacted
    #[arg(long, env = "HOSHI_COMPACT_AFTER", value_name = "TIME", default_value = "10m", value_parser = Millis::at_least(0))]
    pub compact_after: Millis,
    /// How long after its end a game is erased, with its chat and afterwords [default: never]
    #[arg(long, env = "HOSHI_KEEP_GAMES", value_name = "TIME", value_parser = Millis::at_least(1000))]
    pub keep_games: Option<Millis>,
    #[command(flatten)]
    pub policy: Policy,
}

impl Config {
    /// How long a connection may leave pings unanswered.
    pub fn presence_lease(&self) -> Duration {
        self.policy.presence_lease.into()
    }
}

/// A commit that is a second old is refused, so the wait must stay well below that.
fn batch_wait(text: &str) -> Result<Duration, String> {
    let wait = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    let most = Duration::from_millis(100);
    if wait <= most { Ok(wait) } else { Err(format!("the most is {most:?}")) }
}
