//! What the client does when the player's feed reports something.

use hoshi_proto::v1::feed_event::Kind;
use hoshi_proto::v1::{self, ChallengeState, NoticeKind};

use super::session::Session;
use super::{lobby, messages};
use crate::client::feed::FeedUpdate;

/// Acts on an update of the feed.
pub fn on_update(session: &mut Session, update: FeedUpdate) {
    match update {
        FeedUpdate::Connected if !session.has_connected => {
            session.has_connected = true;
            session.start(lobby::resume(session.api.clone()));
            session.start(lobby::overview(session.api.clone()));
        }
        FeedUpdate::Connected => {
            session.is_offline = false;
            session.note("Connected again.");
        }
        FeedUpdate::Disconnected | FeedUpdate::Refused(_) => {
            session.is_offline = true;
            session.note("The connection is lost. Reconnecting...");
        }
        FeedUpdate::Event(event) => on_event(session, *event),
    }
}

/// Tells the player of an event, and opens a game that begins while they play no other.
fn on_event(session: &mut Session, event: Kind) {
    let api = session.api.clone();
    match event {
        Kind::Challenge(news) => match news.state() {
            ChallengeState::Pending => session.start(lobby::announce(api, news.challenge_id)),
            ChallengeState::Declined => session.note(format!("{} declines.", news.opponent)),
            ChallengeState::Cancelled => {
                session.note(format!("{} withdraws the challenge.", news.challenger))
            }
            ChallengeState::Expired => {
                session.note(format!("A challenge from {} has expired.", news.challenger))
            }
            _ => {}
        },
        Kind::GameStarted(v1::GameNews { game_id, opponent, .. }) => {
            session.seek = None;
            if session.is_playing() && !session.shows(&game_id) {
                let name = lobby::game_name(&opponent, &game_id);
                session.note(format!("A game with {opponent} has begun: `game {name}` shows it."));
            } else {
                session.note(format!("Your game with {opponent} has begun."));
                session.open(game_id);
            }
        }
        Kind::YourTurn(news)
        | Kind::Reminder(news)
        | Kind::ScoringStarted(news)
        | Kind::MarksChanged(news)
        | Kind::PlayResumed(news)
        | Kind::UndoRequested(news)
            if !session.shows(&news.game_id) =>
        {
            session.note(format!(
                "Your game with {} needs you: `game {}` shows it.",
                news.opponent,
                lobby::game_name(&news.opponent, &news.game_id)
            ));
        }
        Kind::GameOver(news) => {
            if !session.shows(&news.game_id) {
                let outcome = messages::outcome(&news.result.unwrap_or_default());
                session.note(format!("Your game with {} is over. {outcome}", news.opponent));
            }
            if let Some(v1::RatingChange { before, change }) = news.rating_change {
                session.note(format!("Your rating is {:.0} ({change:+.0}).", before + change));
            }
        }
        Kind::Afterword(afterword) => {
            let words = format!("{} {}", afterword.phrase, afterword.text);
            session.note(format!("An afterword from {}: {}", afterword.author, words.trim()));
        }
        Kind::Notice(notice) => match notice.kind() {
            NoticeKind::ComplaintAnswered => {
                session.note("A moderator has answered you: see `complaints`.")
            }
            NoticeKind::Sanction => {
                session.note("A moderator has ruled on a sanction of yours: see `sanctions`.")
            }
            NoticeKind::Unspecified => {}
        },
        _ => {}
    }
}
