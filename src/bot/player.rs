//! Plays one of a bot's games, from its stream to its result.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use hoshi_go::{Color, Move, PointSet};
use hoshi_proto::v1::{Pace, Phase, Reason, Scoring};
use tokio::sync::{Semaphore, watch};
use tokio::time::error::Elapsed;
use tokio::time::{sleep, timeout};
use tonic::{Code, Status};

use super::count::{self, Answer, Opinions};
use super::engine::{Choice, Engine};
use super::gtp::Program;
use super::log::log;
use super::{clock, handicap};
use crate::client::{Api, Follower, Game, reason, terms, text, vertex};

/// How often an engine may fail, or its move be refused, in one turn.
const ATTEMPTS: usize = 3;
/// A mark made before the server's proposal would keep it from being shown.
const PROPOSAL_WAIT: Duration = Duration::from_secs(5);
const FAILURE_PAUSE: Duration = Duration::from_secs(1);
const ASK_AGAIN: Duration = Duration::from_secs(5);
const SCORE_WAIT: Duration = Duration::from_secs(30);

/// Correspondence games take turns to run an engine, so that one that waits costs no process.
static CORRESPONDENCE_ENGINE: Semaphore = Semaphore::const_new(1);

/// Calls a method of a player's engine, which is started if need be, and is stopped if it fails
/// or outlasts the limit. A failure is logged.
macro_rules! ask {
    ($player:expr, $game:expr, $limit:expr, $method:ident($($argument:expr),*)) => {{
        let is_live = $game.state.pace() != Pace::Correspondence;
        let _turn = if is_live { None } else { CORRESPONDENCE_ENGINE.acquire().await.ok() };
        let limit = $limit;
        let asked = async {
            let started = $player.engine.take().map_or_else(|| Engine::start(&$player.program), Ok);
            let mut engine = started?;
            let answer = timeout(limit, engine.$method($($argument),*)).await;
            let answer = answer.context("the engine did not answer before the clock ran low")??;
            $player.engine = is_live.then_some(engine);
            anyhow::Ok(answer)
        };
        asked.await.inspect_err(|error| log(&format!("{}: {error:#}", $game.state.id)))
    }};
}

/// Plays until the game is over. It fails only if the club refuses the game's stream.
pub async fn play(api: Api, program: Program, game_id: String) -> Result<()> {
    let explain = |status| anyhow!(text::explain(&status));
    let mut follower = Follower::new(&api, game_id.clone());
    let (game, _) = follower.next().await.map_err(explain)?;
    let color = game.color_of(&api.me).context("the bot does not play in this game")?;
    let state = &game.state;
    let terms = terms::describe(state.settings, state.time_control, state.rated);
    log(&format!("{game_id}: {color} against {}, {terms}", game.player(color.opponent())));

    // The stream is read while the engine thinks, so that a game's end stops the thinking.
    let (sender, latest) = watch::channel(game);
    let follow = async {
        while !sender.borrow().is_over() {
            sender.send_replace(follower.next().await?.0);
        }
        Ok(sender.borrow().clone())
    };
    let mut player = Player {
        api,
        program,
        color,
        engine: None,
        handicap_points: None,
        view: None,
        corrected: None,
    };
    let game = tokio::select! {
        game = follow => game.map_err(explain)?,
        Err(error) = player.respond(latest) => return Err(error),
    };

    let result = game.state.result.clone().unwrap_or_default();
    let mut line = format!("{game_id}: {} at move {}", result.text, game.state.move_count);
    if result.score.is_some()
        && let Ok(Some(score)) = ask!(player, &game, SCORE_WAIT, score(&game))
    {
        line += &format!("; the engine counts {score:.20}");
    }
    log(&line);
    Ok(())
}

struct Player {
    api: Api,
    program: Program,
    color: Color,
    /// Taken out while it is being asked, so that one cut off in mid-answer is never asked again.
    engine: Option<Engine>,
    /// Where the engine wants its free handicap. It is asked once, since its answers may vary.
    handicap_points: Option<PointSet>,
    /// A position's id, and the engine's dead stones there.
    view: Option<(u32, Option<PointSet>)>,
    /// The position whose marks the bot last corrected.
    corrected: Option<u32>,
}

impl Player {
    async fn respond(&mut self, mut latest: watch::Receiver<Game>) -> Result<Infallible> {
        let mut answered = None;
        loop {
            let is_ready = |game: &Game| {
                game.state.scoring.as_ref().is_none_or(|scoring| scoring.proposal.is_some())
            };
            drop(timeout(PROPOSAL_WAIT, latest.wait_for(is_ready)).await);
            let game = latest.borrow_and_update().clone();
            let state = &game.state;
            let revision = state.scoring.as_ref().map(|scoring| scoring.revision);
            // Presence and chat change the game too, and can arrive before the bot's own move does.
            let question = Some((state.position_id, revision, state.undo_request));
            if answered != question {
                match self.answer(&game).await {
                    Ok(()) => answered = question,
                    Err(status) => {
                        // These two mean that the game has moved on, which the stream will show.
                        if !matches!(status.code(), Code::Aborted | Code::FailedPrecondition) {
                            log(&format!("{}: {}", state.id, text::explain(&status)));
                        }
                        sleep(FAILURE_PAUSE).await;
                        continue;
                    }
                }
            }
            // If the club loses a move, the same question comes again, and so is asked again in time.
            match timeout(ASK_AGAIN, latest.changed()).await {
                Ok(changed) => changed?,
                Err(_) => answered = None,
            }
        }
    }

