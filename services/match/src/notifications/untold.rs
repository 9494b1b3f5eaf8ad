//! Finds the news in a log that its players have not been told.
//!
//! Some news of a live game is only for a player who has dropped. That is held back until they have
//! been gone for a while, so that renewing a token or a cut of a second sends no notification.

use hoshi_go::{ByColor, Color};
use hoshi_store::{Reading, StoreError};

use super::events::{HELD_STEP, in_play, order};
use crate::clock::{Millis, Moment};
use crate::feed::Event;
use crate::game::store::Log;
use crate::game::{News, Record, news};

/// What a log has for its players.
pub(super) struct Untold {
    /// The game as the log leaves it.
    pub record: Record,
    pub events: ByColor<Vec<Event>>,
    /// When news that is still held back falls due, since the Unix epoch.
    pub held_until_ms: Option<i64>,
}

/// News that is dropped if its player returns, or the game moves on, before it is due.
struct Held {
    event: Event,
    due: Moment,
    position_id: u32,
}

/// Takes the commits after event `told`, and holds news back for `delay` as of the reading `now`.
pub(super) fn find(
    log: &Log,
    told: Option<u32>,
    delay: Millis,
    now: Reading,
) -> Result<Untold, StoreError> {
    let (mut events, mut held): (ByColor<Vec<Event>>, ByColor<Option<Held>>) = Default::default();
    let record = log.replay_commits(|record, stamp, commit| {
        let (game, is_untold) = (&record.game, Some(record.game.sequence) > told);
        let absence = |color: Color| game.seats[color].presence_state.absence();
        for color in Color::BOTH {
            let due = held[color].take_if(|held| held.due <= stamp.at);
            events[color].extend(due.filter(|_| is_untold).map(|held| held.event));
            held[color]
                .take_if(|it| absence(color).is_none() || it.position_id != game.position_id);
        }
        for (step, (color, news)) in (0..).zip(news(game, commit)) {
            let event = || in_play(record, stamp, color, news, step);
            let is_for_absence =
                game.terms.is_live() && matches!(news, News::YourTurn | News::MarksChanged);
            match absence(color)
                .map(|it| game.clock_time.when(it.since) + delay)
                .filter(|_| is_for_absence)
            {
                Some(due) if due > stamp.at => {
                    held[color] = Some(Held { event: event(), due, position_id: game.position_id });
                }
                _ => events[color].extend(is_untold.then(event)),
            }
        }
        for held in [&mut held.black, &mut held.white].into_iter().flatten() {
            held.event.order = order(stamp, game.sequence, HELD_STEP);
        }
    })?;

    let now = record.stamp(now);
    for color in Color::BOTH {
        events[color].extend(held[color].take_if(|held| held.due <= now.at).map(|held| held.event));
    }
    let next = [held.black, held.white].into_iter().flatten().map(|held| held.due).min();
    Ok(Untold { held_until_ms: next.map(|due| record.wall_ms(due, now)), record, events })
}
