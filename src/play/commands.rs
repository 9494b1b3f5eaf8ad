//! What the player types.

use std::fs::File;
use std::io::Write;

use hoshi_go::{Move, PointSet};
use hoshi_proto::v1::{self, Reason};
use tokio_util::sync::CancellationToken;

use super::complaints;
use super::lobby::{self, Seeking};
use super::reply::{Outcome, Problem, Reply};
use super::session::Session;
use super::typing::Subject;
use crate::client::{Api, Game, call, reason, request_id, terms, text, vertex};

const HELP: &[&str] = &[
    "Find a game: challenge NAME [TERMS], seek [SIZE], cancel, accept, decline",
    "Look around: lobby, game NAME, last",
    "Play: D4, pass, resign, undo, say TEXT",
    "Count: D4 (dead or alive), accept, play on",
    "Afterwards: afterword, rematch, save FILE",
    "Moderators: complain, complaints, reply TEXT, sanctions, appeal TEXT",
    "More: help terms, quit. PageUp and PageDown scroll",
];

impl Session {
    /// Carries out an entered line.
    pub fn execute(&mut self, line: &str) {
        let (verb, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let (verb, rest, api) = (verb.to_lowercase(), rest.trim().to_owned(), self.api.clone());
        let Subject { game, began, game_then } = self.typing.end_line(self.game.as_ref());
        let [was_asked, is_asked] = [&game_then, &game]
            .map(|game| game.as_ref().and_then(|game| question(game, &api.me, &verb)));
        match verb.as_str() {
            "help" | "?" if rest.is_empty() => HELP.iter().for_each(|&line| self.note(line)),
            "help" => {
                self.note(format!("For example, `challenge shiro 9 h2 black 1m`. {}", terms::HELP))
            }
            "lobby" | "games" => self.start(lobby::overview(api)),
            "game" | "watch" => {
                let shown = self.game.as_ref().map(|game| game.state.id.clone());
                self.start(lobby::open(api, rest, shown));
            }
            "last" => self.start(lobby::open_last(api, rest)),
            "challenge" => self.start(lobby::challenge(api, rest)),
            "accept" | "decline" if was_asked != is_asked && rest.is_empty() => {
                self.note("The game moved on as you typed, so nothing was answered.");
            }
            "accept" | "decline" if is_asked.is_none() || !rest.is_empty() => {
                self.start(lobby::answer(api, rest, verb == "accept"));
            }
            "accept" if self.typing.may_have_missed_marks(began) => {
                self.note("The marks changed just now. Look at them, then `accept` again.");
            }
            "complaints" => self.start(complaints::list(api)),
            "reply" => self.start(complaints::reply(api, rest)),
            "sanctions" => self.start(complaints::sanctions(api)),
            "appeal" => self.start(complaints::appeal(api, rest)),
            "seek" => {
                let stop = CancellationToken::new();
                self.seek = Some(Seeking(stop.clone()));
                self.start(lobby::seek(api, rest, stop));
            }
            "cancel" => {
                self.seek = None;
                self.start(lobby::cancel(api));
            }
            _ => match game {
                Some(game) => {
                    if game.state.scoring.is_some()
                        && let Ok(named) = stones(line, &game)
                    {
                        self.typing.expect_marks(&game, &named);
                    }
                    self.start(game_command(api, game, verb, rest));
                }
                None => self.note("That is no command outside a game. `help` lists them."),
            },
        }
    }
}

#[derive(PartialEq)]
enum Question {
    Count,
    Undo,
}

/// What the game asks of this player, if the verb answers it.
fn question(game: &Game, me: &str, verb: &str) -> Option<Question> {
    let color = game.color_of(me)?;
    if game.state.scoring.is_some() && verb == "accept" {
        return Some(Question::Count);
    }
    let asker = game.state.undo_request?.color().to_color();
    (asker != Some(color)).then_some(Question::Undo)
}

async fn game_command(api: Api, game: Game, verb: String, rest: String) -> Outcome {
    let game_id = game.state.id.clone();
    let revision = game.state.scoring.as_ref().map(|scoring| scoring.revision);
    match (verb.as_str(), rest.to_lowercase().as_str(), revision) {
        ("accept", _, Some(revision)) => api.accept_score(&game, revision).await?,
        ("play", "on", Some(revision)) | ("playon", "", Some(revision)) => {
            api.play_on(&game, revision).await?;
        }
        ("play", "on", None) => return Err("That is for the count, after two passes.".into()),
        ("pass", _, Some(_)) => return Err("This is the count: `accept`, or `play on`.".into()),
        ("accept" | "decline", _, _) => api.answer_undo(&game, verb == "accept").await?,
        ("pass", "" | "anyway", _) => pass(&api, &game, !rest.is_empty()).await?,
        ("resign", "", _) => api.resign(&game).await?,
        ("undo", "", _) => undo(&api, &game).await?,
        ("say", ..) => {
            let request =
                v1::SendChatMessageRequest { game_id, text: rest, request_id: request_id() };
            call!(api, matches.send_chat_message, request)?;
        }
        ("afterword" | "rematch", ..) if !game.is_over() => {
            return Err("That is for after the game.".into());
        }
        ("afterword", ..) => return afterword(&api, game_id, rest).await,
        ("rematch", "", _) => return lobby::rematch(api, game_id).await,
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
        _ => return Err("That is no move or command. `help` lists them, and `say` talks.".into()),
    }
    Ok(Reply::Quiet)
}

fn point(word: &str, game: &Game) -> Result<hoshi_go::Point, Problem> {
    let off = || Problem(format!("{} is not on this board.", word.to_uppercase()));
    vertex::point(word, game.board.size()).ok_or_else(off)
}

async fn pass(api: &Api, game: &Game, confirm: bool) -> Result<(), Problem> {
    api.play(game, Move::Pass, confirm).await.map_err(|status| match reason(&status) {
        Some(Reason::DeadStonesStanding) => Problem(format!(
            "{} would count as alive. Capture first, or `pass anyway`.",
            vertex::names(&vertex::standing(&status), game.board.size())
        )),
        _ => status.into(),
    })
}

fn stones(words: &str, game: &Game) -> Result<PointSet, Problem> {
    let named =
        words.split_whitespace().map(|word| point(word, game)).collect::<Result<PointSet, _>>()?;
    if !named.is_subset(&game.board.occupied()) {
        return Err("Name a stone to mark it dead or alive. To move again, `play on`.".into());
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
        move_count: Some(own.ok_or("You have no move to take back.")? as i32),
        request_id: request_id(),
    };
    call!(api, matches.request_undo, request)?;
    Ok(())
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
            "Send one with `afterword 1`, or `afterword YOUR OWN WORDS`.".to_owned(),
        ]));
    }
    let request = match words.parse::<usize>() {
        Ok(number) => {
            let phrase = phrases
                .get(number.wrapping_sub(1))
                .ok_or("There is no such phrase. `afterword` lists them.")?;
            v1::SendAfterwordRequest { game_id, phrase_id: phrase.id.clone(), text: String::new() }
        }
        Err(_) => v1::SendAfterwordRequest { game_id, phrase_id: String::new(), text: words },
    };
    let sent = call!(api, players.send_afterword, request)?.afterword.unwrap_or_default();
    let gain = if sent.earned_authority { " You gain one Authority." } else { "" };
    Ok(Reply::note(format!("Your afterword is sent.{gain}")))
}

async fn save(api: &Api, game_id: String, path: &str) -> Outcome {
    if path.is_empty() {
        return Err("Name a file, as in `save game.sgf`.".into());
    }
    let sgf = call!(api, matches.export_game, v1::ExportGameRequest { game_id })?.sgf;
    let written = File::create_new(path).and_then(|mut file| file.write_all(sgf.as_bytes()));
    written.map_err(|error| Problem(format!("Cannot write {path}: {error}")))?;
    Ok(Reply::note(format!("Saved as {path}.")))
}