    async fn answer(&mut self, game: &Game) -> Result<(), Status> {
        if game.state.undo_request.is_some_and(|undo| undo.color().to_color() != Some(self.color)) {
            self.api.answer_undo(game, true).await
        } else if let Some(scoring) = &game.state.scoring {
            self.count(game, scoring).await
        } else if game.turn() != Some(self.color) {
            Ok(())
        } else if game.state.phase() == Phase::Placing {
            self.place(game).await
        } else {
            self.take_turn(game).await
        }
    }

    /// GTP places all the handicap stones at once, and the club takes them one by one.
    async fn place(&mut self, game: &Game) -> Result<(), Status> {
        let wished = match self.handicap_points {
            Some(points) => points,
            None => {
                ask!(self, game, self.longest_wait(game), handicap_points(game)).unwrap_or_default()
            }
        };
        self.handicap_points = Some(wished);
        match handicap::next_stone(&game.board, game.settings.handicap(), wished) {
            Some(point) => self.api.play(game, Move::Play(point), false).await,
            None => self.api.resign(game).await,
        }
    }

    async fn take_turn(&mut self, game: &Game) -> Result<(), Status> {
        let (id, mut refused) = (&game.state.id, PointSet::default());
        for _ in 0..ATTEMPTS {
            let point = match self.choose(game, &refused).await {
                Choice::Resign => return self.api.resign(game).await,
                Choice::Move(Move::Pass) => break,
                Choice::Move(Move::Play(point)) => point,
            };
            match self.api.play(game, Move::Play(point), false).await {
                Err(status) if is_illegal(&status) => {
                    let name = vertex::name(Move::Play(point), game.board.size());
                    log(&format!("{id}: {name} was refused: {}", text::explain(&status)));
                    refused.insert(point);
                }
                outcome => return outcome,
            }
        }
        self.pass(game).await
    }

    async fn choose(&mut self, game: &Game, refused: &PointSet) -> Choice {
        let mut is_short_of_time = false;
        for _ in 0..ATTEMPTS {
            match ask!(self, game, self.longest_wait(game), choose(game, self.color, refused)) {
                Ok(choice) => return choice,
                Err(error) => is_short_of_time = error.is::<Elapsed>(),
            }
        }
        // A sound engine may need longer to start than was left, and gets a new turn to do it in.
        if is_short_of_time {
            return Choice::Move(Move::Pass);
        }
        log(&format!("{}: resigning, since the engine keeps failing", game.state.id));
        Choice::Resign
    }

    fn longest_wait(&self, game: &Game) -> Duration {
        let running = game.time_system().zip(game.time_left(game.clock().deadline));
        let own = game.clock_of(self.color);
        running.map_or(Duration::MAX, |(system, left)| clock::longest_wait(system, own, left))
    }

    /// In a final play-out, first captures the dead stones that the engine would leave standing.
    async fn pass(&self, game: &Game) -> Result<(), Status> {
        let standing = match self.api.play(game, Move::Pass, false).await {
            Err(status) if reason(&status) == Some(Reason::DeadStonesStanding) => {
                vertex::standing(&status)
            }
            outcome => return outcome,
        };
        let mut liberties: Vec<_> = game.board.liberties(&standing).iter().collect();
        // Outside liberties first: those where the new stone's chain has the most room.
        liberties.sort_by_cached_key(|&point| {
            let mut board = game.board;
            board.set(point, Some(self.color));
            std::cmp::Reverse(board.liberties(&board.chains_at(&point.into())).len())
        });
        for point in liberties {
            match self.api.play(game, Move::Play(point), false).await {
                Err(status) if is_illegal(&status) => {}
                outcome => return outcome,
            }
        }
        self.api.play(game, Move::Pass, true).await
    }

    async fn count(&mut self, game: &Game, scoring: &Scoring) -> Result<(), Status> {
        if game.has_accepted(self.color) {
            return Ok(());
        }
        let (marks, position) = (game.set(&scoring.dead), Some(game.state.position_id));
        let server = scoring.proposal.as_ref().map(|proposal| game.set(&proposal.dead));
        let Some(engine) = self.dead_stones(game).await.or(server) else {
            return Err(Status::failed_precondition("nobody has judged the board yet"));
        };
        let opinions = Opinions { marks, engine, server };
        match count::answer(&opinions, game.board.stones(self.color), self.corrected == position) {
            Answer::Accept => self.api.accept_score(game, scoring.revision).await,
            Answer::PlayOn => self.api.play_on(game, scoring.revision).await,
            Answer::Correct => {
                let own = game.board.stones(self.color);
                let marked =
                    self.api.mark(game, &(engine - marks - own), &((marks - engine) & own)).await;
                // A view that the club will never take has been stated too.
                let is_final = |status| {
                    matches!(
                        reason(status),
                        Some(Reason::UnconditionallyAlive | Reason::GameLimitReached)
                    )
                };
                if marked.as_ref().err().is_none_or(is_final) {
                    self.corrected = position;
                }
                marked
            }
        }
    }

    async fn dead_stones(&mut self, game: &Game) -> Option<PointSet> {
        if let Some((_, dead)) =
            self.view.filter(|&(position, _)| position == game.state.position_id)
        {
            return dead;
        }
        let left = game.time_left(game.state.scoring.as_ref().and_then(|scoring| scoring.deadline));
        let dead = ask!(self, game, left.unwrap_or(Duration::MAX) / 2, dead_stones(game));
        let dead = dead.ok().flatten();
        self.view = Some((game.state.position_id, dead));
        dead
    }
}

fn is_illegal(status: &Status) -> bool {
    matches!(
        reason(status),
        Some(Reason::Occupied | Reason::Suicide | Reason::Ko | Reason::Superko)
    )
}
