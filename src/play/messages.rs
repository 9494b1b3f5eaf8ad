//! Puts a game's events into words.

use hoshi_go::Move;
use hoshi_proto::v1::{self, ResultKind, game_event};

use super::reply::{Outcome, Reply};
use crate::client::{Api, Game, move_of, vertex};

const EARLIER_MESSAGES: usize = 5;

/// Returns the note for an event, if it needs one. The result has none, since the prompt gives it.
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
pub async fn earlier_chat(api: Api, game: Game) -> Outcome {
    let ms = |time: Option<_>| time.map(hoshi_proto::time::timestamp_ms);
    let mut chat = api.chat(&game).await?;
    chat.retain(|message| ms(message.create_time) <= ms(game.clock().server_time));
    let latest = chat.drain(chat.len().saturating_sub(EARLIER_MESSAGES)..);
    let note = |message| of_game(&game, &game_event::Kind::ChatMessage(message), &api.me);
    Ok(Reply::Notes(latest.filter_map(note).collect()))
}

/// Says who won, and how.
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
