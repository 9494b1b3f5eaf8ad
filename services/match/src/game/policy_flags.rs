//! The command line's side of the club's policy: a flag for each setting, and durations as text.

use std::str::FromStr;

use clap::{ArgMatches, Args, Command, Error, FromArgMatches, value_parser};

use crate::clock::Millis;
use crate::game::domain::Policy;

#[derive(Args)]
#[command(next_help_heading = "Club policy (for new games)")]
struct PolicyFlags {
    /// A game in which a turn can last this long is by correspondence
    #[arg(long, env = "HOSHI_CORRESPONDENCE_FROM", value_name = "TIME", default_value_t = Policy::CLUB.correspondence_from)]
    correspondence_from: Millis,
    /// The moves whose Fischer increments count towards the longest turn, and so the pace
    #[arg(long, env = "HOSHI_PACE_MOVES", value_name = "N", default_value_t = Policy::CLUB.pace_moves, value_parser = value_parser!(u32).range(..=5000))]
    pace_moves: u32,
    /// Extra time for each player's first move of a live game
    #[arg(long, env = "HOSHI_FIRST_MOVE_EXTRA", value_name = "TIME", default_value_t = Policy::CLUB.first_move_extra)]
    first_move_extra: Millis,
    /// How long a live game waits for a player who has dropped
    #[arg(long, env = "HOSHI_RECONNECT_WAIT", value_name = "TIME", default_value_t = Policy::CLUB.reconnect_wait)]
    reconnect_wait: Millis,
    /// A player who drops while kept waiting longer than this is judged by the clock alone
    #[arg(long, env = "HOSHI_LONG_WAIT", value_name = "TIME", default_value_t = Policy::CLUB.long_wait)]
    long_wait: Millis,
    /// How long, in all, drops can hold a player's clock
    #[arg(long, env = "HOSHI_HOLD_BUDGET", value_name = "TIME", default_value_t = Policy::CLUB.hold_budget)]
    hold_budget: Millis,
    /// How long a sign of life keeps a player present, or their seek open
    #[arg(long, env = "HOSHI_PRESENCE_LEASE", value_name = "TIME", default_value_t = Policy::CLUB.presence_lease, value_parser = Millis::at_least(500))]
    presence_lease: Millis,
    /// The lag quota at the start
    #[arg(long, env = "HOSHI_LAG_QUOTA", value_name = "TIME", default_value_t = Policy::CLUB.lag_quota)]
    lag_quota: Millis,
    /// What the lag quota gains with each move
    #[arg(long, env = "HOSHI_LAG_GAIN", value_name = "TIME", default_value_t = Policy::CLUB.lag_gain)]
    lag_gain: Millis,
    /// The most that the lag quota holds
    #[arg(long, env = "HOSHI_LAG_CAP", value_name = "TIME", default_value_t = Policy::CLUB.lag_cap)]
    lag_cap: Millis,
    /// The longest that a flag waits for a lagging move
    #[arg(long, env = "HOSHI_LAG_WAIT", value_name = "TIME", default_value_t = Policy::CLUB.lag_wait)]
    lag_wait: Millis,
    /// Time to agree on the count of a live game
    #[arg(long, env = "HOSHI_LIVE_SCORING_TIME", value_name = "TIME", default_value_t = Policy::CLUB.live_scoring_time)]
    live_scoring_time: Millis,
    /// Time to agree on the count by correspondence
    #[arg(long, env = "HOSHI_CORRESPONDENCE_SCORING_TIME", value_name = "TIME", default_value_t = Policy::CLUB.correspondence_scoring_time)]
    correspondence_scoring_time: Millis,
    /// The share of a correspondence turn after which its player is reminded
    #[arg(long, env = "HOSHI_REMINDER_PERCENT", value_name = "N", default_value_t = Policy::CLUB.reminder_percent, value_parser = value_parser!(u32).range(1..100))]
    reminder_percent: u32,
    /// Changes of marks that a player may make in one counting
    #[arg(long, env = "HOSHI_MAX_EDITS", value_name = "N", default_value_t = Policy::CLUB.max_edits, value_parser = value_parser!(u32).range(..=500))]
    max_edits: u32,
    /// Which resumption is the final play-out
    #[arg(long, env = "HOSHI_MAX_RESUMPTIONS", value_name = "N", default_value_t = Policy::CLUB.max_resumptions, value_parser = value_parser!(u32).range(1..=10))]
    max_resumptions: u32,
    /// Passes in a row, while the opponent plays on, after which a sure win is counted
    #[arg(long, env = "HOSHI_PASSES_TO_COUNT", value_name = "N", default_value_t = Policy::CLUB.passes_to_count, value_parser = value_parser!(u32).range(2..=5000))]
    passes_to_count: u32,
    /// Stones played, as a share of the board's points, from which a proposed winner who leaves is
    /// protected even if the server was not sure
    #[arg(long, env = "HOSHI_PROTECTED_FROM_PERCENT", value_name = "N", default_value_t = Policy::CLUB.protected_from_percent, value_parser = value_parser!(u32).range(..=1000))]
    protected_from_percent: u32,
    /// Moves for each board point after which the server counts a game
    #[arg(long, env = "HOSHI_MOVE_CAP_PER_POINT", value_name = "N", default_value_t = Policy::CLUB.move_cap_per_point, value_parser = value_parser!(u32).range(1..=8))]
    move_cap_per_point: u32,
    /// The lowest move cap, for small boards
    #[arg(long, env = "HOSHI_MIN_MOVE_CAP", value_name = "N", default_value_t = Policy::CLUB.min_move_cap, value_parser = value_parser!(u32).range(..=5000))]
    min_move_cap: u32,
    /// Undo requests that a player may make in a game
    #[arg(long, env = "HOSHI_MAX_UNDO_REQUESTS", value_name = "N", default_value_t = Policy::CLUB.max_undo_requests, value_parser = value_parser!(u32).range(..=100))]
    max_undo_requests: u32,
    /// Chat messages that a player may send in a game
    #[arg(long, env = "HOSHI_MAX_CHAT_MESSAGES", value_name = "N", default_value_t = Policy::CLUB.max_chat_messages, value_parser = value_parser!(u32).range(..=1000))]
    max_chat_messages: u32,
}

