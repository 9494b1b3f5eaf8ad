//! Which terms make a game fair enough to be rated. Nothing here does I/O.

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;

use crate::clock::{Millis, TimeControl};
use crate::game::domain::Terms;
use crate::player::{KOMI_RANGE, MAX_STONES, head_start, suggest, usual_komi};

/// Ratings can move between a suggestion and its game, so a head start may be this many ranks more.
const SLACK: f64 = 1.0;

/// The bounds on a rated game's terms.
#[derive(Clone, Copy, Debug, clap::Args)]
#[group(skip)]
pub(super) struct Config {
    /// The least main time of a rated game, unless each move has enough of its own
    #[arg(long, env = "HOSHI_MIN_RATED_GAME_TIME", value_name = "TIME", default_value = "1m", value_parser = Millis::at_least(0))]
    min_rated_game_time: Millis,
    /// The least time for each move of a rated game, unless its main time is enough
    #[arg(long, env = "HOSHI_MIN_RATED_MOVE_TIME", value_name = "TIME", default_value = "3s", value_parser = Millis::at_least(0))]
    min_rated_move_time: Millis,
    /// The most that a rated game's stones and komi may be worth, unless its players are further apart
    #[arg(long, env = "HOSHI_MAX_RATED_HEAD_START", value_name = "RANKS", default_value_t = 9)]
    max_rated_head_start: u32,
}

/// Refuses terms that are not fair between a Black who is `ranks_behind` and their White.
pub(super) fn check(config: Config, terms: &Terms, ranks_behind: f64) -> Result<(), Refusal> {
    let unfair = |field, why: String| {
        Err(Refusal::new(Reason::UnfairTerms, format!("a rated game {why}")).with("field", field))
    };
    let (settings, size) = (&terms.settings, terms.settings.size());
    let (usual, ahead) = (usual_komi(settings), head_start(settings));
    let most = f64::from(config.max_rated_head_start);
    let suggested = head_start(&suggest(settings, ranks_behind + SLACK));
    let (main, each_move) = assured_time(terms.control);
    let Config { min_rated_game_time: game_time, min_rated_move_time: move_time, .. } = config;

    if size.width() != size.height() || ![9, 13, 19].contains(&size.width()) {
        unfair("settings.board_size", "is on 9x9, 13x13 or 19x19".into())
    } else if settings.handicap() > MAX_STONES {
        unfair("settings.handicap", format!("has at most {MAX_STONES} handicap stones"))
    } else if (settings.komi().to_f64() - usual).abs() > KOMI_RANGE {
        unfair(
            "settings.komi",
            format!("has a komi within {KOMI_RANGE} points of the usual {usual}"),
        )
    } else if ahead < -most || ahead > most.max(suggested) {
        let bound = format!("{most} ranks, or what SuggestHandicap gives these two");
        let worth = ahead.abs();
        unfair(
            "settings.handicap",
            format!("has stones and komi worth at most {bound}, not {worth:.1}"),
        )
    } else if main < game_time && each_move < move_time {
        unfair(
            "time_control",
            format!("has at least {game_time} for the game, or {move_time} a move"),
        )
    } else {
        Ok(())
    }
}

/// A player's time for the whole game, and what they have for each move once that is spent.
fn assured_time(control: TimeControl) -> (Millis, Millis) {
    match control {
        TimeControl::PerMove { limit } => (Millis::ZERO, limit),
        TimeControl::Absolute { main } => (main, Millis::ZERO),
        TimeControl::Fischer { main, increment, cap } => {
            (main, increment.min(cap.unwrap_or(increment)))
        }
        TimeControl::ByoYomi { main, period, .. } => (main, period),
        TimeControl::Canadian { main, period, stones } => {
            (main, Millis(period.0 / i64::from(stones.max(1))))
        }
    }
}
