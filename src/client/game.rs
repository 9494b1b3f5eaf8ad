//! A client's copy of a game, kept current from its stream.

use std::time::{Duration, Instant};

use hoshi_client::GameWatch;
use hoshi_go::{Board, Color, Move, PointSet, Settings};
use hoshi_proto::time::timestamp_ms;
use hoshi_proto::v1::game_event::Kind;
use hoshi_proto::v1::watch_game_response::Update;
use hoshi_proto::v1::{self, Phase};
use hoshi_proto::{Refusal, point_set};
use tonic::Status;

use super::api::{Api, is_final};

const REOPEN_PAUSE: Duration = Duration::from_millis(300);

/// A game as its stream last described it.
#[derive(Clone)]
pub struct Game {
    /// Without its `board`.
    pub state: v1::Game,
    pub settings: Settings,
    pub board: Board,
    /// When `state.clock` arrived.
    pub clock_time: Instant,
}

impl Game {
    pub fn new(mut state: v1::Game) -> Result<Self, Refusal> {
        let settings = state.settings.unwrap_or_default().resolve()?;
        let board = state.board.take().unwrap_or_default().to_board("board")?;
        Ok(Self { state, settings, board, clock_time: Instant::now() })
    }

    pub fn player(&self, color: Color) -> &str {
        match color {
            Color::Black => &self.state.black,
            Color::White => &self.state.white,
        }
    }

    /// The name and rank of the player of a colour.
    pub fn card(&self, color: Color) -> &Option<v1::PlayerCard> {
        match color {
            Color::Black => &self.state.black_player,
            Color::White => &self.state.white_player,
        }
    }

    /// Whether this player's opponent waits for their answer about an undo.
    pub fn is_asked_for_undo(&self, color: Color) -> bool {
        self.state.undo_request.and_then(|undo| undo.color().to_color()) == Some(color.opponent())
    }

    /// Whether this player's opponent waits for their answer about a pause.
    pub fn is_asked_for_pause(&self, color: Color) -> bool {
        self.turn().is_some() && self.clock().pause_requester().to_color() == Some(color.opponent())
    }

    pub fn color_of(&self, player: &str) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.player(color) == player)
    }

    pub fn opponent_of(&self, player: &str) -> Option<&str> {
        self.color_of(player).map(|color| self.player(color.opponent()))
    }

    pub fn is_over(&self) -> bool {
        self.state.phase() == Phase::Finished
    }

    pub fn clock(&self) -> v1::Clock {
        self.state.clock.unwrap_or_default()
    }

    pub fn time_system(&self) -> Option<v1::time_control::System> {
        self.state.time_control?.system
    }

    pub fn clock_of(&self, color: Color) -> v1::PlayerClock {
        let clock = self.clock();
        if color == Color::Black { clock.black } else { clock.white }.unwrap_or_default()
    }

    /// Returns how long after [`Self::clock_time`] a moment of the server's is. This machine's time
    /// of day plays no part.
    pub fn until(&self, time: Option<prost_types::Timestamp>) -> Option<Duration> {
        let left = timestamp_ms(time?).saturating_sub(timestamp_ms(self.clock().server_time?));
        Some(Duration::from_millis(left.try_into().unwrap_or(0)))
    }

    /// Returns how long from now a deadline of the server's is.
    pub fn time_left(&self, deadline: Option<prost_types::Timestamp>) -> Option<Duration> {
        Some(self.until(deadline)?.saturating_sub(self.clock_time.elapsed()))
    }

    /// Whose turn it is, in play.
    pub fn turn(&self) -> Option<Color> {
        self.clock().turn().to_color()
    }

    pub fn has_accepted(&self, color: Color) -> bool {
        self.state.scoring.as_ref().is_some_and(|scoring| match color {
            Color::Black => scoring.black_accepted,
            Color::White => scoring.white_accepted,
        })
    }

    pub fn set(&self, points: &[v1::Point]) -> PointSet {
        point_set(points, self.board.size(), "points").unwrap_or_default()
    }

    /// Empty outside the count.
    pub fn marked_dead(&self) -> PointSet {
        self.state.scoring.as_ref().map(|scoring| self.set(&scoring.dead)).unwrap_or_default()
    }

    fn apply(&mut self, event: v1::GameEvent) -> Result<(), Refusal> {
        let state = &mut self.state;
        (state.phase, state.to_move, state.position_id, state.clock) =
            (event.phase, event.to_move, event.position_id, event.clock);
        match event.kind {
            Some(Kind::Moved(moved)) => self.moved(&moved),
            Some(Kind::Scoring(scoring)) => state.scoring = Some(scoring),
            Some(Kind::Resumed(resumed)) => state.final_play_out = resumed.final_play_out,
            Some(Kind::Finished(result)) => state.result = Some(result),
            Some(Kind::UndoRequested(request)) => state.undo_request = Some(request),
            Some(Kind::UndoDeclined(_)) => state.undo_request = None,
            Some(Kind::Undone(undone)) => {
                self.board = undone.board.unwrap_or_default().to_board("board")?;
                state.moves.truncate(undone.move_count.try_into().unwrap_or(0));
                (state.move_count, state.captures) = (undone.move_count, undone.captures);
                state.undo_request = None;
            }
            _ => {}
        }
        if self.state.phase() != Phase::Scoring {
            self.state.scoring = None;
        }
        if self.turn().is_none() {
            self.state.undo_request = None;
        }
        Ok(())
    }

    fn moved(&mut self, moved: &v1::game_event::Moved) {
        if let Move::Play(point) = move_of(moved.point) {
            self.board.set(point, moved.color().to_color());
        }
        let (captured, state) = (self.set(&moved.captured), &mut self.state);
        state.captures = moved.captures;
        self.board = self.board.without(&captured);
        state.moves.push(v1::PlayedMove { color: moved.color, point: moved.point });
        (state.move_count, state.undo_request) = (moved.move_number, None);
    }
}

/// Follows a game through any outage. For one of its players, this is their presence.
pub struct Follower {
    watch: GameWatch,
    game: Option<Game>,
}

impl Follower {
    pub fn new(api: &Api, game_id: String) -> Self {
        let request = v1::WatchGameRequest { game_id, ..Default::default() };
        Self { watch: GameWatch::new(api.client.clone(), request), game: None }
    }

    /// The game after the next message, and the event if it was one.
    pub async fn next(&mut self) -> Result<(Game, Option<Kind>), Status> {
        loop {
            let update = match self.watch.next().await {
                Ok(message) => message.update,
                Err(status) if is_final(&status) => return Err(status),
                Err(_) => {
                    tokio::time::sleep(REOPEN_PAUSE).await;
                    continue;
                }
            };
            let mut kind = None;
            match (update, &mut self.game) {
                (Some(Update::Snapshot(state)), game) => *game = Some(Game::new(state)?),
                (Some(Update::Event(event)), Some(game)) => {
                    kind.clone_from(&event.kind);
                    game.apply(event)?;
                }
                (Some(Update::Heartbeat(beat)), Some(game)) => {
                    (game.state.clock, game.state.scoring) = (beat.clock, beat.scoring);
                }
                _ => continue,
            }
            if let Some(game) = &mut self.game {
                game.clock_time = Instant::now();
                return Ok((game.clone(), kind));
            }
        }
    }
}

pub fn move_of(point: Option<v1::Point>) -> Move {
    point.and_then(|point| point.to_point("point").ok()).map_or(Move::Pass, Move::Play)
}

/// Zero if unset or negative.
pub fn duration(duration: Option<prost_types::Duration>) -> Duration {
    duration.and_then(|duration| duration.try_into().ok()).unwrap_or_default()
}