impl From<PolicyFlags> for Policy {
    fn from(flags: PolicyFlags) -> Self {
        Self {
            correspondence_from: flags.correspondence_from,
            pace_moves: flags.pace_moves,
            first_move_extra: flags.first_move_extra,
            reconnect_wait: flags.reconnect_wait,
            long_wait: flags.long_wait,
            hold_budget: flags.hold_budget,
            presence_lease: flags.presence_lease,
            lag_quota: flags.lag_quota,
            lag_gain: flags.lag_gain,
            lag_cap: flags.lag_cap,
            lag_wait: flags.lag_wait,
            live_scoring_time: flags.live_scoring_time,
            correspondence_scoring_time: flags.correspondence_scoring_time,
            reminder_percent: flags.reminder_percent,
            max_edits: flags.max_edits,
            max_resumptions: flags.max_resumptions,
            passes_to_count: flags.passes_to_count,
            protected_from_percent: flags.protected_from_percent,
            move_cap_per_point: flags.move_cap_per_point,
            min_move_cap: flags.min_move_cap,
            max_undo_requests: flags.max_undo_requests,
            max_chat_messages: flags.max_chat_messages,
        }
    }
}

/// Lets a service's settings flatten a policy into their own flags.
impl Args for Policy {
    fn augment_args(command: Command) -> Command {
        PolicyFlags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        PolicyFlags::augment_args(command)
    }
}

impl FromArgMatches for Policy {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        PolicyFlags::from_arg_matches(matches).map(Self::from)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|policy| *self = policy)
    }
}

impl Millis {
    /// Returns a parser for a flag whose duration has a lower bound.
    pub fn at_least(least_ms: i64) -> impl Fn(&str) -> Result<Self, String> + Clone {
        move |text| match text.parse()? {
            time if time >= Self(least_ms) => Ok(time),
            _ => Err(format!("must be at least {}", Self(least_ms))),
        }
    }
}

impl FromStr for Millis {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = humantime::parse_duration(text).map(Self::from);
        let parsed = parsed.ok().filter(|&millis| millis <= Self::LONGEST);
        parsed.ok_or_else(|| "expected a time of up to 365 days, such as 500ms, 30s or 24h".into())
    }
}
