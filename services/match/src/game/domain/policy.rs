use clap::value_parser;

use crate::clock::Millis;

/// The club's durations and counts. A game keeps the values that it began with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "Club policy (for new games)")]
pub struct Policy {
    /// A game in which a turn can last this long is by correspondence
    #[arg(long, env = "HOSHI_CORRESPONDENCE_FROM", value_name = "TIME", default_value_t = Self::CLUB.correspondence_from)]
    pub correspondence_from: Millis,
    /// Extra time for each player's first move of a live game
    #[arg(long, env = "HOSHI_FIRST_MOVE_EXTRA", value_name = "TIME", default_value_t = Self::CLUB.first_move_extra)]
    pub first_move_extra: Millis,
    /// How long a live game waits for a player who has dropped
    #[arg(long, env = "HOSHI_RECONNECT_WAIT", value_name = "TIME", default_value_t = Self::CLUB.reconnect_wait)]
    pub reconnect_wait: Millis,
    /// How long, in all, drops can hold a player's clock
    #[arg(long, env = "HOSHI_HOLD_BUDGET", value_name = "TIME", default_value_t = Self::CLUB.hold_budget)]
    pub hold_budget: Millis,
    /// How long a sign of life keeps a player present, or their seek open
    #[arg(long, env = "HOSHI_PRESENCE_LEASE", value_name = "TIME", default_value_t = Self::CLUB.presence_lease, value_parser = Millis::at_least(500))]
    pub presence_lease: Millis,
    /// The lag quota at the start
    #[arg(long, env = "HOSHI_LAG_QUOTA", value_name = "TIME", default_value_t = Self::CLUB.lag_quota)]
    pub lag_quota: Millis,
    /// What the lag quota gains with each move
    #[arg(long, env = "HOSHI_LAG_GAIN", value_name = "TIME", default_value_t = Self::CLUB.lag_gain)]
    pub lag_gain: Millis,
    /// The most that the lag quota holds
    #[arg(long, env = "HOSHI_LAG_CAP", value_name = "TIME", default_value_t = Self::CLUB.lag_cap)]
    pub lag_cap: Millis,
    /// The longest that a flag waits for a lagging move
    #[arg(long, env = "HOSHI_LAG_WAIT", value_name = "TIME", default_value_t = Self::CLUB.lag_wait)]
    pub lag_wait: Millis,
    /// Time to agree on the count of a live game
    #[arg(long, env = "HOSHI_LIVE_SCORING_TIME", value_name = "TIME", default_value_t = Self::CLUB.live_scoring_time)]
    pub live_scoring_time: Millis,
    /// Time to agree on the count by correspondence
    #[arg(long, env = "HOSHI_CORRESPONDENCE_SCORING_TIME", value_name = "TIME", default_value_t = Self::CLUB.correspondence_scoring_time)]
    pub correspondence_scoring_time: Millis,
    /// The share of a correspondence turn after which its player is reminded
    #[arg(long, env = "HOSHI_REMINDER_PERCENT", value_name = "N", default_value_t = Self::CLUB.reminder_percent, value_parser = value_parser!(u32).range(1..100))]
    pub reminder_percent: u32,
    /// Changes of marks that a player may make in one counting
    #[arg(long, env = "HOSHI_MAX_EDITS", value_name = "N", default_value_t = Self::CLUB.max_edits, value_parser = value_parser!(u32).range(..=500))]
    pub max_edits: u32,
    /// Which resumption is the final play-out
    #[arg(long, env = "HOSHI_MAX_RESUMPTIONS", value_name = "N", default_value_t = Self::CLUB.max_resumptions, value_parser = value_parser!(u32).range(1..=10))]
    pub max_resumptions: u32,
    /// Moves for each board point after which the server counts a game
    #[arg(long, env = "HOSHI_MOVE_CAP_PER_POINT", value_name = "N", default_value_t = Self::CLUB.move_cap_per_point, value_parser = value_parser!(u32).range(1..=8))]
    pub move_cap_per_point: u32,
    /// The lowest move cap, for small boards
    #[arg(long, env = "HOSHI_MIN_MOVE_CAP", value_name = "N", default_value_t = Self::CLUB.min_move_cap, value_parser = value_parser!(u32).range(..=5000))]
    pub min_move_cap: u32,
    /// Undo requests that a player may make in a game
    #[arg(long, env = "HOSHI_MAX_UNDO_REQUESTS", value_name = "N", default_value_t = Self::CLUB.max_undo_requests, value_parser = value_parser!(u32).range(..=100))]
    pub max_undo_requests: u32,
    /// Chat messages that a player may send in a game
    #[arg(long, env = "HOSHI_MAX_CHAT_MESSAGES", value_name = "N", default_value_t = Self::CLUB.max_chat_messages, value_parser = value_parser!(u32).range(..=1000))]
    pub max_chat_messages: u32,
}

impl Policy {
    pub const CLUB: Self = Self {
        correspondence_from: Millis::hours(6),
        first_move_extra: Millis::seconds(60),
        reconnect_wait: Millis::seconds(60),
        hold_budget: Millis::seconds(180),
        presence_lease: Millis::seconds(10),
        lag_quota: Millis::seconds(3),
        lag_gain: Millis::seconds(1),
        lag_cap: Millis::seconds(7),
        lag_wait: Millis::seconds(2),
        live_scoring_time: Millis::seconds(180),
        correspondence_scoring_time: Millis::hours(24),
        reminder_percent: 80,
        max_edits: 50,
        max_resumptions: 3,
        move_cap_per_point: 4,
        min_move_cap: 400,
        max_undo_requests: 20,
        max_chat_messages: 200,
    };
}
