//! Which of a game's events are news, and to whom.

use hoshi_go::Color;

use super::domain::{Event, Game};
use crate::presence::Cause;

/// What a player may need to hear of while a game goes on. Its end is told from its summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum News {
    Started,
    YourTurn,
    Reminder,
    ScoringStarted,
    MarksChanged,
    PlayResumed,
    UndoRequested,
    PauseRequested,
    PauseChanged,
    Chat,
}

/// The news in one command's events, given the game after them. No events stand for its creation.
pub fn news<'a>(game: &'a Game, events: &'a [Event]) -> impl Iterator<Item = (Color, News)> + 'a {
    let to_move = game.position.to_move();
    let absent = move |color: Color| game.seats[color].presence_state.absence().is_some();
    let unaware = move |color| absent(color) || !game.terms.is_live();
    let begins_turn = |event: &Event| {
        matches!(event, Event::Moved { .. } | Event::Undone { .. } | Event::Resumed { .. })
    };
    let new_turn = events.is_empty() || events.iter().any(begins_turn);
    let playing = game.timing().is_some();

    let both = |kind| Color::BOTH.map(|color| Some((color, kind)));
    let of_event = move |event: &Event| match *event {
        // A late timer can leave the reminder to the very command that ends the turn.
        Event::Reminded if playing && !new_turn => [Some((to_move, News::Reminder)), None],
        Event::UndoRequested(request) => [Some((request.by.opponent(), News::UndoRequested)), None],
        Event::PauseRequested { by } => [Some((by.opponent(), News::PauseRequested)), None],
        Event::PauseDeclined { by } | Event::Paused { by, .. } => {
            [Some((by.opponent(), News::PauseChanged)), None]
        }
        Event::Said { by } if !game.terms.is_live() && game.outcome().is_none() => {
            [Some((by.opponent(), News::Chat)), None]
        }
        Event::ScoringBegan { .. } => both(News::ScoringStarted),
        Event::Marked { by, .. } if unaware(by.opponent()) => {
            [Some((by.opponent(), News::MarksChanged)), None]
        }
        Event::Resumed { .. } => both(News::PlayResumed),
        _ => [None, None],
    };
    let started = if events.is_empty() { both(News::Started) } else { [None, None] };

    // When it is we who lost the stream, its player is there and about to reconnect.
    let walks_off = |event: &Event| match event {
        Event::Unlinked { color, broken, .. } => {
            *color == to_move && broken.cause == Cause::Dropped
        }
        _ => false,
    };
    let is_news =
        (new_turn && unaware(to_move)) || (absent(to_move) && events.iter().any(walks_off));
    let turn = (playing && is_news).then_some((to_move, News::YourTurn));

    started.into_iter().chain(events.iter().flat_map(of_event)).chain([turn]).flatten()
}
