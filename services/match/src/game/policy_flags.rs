//! The command line's side of the club's policy: a flag for each setting, and durations as text.

use std::str::FromStr;

use clap::value_parser;

use crate::clock::Millis;
use crate::game::domain::Policy;

/// Takes each field of [`Policy`] with its variable, the name of its value in the help, and any
/// parser that bounds it. Its default is the club's value.
macro_rules! policy_flags {
    ($($(#[$help:meta])+ $field:ident: $type:ty = $env:literal, $value:literal $(, $parser:expr)?;)+) => {
        /// The flags that set a [`Policy`].
        #[derive(Clone, Copy, Debug, clap::Args)]
        #[command(next_help_heading = "Club policy (for new games)")]
        pub struct PolicyFlags {$(
            $(#[$help])+
            #[arg(long, env = $env, value_name = $value, default_value_t = Policy::CLUB.$field $(, value_parser = $parser)?)]
            $field: $type,
        )+}

        impl From<PolicyFlags> for Policy {
            fn from(flags: PolicyFlags) -> Self {
                Self { $($field: flags.$field),+ }
            }
        }
    };
}

policy_flags! {
    /// A game in which a turn can last this long is by correspondence
    correspondence_from: Millis = "HOSHI_CORRESPONDENCE_FROM", "TIME";
    /// The moves whose Fischer increments count towards the longest turn, and so the pace
    pace_moves: u32 = "HOSHI_PACE_MOVES", "N", value_parser!(u32).range(..=5000);
    /// Extra time for each player's first move of a live game
    first_move_extra: Millis = "HOSHI_FIRST_MOVE_EXTRA", "TIME";
    /// How long a live game waits for a player who has dropped
    reconnect_wait: Millis = "HOSHI_RECONNECT_WAIT", "TIME";
    /// A player who drops while kept waiting longer than this is judged by the clock alone
    long_wait: Millis = "HOSHI_LONG_WAIT", "TIME";
    /// How long, in all, drops can hold a player's clock
    hold_budget: Millis = "HOSHI_HOLD_BUDGET", "TIME";
    /// How long a sign of life keeps a player present, or their seek open
    presence_lease: Millis = "HOSHI_PRESENCE_LEASE", "TIME", Millis::at_least(500);
    /// The lag quota at the start
    lag_quota: Millis = "HOSHI_LAG_QUOTA", "TIME";
    /// What the lag quota gains with each move
    lag_gain: Millis = "HOSHI_LAG_GAIN", "TIME";
    /// The most that the lag quota holds
    lag_cap: Millis = "HOSHI_LAG_CAP", "TIME";
    /// The longest that a flag waits for a lagging move
    lag_wait: Millis = "HOSHI_LAG_WAIT", "TIME";
    /// Time to agree on the count of a live game
    live_scoring_time: Millis = "HOSHI_LIVE_SCORING_TIME", "TIME";
    /// Time to agree on the count by correspondence
    correspondence_scoring_time: Millis = "HOSHI_CORRESPONDENCE_SCORING_TIME", "TIME";
    /// The share of a correspondence turn after which its player is reminded
    reminder_percent: u32 = "HOSHI_REMINDER_PERCENT", "N", value_parser!(u32).range(1..100);
    /// Changes of marks that a player may make in one counting
    max_edits: u32 = "HOSHI_MAX_EDITS", "N", value_parser!(u32).range(..=500);
    /// Which resumption is the final play-out
    max_resumptions: u32 = "HOSHI_MAX_RESUMPTIONS", "N", value_parser!(u32).range(1..=10);
    /// Passes in a row, while the opponent plays on, after which a sure win is counted
    passes_to_count: u32 = "HOSHI_PASSES_TO_COUNT", "N", value_parser!(u32).range(2..=5000);
    /// Stones played, as a share of the board's points, from which a proposed winner who leaves is
    /// protected even if the server was not sure
    protected_from_percent: u32 = "HOSHI_PROTECTED_FROM_PERCENT", "N", value_parser!(u32).range(..=1000);
    /// Moves for each board point after which the server counts a game
    move_cap_per_point: u32 = "HOSHI_MOVE_CAP_PER_POINT", "N", value_parser!(u32).range(1..=8);
    /// The lowest move cap, for small boards
    min_move_cap: u32 = "HOSHI_MIN_MOVE_CAP", "N", value_parser!(u32).range(..=5000);
    /// Undo requests that a player may make in a game
    max_undo_requests: u32 = "HOSHI_MAX_UNDO_REQUESTS", "N", value_parser!(u32).range(..=100);
    /// Chat messages that a player may send in a game
    max_chat_messages: u32 = "HOSHI_MAX_CHAT_MESSAGES", "N", value_parser!(u32).range(..=1000);
    /// How long an agreed pause of a live game lasts at most
    live_pause: Millis = "HOSHI_LIVE_PAUSE", "TIME";
    /// How long an agreed pause of a correspondence game lasts at most
    correspondence_pause: Millis = "HOSHI_CORRESPONDENCE_PAUSE", "TIME";
    /// The notice with which a player ends a pause of a live game
    pause_notice: Millis = "HOSHI_PAUSE_NOTICE", "TIME";
    /// Pause requests that a player may make in a game
    max_pause_requests: u32 = "HOSHI_MAX_PAUSE_REQUESTS", "N", value_parser!(u32).range(..=100);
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
