//! What the player types.

use std::fs::File;
use std::io::Write;

use hoshi_go::{Move, PointSet};
use hoshi_proto::v1::{self, Reason};
use tokio_util::sync::CancellationToken;

use super::complaints;
use super::lobby::{self, Seeking};
use super::session::{Outcome, Problem, Reply, Session};
use super::sight::Subject;
use crate::seat::{Game, Seat, call, reason, request_id, terms, text, vertex};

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
    pub fn obey(&mut self, line: &str) {
        let (verb, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let (verb, rest, seat) = (verb.to_lowercase(), rest.trim().to_owned(), self.seat.clone());
        let Subject { game, began, game_then } = self.sight.end_line(self.game.as_ref());
        let [was_asked, is_asked] = [&game_then, &game]
            .map(|game| game.as_ref().and_then(|game| question(game, &seat.me, &verb)));
        match verb.as_str() {
            "help" | "?" if rest.is_empty() => HELP.iter().for_each(|&line| self.note(line)),
            "help" => {
                self.note(format!("For example, `challenge shiro 9 h2 black 1m`. {}", terms::HELP))
            }
            "lobby" | "games" => self.start(lobby::overview(seat)),
            "game" | "watch" => {
                let shown = self.game.as_ref().map(|game| game.state.id.clone());
                self.start(lobby::open(seat, rest, shown));
            }
            "last" => self.start(lobby::open_last(seat, rest)),
            "challenge" => self.start(lobby::challenge(seat, rest)),
            "accept" | "decline" if was_asked != is_asked && rest.is_empty() => {
                self.note("The game moved on as you typed, so nothing was answered.");
            }
            "accept" | "decline" if is_asked.is_none() || !rest.is_empty() => {
                self.start(lobby::answer(seat, rest, verb == "accept"));
            }
            "accept" if self.sight.may_have_missed_marks(began) => {
                self.note("The marks changed just now. Look at them, then `accept` again.");
            }
            "complaints" => self.start(complaints::list(seat)),
            "reply" => self.start(complaints::reply(seat, rest)),
            "sanctions" => self.start(complaints::sanctions(seat)),
            "appeal" => self.start(complaints::appeal(seat, rest)),
            "seek" => {
                let stop = CancellationToken::new();
                self.seek = Some(Seeking(stop.clone()));
                self.start(lobby::seek(seat, rest, stop));
            }
            "cancel" => {
                self.seek = None;
                self.start(lobby::cancel(seat));
            }
            _ => match game {
                Some(game) => {
                    if game.state.scoring.is_some()
                        && let Ok(named) = stones(line, &game)
                    {
                        self.sight.expect_marks(&game, &named);
                    }
                    self.start(at_the_board(seat, game, verb, rest));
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

async fn at_the_board(seat: Seat, game: Game, verb: String, rest: String) -> Outcome {
    let game_id = game.state.id.clone();
    let revision = game.state.scoring.as_ref().map(|scoring| scoring.revision);
    match (verb.as_str(), rest.to_lowercase().as_str(), revision) {
        ("accept", _, Some(revision)) => seat.accept_score(&game, revision).await?,
        ("play", "on", Some(revision)) | ("playon", "", Some(revision)) => {
            seat.play_on(&game, revision).await?;
        }
        ("play", "on", None) => return Err("That is for the count, after two passes.".into()),
        ("pass", _, Some(_)) => return Err("This is the count: `accept`, or `play on`.".into()),
        ("accept" | "decline", _, _) => seat.answer_undo(&game, verb == "accept").await?,
        ("pass", "" | "anyway", _) => pass(&seat, &game, !rest.is_empty()).await?,
        ("resign", "", _) => seat.resign(&game).await?,
        ("undo", "", _) => undo(&seat, &game).await?,
        ("say", ..) => {
            let request =
                v1::SendChatMessageRequest { game_id, text: rest, request_id: request_id() };
            call!(seat, matches.send_chat_message, request)?;
        }
        ("afterword" | "rematch", ..) if !game.is_over() => {
            return Err("That is for after the game.".into());
        }
        ("afterword", ..) => return afterword(&seat, game_id, rest).await,
        ("rematch", "", _) => return lobby::rematch(seat, game_id).await,
        ("complain", ..) => return complaints::file(&seat, &game, &rest).await,
        ("save", ..) => return save(&seat, game_id, &rest).await,
        (word, _, Some(_)) if vertex::looks_like_one(word) => {
            toggle(&seat, &game, &format!("{word} {rest}")).await?
        }
        (word, "", None) if vertex::looks_like_one(word) => {
            let played = seat.play(&game, Move::Play(point(word, &game)?), false).await;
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

async fn pass(seat: &Seat, game: &Game, confirm: bool) -> Result<(), Problem> {
    seat.play(game, Move::Pass, confirm).await.map_err(|status| match reason(&status) {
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

async fn toggle(seat: &Seat, game: &Game, words: &str) -> Result<(), Problem> {
    let (named, dead) = (stones(words, game)?, game.marked_dead());
    seat.mark(game, &(named - dead), &(named & dead)).await?;
    Ok(())
}

/// Asks to take back the player's own last move, and any answer to it.
async fn undo(seat: &Seat, game: &Game) -> Result<(), Problem> {
    let color = game.color_of(&seat.me);
    let own = game.state.moves.iter().rposition(|played| played.color().to_color() == color);
    let request = v1::RequestUndoRequest {
        game_id: game.state.id.clone(),
        move_count: Some(own.ok_or("You have no move to take back.")? as i32),
        request_id: request_id(),
    };
    call!(seat, matches.request_undo, request)?;
    Ok(())
}

async fn afterword(seat: &Seat, game_id: String, words: String) -> Outcome {
    let phrases = call!(seat, players.list_phrases, v1::ListPhrasesRequest {})?.phrases;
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
    let sent = call!(seat, players.send_afterword, request)?.afterword.unwrap_or_default();
    let gain = if sent.earned_authority { " You gain one Authority." } else { "" };
    Ok(Reply::note(format!("Your afterword is sent.{gain}")))
}

async fn save(seat: &Seat, game_id: String, path: &str) -> Outcome {
    if path.is_empty() {
        return Err("Name a file, as in `save game.sgf`.".into());
    }
    let sgf = call!(seat, matches.export_game, v1::ExportGameRequest { game_id })?.sgf;
    let written = File::create_new(path).and_then(|mut file| file.write_all(sgf.as_bytes()));
    written.map_err(|error| Problem(format!("Cannot write {path}: {error}")))?;
    Ok(Reply::note(format!("Saved as {path}.")))
}
