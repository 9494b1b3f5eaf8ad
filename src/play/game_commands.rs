//! The commands that are about one game.

use std::fs::File;
use std::io::Write;

use hoshi_go::{Move, PointSet};
use hoshi_proto::v1::{self, Reason};

use super::point::point;
use super::reply::{Outcome, Problem, Reply};
use super::{challenges, complaints, conditional};
use crate::client::{Api, Game, call, pick, reason, request_id, text, tr, vertex};

/// Carries out a line whose first word is `verb`.
pub async fn run(api: Api, game: Game, verb: String, rest: String) -> Outcome {
    let game_id = game.state.id.clone();
    let revision = game.state.scoring.as_ref().map(|scoring| scoring.revision);
    match (verb.as_str(), rest.to_lowercase().as_str(), revision) {
        ("accept", _, Some(revision)) => api.accept_score(&game, revision).await?,
        ("play", "on", Some(revision)) | ("playon", "", Some(revision)) => {
            api.play_on(&game, revision).await?;
        }
        ("play", "on", None) => {
            return Err(pick(
                "That is for the count, after two passes.",
                "Это для подсчёта, после двух пасов.",
            )
            .into());
        }
        ("pass", _, Some(_)) => {
            return Err(pick(
                "This is the count: `accept`, or `play on`.",
                "Идёт подсчёт: `accept` или `play on`.",
            )
            .into());
        }
        ("accept" | "decline", _, _) => answer(&api, &game, verb == "accept").await?,
        ("pause", "", _) => {
            let request = v1::RequestPauseRequest { game_id, request_id: request_id() };
            call!(api, matches.request_pause, request)?;
        }
        ("pause", "end", _) => {
            call!(
                api,
                matches.end_pause,
                v1::EndPauseRequest { game_id, request_id: request_id() }
            )?;
        }
        ("if", words, _) => return conditional::command(&api, &game, words).await,
        ("mute" | "unmute", "", _) => return mute(&api, game_id, verb == "mute").await,
        ("pass", "" | "anyway", _) => pass(&api, &game, !rest.is_empty()).await?,
        ("resign", "", _) => api.resign(&game).await?,
        ("undo", "", _) => undo(&api, &game).await?,
        ("say", ..) => {
            let request =
                v1::SendChatMessageRequest { game_id, text: rest, request_id: request_id() };
            call!(api, matches.send_chat_message, request)?;
        }
        ("afterword" | "rematch", ..) if !game.is_over() => {
            return Err(
                pick("That is for after the game.", "Это можно сделать после партии.").into()
            );
        }
        ("afterword", ..) => return afterword(&api, game_id, rest).await,
        ("rematch", "", _) => return challenges::rematch(api, game_id).await,
        ("complain", ..) => return complaints::file(&api, &game, &rest).await,
        ("save", ..) => return save(&api, game_id, &rest).await,
        (word, _, Some(_)) if vertex::looks_like_one(word) => {
            toggle(&api, &game, &format!("{word} {rest}")).await?
        }
        (word, "", None) if vertex::looks_like_one(word) => {
            let played = api.play(&game, Move::Play(point(word, &game)?), false).await;
            played.map_err(|status| {
                Problem(format!("{}: {}", word.to_uppercase(), text::explain(&status)))
            })?;
        }
        _ => {
            return Err(pick(
                "That is no move or command. `help` lists them, and `say` talks.",
                "Это не ход и не команда. Список: `help`, чат: `say`.",
            )
            .into());
        }
    }
    Ok(Reply::Quiet)
}

async fn pass(api: &Api, game: &Game, confirm: bool) -> Result<(), Problem> {
    api.play(game, Move::Pass, confirm).await.map_err(|status| match reason(&status) {
        Some(Reason::DeadStonesStanding) => Problem(tr!(
            "{} would count as alive. Capture first, or `pass anyway`.",
            "Живыми будут считаться: {}. Сначала снимите их или введите `pass anyway`.",
            vertex::names(&vertex::standing(&status), game.board.size())
        )),
        _ => status.into(),
    })
}

/// Reads points, each of which must hold a stone.
pub fn stones(words: &str, game: &Game) -> Result<PointSet, Problem> {
    let named =
        words.split_whitespace().map(|word| point(word, game)).collect::<Result<PointSet, _>>()?;
    if !named.is_subset(&game.board.occupied()) {
        return Err(pick(
            "Name a stone to mark it dead or alive. To move again, `play on`.",
            "Укажите камень, чтобы отметить его мёртвым или живым. Доиграть: `play on`.",
        )
        .into());
    }
    Ok(named)
}

