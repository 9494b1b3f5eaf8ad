//! Events, in words.

use hoshi_go::Move;
use hoshi_proto::v1::{self, ChallengeState, NoticeKind, ResultKind, feed_event, game_event};

use super::lobby;
use super::session::{Outcome, Reply, Session};
use crate::seat::{Game, Seat, move_of, vertex};

const EARLIER_MESSAGES: usize = 5;

pub fn of_game(game: &Game, event: &game_event::Kind, me: &str) -> Option<String> {
    use game_event::Kind;
    let name = |color: v1::Color| color.to_color().map(|color| game.player(color));
    Some(match event {
        Kind::Moved(moved) => {
            match (name(moved.color())?, move_of(moved.point), moved.captured.len()) {
                (player, Move::Pass, _) => format!("{player} passes."),
                (_, _, 0) => return None,
                (player, played, stones) => {
                    format!(
                        "{player} captures {stones} with {}.",
                        vertex::name(played, game.board.size())
                    )
                }
            }
        }
        Kind::Resumed(resumed) => match name(resumed.color()) {
            Some(player) => format!("{player} plays on."),
            None => "The count was not agreed in time, so play goes on.".to_owned(),
        },
        Kind::Finished(result) => outcome(result),
        Kind::UndoRequested(request) if name(request.color())? == me => {
            "You ask for an undo.".to_owned()
        }
        Kind::UndoRequested(request) => {
            format!("{} asks to go back to move {}.", name(request.color())?, request.move_count)
        }
        Kind::UndoDeclined(_) => "The undo is declined.".to_owned(),
        Kind::Undone(undone) => format!("The game goes back to move {}.", undone.move_count),
        Kind::ChatMessage(message) => format!("<{}> {}", name(message.color())?, message.text),
        _ => return None,
    })
}

/// The last things said before the game's stream began.
pub async fn earlier_chat(seat: Seat, game: Game) -> Outcome {
    let ms = |time: Option<_>| time.map(hoshi_proto::time::timestamp_ms);
    let mut chat = seat.chat(&game).await?;
    chat.retain(|message| ms(message.create_time) <= ms(game.clock().server_time));
    let latest = chat.drain(chat.len().saturating_sub(EARLIER_MESSAGES)..);
    let note = |message| of_game(&game, &game_event::Kind::ChatMessage(message), &seat.me);
    Ok(Reply::Notes(latest.filter_map(note).collect()))
}

pub fn outcome(result: &v1::GameResult) -> String {
    let how = match result.kind() {
        ResultKind::Resignation => " by resignation".to_owned(),
        ResultKind::Time => " on time".to_owned(),
        ResultKind::Abandonment => " by abandonment".to_owned(),
        ResultKind::Abort => return "The game was aborted.".to_owned(),
        ResultKind::NoResult => return "The game has no result.".to_owned(),
        ResultKind::Annulment => return "The game was annulled.".to_owned(),
        _ => result
            .text
            .split_once('+')
            .map(|(_, margin)| format!(" by {margin}"))
            .unwrap_or_default(),
    };
    match result.winner().to_color() {
        Some(winner) => format!("{winner} wins{how}."),
        None => "The game is a draw.".to_owned(),
    }
}

pub fn of_club(session: &mut Session, event: feed_event::Kind) {
    use feed_event::Kind;
    let seat = session.seat.clone();
    match event {
        Kind::Challenge(news) => match news.state() {
            ChallengeState::Pending => session.start(lobby::announce(seat, news.challenge_id)),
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
                session
                    .note(format!("A game with {opponent} has begun: `game {opponent}` shows it."));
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
        | Kind::UndoRequested(news) => {
            if !session.shows(&news.game_id) {
                session.note(format!(
                    "Your game with {0} needs you: `game {0}` shows it.",
                    news.opponent
                ));
            }
        }
        Kind::GameOver(news) => {
            if !session.shows(&news.game_id) {
                let outcome = outcome(&news.result.unwrap_or_default());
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
    }
}
