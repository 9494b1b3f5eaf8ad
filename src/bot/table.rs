//! One game of a bot's.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use hoshi_go::{Color, Move, PointSet};
use hoshi_proto::v1::{Reason, Scoring};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tonic::{Code, Status};

use super::count::{self, Answer, Opinions};
use super::engine::{Choice, Engine};
use super::gtp::Program;
use super::log;
use crate::seat::{Follower, Game, Seat, reason, terms, text, vertex};

/// How often an engine may fail, or its move be refused, in one turn.
const ATTEMPTS: usize = 3;
/// A mark made before the server's proposal would keep it from being shown.
const PROPOSAL_WAIT: Duration = Duration::from_secs(5);
const FAILURE_PAUSE: Duration = Duration::from_secs(1);
const ASK_AGAIN: Duration = Duration::from_secs(5);
const SCORE_WAIT: Duration = Duration::from_secs(30);

pub async fn play(seat: Seat, program: Program, game_id: String) -> Result<()> {
    let explain = |status| anyhow!(text::explain(&status));
    let mut follower = Follower::new(&seat, game_id.clone());
    let (game, _) = follower.next().await.map_err(explain)?;
    let color = game.color_of(&seat.me).context("the bot does not play in this game")?;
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
    let mut table = Table { seat, program, color, engine: None, view: None, corrected: None };
    let game = tokio::select! {
        game = follow => game.map_err(explain)?,
        Err(error) = table.attend(latest) => return Err(error),
    };

    let result = game.state.result.clone().unwrap_or_default();
    let mut line = format!("{game_id}: {} at move {}", result.text, game.state.move_count);
    if result.score.is_some() {
        let score = timeout(SCORE_WAIT, async { table.take_engine()?.score(&game).await }).await;
        if let Ok(Ok(Some(score))) = score {
            line += &format!("; the engine counts {score:.20}");
        }
    }
    log(&line);
    Ok(())
}

struct Table {
    seat: Seat,
    program: Program,
    color: Color,
    /// Taken out while it is being asked, so that one cut off in mid-answer is never asked again.
    engine: Option<Engine>,
    /// A position's id, and the engine's dead stones there.
    view: Option<(u32, Option<PointSet>)>,
    /// The position whose marks the bot last corrected.
    corrected: Option<u32>,
}

impl Table {
    async fn attend(&mut self, mut latest: watch::Receiver<Game>) -> Result<Infallible> {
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
            self.seat.answer_undo(game, true).await
        } else if let Some(scoring) = &game.state.scoring {
            self.count(game, scoring).await
        } else if game.turn() == Some(self.color) {
            self.take_turn(game).await
        } else {
            Ok(())
        }
    }

    async fn take_turn(&mut self, game: &Game) -> Result<(), Status> {
        let (id, mut refused) = (&game.state.id, PointSet::default());
        for _ in 0..ATTEMPTS {
            let point = match self.choose(game, &refused).await {
                Choice::Resign => return self.seat.resign(game).await,
                Choice::Move(Move::Pass) => break,
                Choice::Move(Move::Play(point)) => point,
            };
            match self.seat.play(game, Move::Play(point), false).await {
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
        for _ in 0..ATTEMPTS {
            let chosen = async {
                let mut engine = self.take_engine()?;
                let choice = engine.choose(game, self.color, refused).await?;
                self.engine = Some(engine);
                anyhow::Ok(choice)
            };
            match chosen.await {
                Ok(choice) => return choice,
                Err(error) => log(&format!("{}: {error:#}", game.state.id)),
            }
        }
        log(&format!("{}: resigning, since the engine keeps failing", game.state.id));
        Choice::Resign
    }

    /// In a final play-out, first captures the dead stones that the engine would leave standing.
    async fn pass(&self, game: &Game) -> Result<(), Status> {
        let standing = match self.seat.play(game, Move::Pass, false).await {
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
            match self.seat.play(game, Move::Play(point), false).await {
                Err(status) if is_illegal(&status) => {}
                outcome => return outcome,
            }
        }
        self.seat.play(game, Move::Pass, true).await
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
            Answer::Accept => self.seat.accept_score(game, scoring.revision).await,
            Answer::PlayOn => self.seat.play_on(game, scoring.revision).await,
            Answer::Correct => {
                let own = game.board.stones(self.color);
                let marked =
                    self.seat.mark(game, &(engine - marks - own), &((marks - engine) & own)).await;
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
        let asked = async {
            let mut engine = self.take_engine()?;
            let dead = engine.dead_stones(game).await?;
            self.engine = Some(engine);
            anyhow::Ok(dead)
        };
        let dead = asked.await.inspect_err(|error| log(&format!("{}: {error:#}", game.state.id)));
        let dead = dead.ok().flatten();
        self.view = Some((game.state.position_id, dead));
        dead
    }

    fn take_engine(&mut self) -> Result<Engine> {
        self.engine.take().map_or_else(|| Engine::start(&self.program), Ok)
    }
}

fn is_illegal(status: &Status) -> bool {
    matches!(
        reason(status),
        Some(Reason::Occupied | Reason::Suicide | Reason::Ko | Reason::Superko)
    )
}
