//! Players: one rated game after another, and what follows each.

use std::time::Duration;

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use hoshi_client::Client;
use hoshi_proto::v1::*;
use hoshi_server::Role;
use tokio::sync::mpsc;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::{Caller, Clients, PLAYERS};
use crate::faults::history::Fact;
use crate::faults::plan::LIMIT_SECONDS;
use crate::harness::{PASS, at, game, per_move};

pub const TABLES: usize = 4;
const THINKING: Duration = Duration::from_millis(120);
/// Each side has three rows to itself, so that no stone is captured.
const STONES: u8 = 27;
/// For so long, players who count wait for the proposal, so that the rules service has a part.
const STEPS_OF_PATIENCE: usize = 40;
const MOST_STEPS: usize = 1000;

/// What players do beside a game, so that it never makes them late for a move.
enum Aside {
    Watch { game: String, player: &'static str, present: bool },
    Chat { game: String, player: &'static str },
    Afterword { game: String, player: &'static str },
    Complain { game: String, player: &'static str, text: String },
}

struct Seats<'a> {
    id: String,
    callers: [Caller<'a>; 2],
    /// A stone is offered once, so that no later move can hide its loss.
    stones_used: [u8; 2],
}

impl Clients {
    /// Plays until `closing`, and then finishes the games that have begun.
    pub async fn play(&self, closing: &CancellationToken) {
        let (asides, mut queue) = mpsc::unbounded_channel();
        let over = CancellationToken::new();
        let tables = join_all((0..TABLES).map(|table| {
            let asides = asides.clone();
            async move {
                for round in (0..).take_while(|_| !closing.is_cancelled()) {
                    self.play_game(table, round, |aside| asides.send(aside).unwrap()).await;
                }
            }
        }));
        drop(asides);
        let playing = async {
            tables.await;
            over.cancel();
        };
        let queue = stream::poll_fn(|context| queue.poll_recv(context));
        tokio::join!(playing, queue.for_each_concurrent(None, |aside| self.aside(aside, &over)));
    }

    async fn play_game(&self, table: usize, round: u32, aside: impl Fn(Aside)) {
        let black = self.below(PLAYERS.len());
        let white = (black + 1 + self.below(PLAYERS.len() - 1)) % PLAYERS.len();
        let players = [PLAYERS[black], PLAYERS[white]];
        let Ok(mut game) = self.create(players, format!("{table}-{round}")).await else { return };
        let id = game.id.clone();
        let callers = players.map(|player| self.at_match(player, Role::Player));
        let mut seats = Seats { id: id.clone(), callers, stones_used: [0; 2] };
        for player in players {
            aside(Aside::Watch { game: id.clone(), player, present: self.chance(0.7) });
        }
        aside(Aside::Chat { game: id.clone(), player: players[0] });

        let (length, counted) = (4 + self.below(14) as i32, self.chance(0.15));
        for step in 0..MOST_STEPS {
            sleep(THINKING).await;
            let has_stones = seats.stones_used.iter().all(|&used| used < STONES);
            let next = match game.phase() {
                Phase::Finished => break,
                Phase::Playing if has_stones && (game.move_count < length || counted) => {
                    let moved = seats.play(&game, game.move_count >= length).await;
                    self.moves[table].update(|moves| moves + u32::from(moved.is_some()));
                    moved.filter(|game| game.phase() == Phase::Playing)
                }
                Phase::Playing => seats.resign().await,
                _ => seats.accept(&game, step < STEPS_OF_PATIENCE).await,
            };
            game = match next {
                Some(game) => game,
                None => match seats.read().await {
                    Some(game) => game,
                    None => return,
                },
            };
        }

        for player in players.into_iter().filter(|_| round == 0 || self.chance(0.6)) {
            aside(Aside::Afterword { game: id.clone(), player });
        }
        if round == 0 || self.chance(0.6) {
            let text = format!("Complaint {round} of table {table}");
            aside(Aside::Complain { game: id, player: players[1], text });
        }
    }

    async fn create(&self, players: [&str; 2], request_id: String) -> Result<Game, Reason> {
        let players = players.map(str::to_owned);
        let [black, white] = players.clone();
        let time_control = per_move(LIMIT_SECONDS);
        let request =
            CreateGameRequest { black, white, time_control, rated: true, request_id, ..game(9) };
        let create = async |app: Client| app.matches().create_game(request.clone()).await;
        let fact = |answer: Option<&CreateGameResponse>| {
            Some(Fact::Game { game: answer?.game.as_ref()?.id.clone(), players })
        };
        let created = self.at_match("app", Role::Backend).call("CreateGame", create, fact).await?;
        Ok(created.game.unwrap())
    }

    /// A refusal is in the history, for the checker to judge.
    async fn aside(&self, aside: Aside, over: &CancellationToken) {
        match aside {
            Aside::Watch { game, player, present } => {
                over.run_until_cancelled(self.watch_game(game, player, present)).await;
            }
            Aside::Chat { game, player } => {
                let (text, request_id) = ("Have a good game".to_owned(), "1".to_owned());
                let request = SendChatMessageRequest {
                    game_id: game.clone(),
                    text: text.clone(),
                    request_id,
                };
                let say = async |me: Client| me.matches().send_chat_message(request.clone()).await;
                let (me, fact) = (self.at_match(player, Role::Player), Fact::Chat { game, text });
                let _ = me.call("SendChatMessage", say, |_| Some(fact)).await;
            }
            Aside::Afterword { game, player } => {
                let (game_id, text) = (game.clone(), "Thank you".into());
                let request = SendAfterwordRequest { game_id, text, ..Default::default() };
                let thank = async |me: Client| me.players().send_afterword(request.clone()).await;
                let me = self.at_match(player, Role::Player);
                let fact = Fact::Afterword { game, author: player.into() };
                let _ = me.call("SendAfterword", thank, |_| Some(fact)).await;
            }
            Aside::Complain { game, player, text } => self.complain(game, player, text).await,
        }
    }
}

/// Each step gives the game as it then is, or nothing if that has to be read.
impl Seats<'_> {
    async fn play(&mut self, game: &Game, passes: bool) -> Option<Game> {
        let (seat, number) = (game.move_count as usize % 2, game.move_count + 1);
        let (x, y) = (self.stones_used[seat] % 9, self.stones_used[seat] / 9 + 6 * seat as u8);
        self.stones_used[seat] += 1;
        let request = PlayMoveRequest {
            game_id: self.id.clone(),
            move_number: number,
            next_move: Some(if passes { PASS } else { at(x, y) }.into()),
            ..Default::default()
        };
        let spot = (!passes).then_some((x.into(), y.into()));
        let fact = Fact::Move { game: self.id.clone(), number, spot };
        let play = async |me: Client| me.matches().play_move(request.clone()).await;
        let answer = self.callers[seat].call("PlayMove", play, |_| Some(fact)).await.ok()?;
        Some(Game { move_count: number, phase: answer.phase, ..Game::default() })
    }

    /// Both at once, so that two results race.
    async fn resign(&self) -> Option<Game> {
        let request = ResignRequest { game_id: self.id.clone(), request_id: "1".into() };
        let resign = async |me: Client| me.matches().resign(request.clone()).await;
        let fact = |answer: Option<&ResignResponse>| result(answer?.game.as_ref()?);
        let both = self.callers.iter().map(|caller| caller.call("Resign", &resign, fact));
        join_all(both).await.into_iter().find_map(|answer| answer.ok()?.game)
    }

    async fn accept(&self, game: &Game, waits: bool) -> Option<Game> {
        let scoring =
            game.scoring.as_ref().filter(|scoring| scoring.proposal.is_some() || !waits)?;
        let (game_id, revision) = (self.id.clone(), scoring.revision);
        let request = AcceptScoreRequest { game_id, revision, request_id: revision.to_string() };
        let accept = async |me: Client| me.matches().accept_score(request.clone()).await;
        let fact = |answer: Option<&AcceptScoreResponse>| result(answer?.game.as_ref()?);
        let caller = &self.callers[usize::from(scoring.black_accepted)];
        caller.call("AcceptScore", accept, fact).await.ok()?.game
    }

    async fn read(&self) -> Option<Game> {
        let request = GetGameRequest { game_id: self.id.clone() };
        let get = async |me: Client| me.matches().get_game(request.clone()).await;
        let fact = |answer: Option<&GetGameResponse>| result(answer?.game.as_ref()?);
        self.callers[0].call("GetGame", get, fact).await.ok()?.game
    }
}

fn result(game: &Game) -> Option<Fact> {
    Some(Fact::Result { game: game.id.clone(), text: game.result.as_ref()?.text.clone() })
}
