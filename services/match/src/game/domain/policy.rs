//! The settings that govern a game beyond its rules and its time control.

use crate::clock::Millis;

/// The club's durations and counts. A game keeps the values that it began with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Policy {
    /// A game in which a turn can last this long is by correspondence.
    pub correspondence_from: Millis,
    /// The moves whose Fischer increments count towards the longest turn, and so the pace.
    pub pace_moves: u32,
    /// Extra time for each player's first move of a live game.
    pub first_move_extra: Millis,
    /// How long a live game waits for a player who has dropped.
    pub reconnect_wait: Millis,
    /// A player who drops while kept waiting longer than this is judged by the clock alone.
    pub long_wait: Millis,
    /// How long, in all, drops can hold a player's clock.
    pub hold_budget: Millis,
    /// How long a sign of life keeps a player present, or their seek open.
    pub presence_lease: Millis,
    /// The lag quota at the start.
    pub lag_quota: Millis,
    /// What the lag quota gains with each move.
    pub lag_gain: Millis,
    /// The most that the lag quota holds.
    pub lag_cap: Millis,
    /// The longest that a flag waits for a lagging move.
    pub lag_wait: Millis,
    /// Time to agree on the count of a live game.
    pub live_scoring_time: Millis,
    /// Time to agree on the count by correspondence.
    pub correspondence_scoring_time: Millis,
    /// The share of a correspondence turn after which its player is reminded.
    pub reminder_percent: u32,
    /// Changes of marks that a player may make in one counting.
    pub max_edits: u32,
    /// Which resumption is the final play-out.
    pub max_resumptions: u32,
    /// Passes in a row, while the opponent plays on, after which a sure win is counted.
    pub passes_to_count: u32,
    /// Stones played, as a share of the board's points, from which a proposed winner who leaves is
    /// protected even if the server was not sure.
    pub protected_from_percent: u32,
    /// Moves for each board point after which the server counts a game.
    pub move_cap_per_point: u32,
    /// The lowest move cap, for small boards.
    pub min_move_cap: u32,
    /// Undo requests that a player may make in a game.
    pub max_undo_requests: u32,
    /// Chat messages that a player may send in a game.
    pub max_chat_messages: u32,
    /// How long an agreed pause of a live game lasts at most.
    pub live_pause: Millis,
    /// How long an agreed pause of a correspondence game lasts at most.
    pub correspondence_pause: Millis,
    /// The notice with which a player ends a pause of a live game.
    pub pause_notice: Millis,
    /// Pause requests that a player may make in a game.
    pub max_pause_requests: u32,
}

impl Policy {
    /// The club's own values, which are the defaults.
    pub const CLUB: Self = Self {
        correspondence_from: Millis::hours(6),
        pace_moves: 100,
        first_move_extra: Millis::seconds(60),
        reconnect_wait: Millis::seconds(60),
        long_wait: Millis::seconds(600),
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
        passes_to_count: 3,
        protected_from_percent: 25,
        move_cap_per_point: 4,
        min_move_cap: 400,
        max_undo_requests: 20,
        max_chat_messages: 200,
        live_pause: Millis::seconds(600),
        correspondence_pause: Millis::hours(7 * 24),
        pause_notice: Millis::seconds(60),
        max_pause_requests: 20,
    };
}