async fn toggle(api: &Api, game: &Game, words: &str) -> Result<(), Problem> {
    let (named, dead) = (stones(words, game)?, game.marked_dead());
    api.mark(game, &(named - dead), &(named & dead)).await?;
    Ok(())
}

/// Asks to take back the player's own last move, and any answer to it.
async fn undo(api: &Api, game: &Game) -> Result<(), Problem> {
    let color = game.color_of(&api.me);
    let own = game.state.moves.iter().rposition(|played| played.color().to_color() == color);
    let request = v1::RequestUndoRequest {
        game_id: game.state.id.clone(),
        move_count: Some(own.ok_or(pick(
            "You have no move to take back.",
            "У вас нет хода, который можно вернуть.",
        ))? as i32),
        request_id: request_id(),
    };
    call!(api, matches.request_undo, request)?;
    Ok(())
}

/// Answers the opponent's request for an undo or, if there is none, for a pause.
async fn answer(api: &Api, game: &Game, grant: bool) -> Result<(), tonic::Status> {
    if game.color_of(&api.me).is_some_and(|color| game.is_asked_for_undo(color)) {
        return api.answer_undo(game, grant).await;
    }
    let (game_id, request_id) = (game.state.id.clone(), request_id());
    call!(api, matches.answer_pause, v1::AnswerPauseRequest { game_id, grant, request_id })
        .map(drop)
}

async fn mute(api: &Api, game_id: String, muted: bool) -> Outcome {
    call!(api, matches.mute_chat, v1::MuteChatRequest { game_id, muted })?;
    Ok(Reply::note(if muted {
        pick(
            "This game's chat is muted. `unmute` shows it again.",
            "Чат этой партии скрыт. Вернуть: `unmute`.",
        )
    } else {
        pick("This game's chat is no longer muted.", "Чат этой партии больше не скрыт.")
    }))
}

async fn afterword(api: &Api, game_id: String, words: String) -> Outcome {
    let phrases = call!(api, players.list_phrases, v1::ListPhrasesRequest {})?.phrases;
    if words.is_empty() {
        let list: Vec<_> = (1..)
            .zip(&phrases)
            .map(|(number, phrase)| format!("{number}: {}", phrase.text))
            .collect();
        return Ok(Reply::Notes(vec![
            list.join(" "),
            pick(
                "Send one with `afterword 1`, or `afterword YOUR OWN WORDS`.",
                "Отправьте фразу: `afterword 1` или `afterword СВОИ СЛОВА`.",
            )
            .to_owned(),
        ]));
    }
    let request = match words.parse::<usize>() {
        Ok(number) => {
            let phrase = phrases.get(number.wrapping_sub(1)).ok_or(pick(
                "There is no such phrase. `afterword` lists them.",
                "Такой фразы нет. Список: `afterword`.",
            ))?;
            v1::SendAfterwordRequest { game_id, phrase_id: phrase.id.clone(), text: String::new() }
        }
        Err(_) => v1::SendAfterwordRequest { game_id, phrase_id: String::new(), text: words },
    };
    let sent = call!(api, players.send_afterword, request)?.afterword.unwrap_or_default();
    let gain = if sent.earned_authority {
        pick(" You gain one Authority.", " Ваш Авторитет вырос на единицу.")
    } else {
        ""
    };
    Ok(Reply::note(tr!("Your afterword is sent.{gain}", "Ваше послесловие отправлено.{gain}")))
}

async fn save(api: &Api, game_id: String, path: &str) -> Outcome {
    if path.is_empty() {
        return Err(pick(
            "Name a file, as in `save game.sgf`.",
            "Укажите файл, например `save game.sgf`.",
        )
        .into());
    }
    let sgf = call!(api, matches.export_game, v1::ExportGameRequest { game_id })?.sgf;
    let written = File::create_new(path).and_then(|mut file| file.write_all(sgf.as_bytes()));
    written.map_err(|error| {
        Problem(tr!("Cannot write {path}: {error}", "Не удаётся записать {path}: {error}"))
    })?;
    Ok(Reply::note(tr!("Saved as {path}.", "Сохранено в {path}.")))
}
