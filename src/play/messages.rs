//! Puts a game's events into words.

use hoshi_go::Move;
use hoshi_proto::v1::{self, ResultKind, game_event};

use super::names::side;
use super::reply::{Outcome, Reply};
use crate::client::{Api, Game, move_of, pick, text, tr, vertex};

const EARLIER_MESSAGES: usize = 5;

/// Returns the note for an event, if it needs one. The result has none, since the prompt gives it.
pub fn of_game(before: &Game, game: &Game, event: &game_event::Kind, me: &str) -> Option<String> {
    use game_event::Kind;
    let name = |color: v1::Color| color.to_color().map(|color| game.player(color));
    Some(match event {
        Kind::Moved(moved) => {
            match (name(moved.color())?, move_of(moved.point), moved.captured.len()) {
                (player, Move::Pass, _) => tr!("{player} passes.", "{player} пасует."),
                (_, _, 0) => return None,
                (player, played, stones) => {
                    tr!(
                        "{player} captures {stones} with {}.",
                        "{player} ходом {} снимает камней: {stones}.",
                        vertex::name(played, game.board.size())
                    )
                }
            }
        }
        Kind::Resumed(resumed) => match name(resumed.color()) {
            Some(player) => tr!("{player} plays on.", "{player} решает доиграть."),
            None => pick(
                "The count was not agreed in time, so play goes on.",
                "Подсчёт не согласован вовремя, поэтому игра продолжается.",
            )
            .to_owned(),
        },
        Kind::UndoRequested(request) if name(request.color())? == me => {
            pick("You ask for an undo.", "Вы просите вернуть ход.").to_owned()
        }
        Kind::UndoRequested(request) => {
            tr!(
                "{} asks to go back to move {}.",
                "{} просит вернуться к ходу {}.",
                name(request.color())?,
                request.move_count
            )
        }
        Kind::UndoDeclined(_) => {
            pick("The undo is declined.", "В возврате хода отказано.").to_owned()
        }
        Kind::Undone(undone) => tr!(
            "The game goes back to move {}.",
            "Партия возвращается к ходу {}.",
            undone.move_count
        ),
        Kind::PauseChanged(change) => {
            pause(before.clock(), game.clock(), name(change.color())?, me)
        }
        Kind::VacationChanged(change) => {
            let (player, color) = (name(change.color())?, change.color().to_color()?);
            match game.clock_of(color).vacation_end_time.map(text::moment) {
                Some(end) => tr!(
                    "{player} is on vacation until {end} at the latest.",
                    "{player} в отпуске, самое позднее до {end}."
                ),
                None => tr!("{player} is back from vacation.", "{player} возвращается из отпуска."),
            }
        }
        Kind::ChatMessageRemoved(_) => {
            pick("A moderator has removed a chat message.", "Модератор удалил сообщение из чата.")
                .to_owned()
        }
        Kind::ChatMessage(message) if message.text.is_empty() => return None,
        Kind::ChatMessage(message) => format!("<{}> {}", name(message.color())?, message.text),
        _ => return None,
    })
}

/// Says what a player has done about a pause, which only the clocks before and after it show.
fn pause(before: v1::Clock, after: v1::Clock, player: &str, me: &str) -> String {
    let is_asked = after.pause_requester().to_color().is_some();
    match (before.pause_end_time, after.pause_end_time.map(text::moment)) {
        _ if is_asked && player == me => {
            pick("You ask for a pause.", "Вы просите паузу.").to_owned()
        }
        _ if is_asked => tr!("{player} asks for a pause.", "{player} просит паузу."),
        (None, Some(end)) => tr!(
            "The game is paused until {end}. A player's `pause end` ends it sooner.",
            "Пауза до {end}. Игрок может закончить её раньше: `pause end`."
        ),
        (Some(_), Some(end)) => tr!(
            "{player} ends the pause. The clocks start at {end}.",
            "{player} заканчивает паузу. Часы пойдут в {end}."
        ),
        (Some(_), None) => tr!("{player} ends the pause.", "{player} заканчивает паузу."),
        (None, None) => pick("There will be no pause.", "Паузы не будет.").to_owned(),
    }
}

/// The last things said before the game's stream began.
pub async fn earlier_chat(api: Api, game: Game) -> Outcome {
    let ms = |time: Option<_>| time.map(hoshi_proto::time::timestamp_ms);
    let mut chat = api.chat(&game).await?;
    chat.retain(|message| ms(message.create_time) <= ms(game.clock().server_time));
    let latest = chat.drain(chat.len().saturating_sub(EARLIER_MESSAGES)..);
    let note = |message| of_game(&game, &game, &game_event::Kind::ChatMessage(message), &api.me);
    Ok(Reply::Notes(latest.filter_map(note).collect()))
}

/// Says who won, and how.
pub fn outcome(result: &v1::GameResult) -> String {
    let how = match result.kind() {
        ResultKind::Resignation => pick(" by resignation", ": соперник сдался").to_owned(),
        ResultKind::Time => pick(" on time", " по времени").to_owned(),
        ResultKind::Abandonment => pick(" by abandonment", ": соперник покинул партию").to_owned(),
        ResultKind::Abort => return pick("The game was aborted.", "Партия прервана.").to_owned(),
        ResultKind::NoResult => {
            return pick("The game has no result.", "Партия окончена без результата.").to_owned();
        }
        ResultKind::Annulment => {
            return pick("The game was annulled.", "Партия аннулирована.").to_owned();
        }
        _ => result
            .text
            .split_once('+')
            .map(|(_, margin)| tr!(" by {margin}", " с перевесом {margin}"))
            .unwrap_or_default(),
    };
    match result.winner().to_color() {
        Some(winner) => tr!("{} wins{how}.", "{} выигрывают{how}.", side(winner)),
        None => pick("The game is a draw.", "Ничья.").to_owned(),
    }
}
