//! An engine that is kept in step with one game.

use anyhow::{Result, bail};
use hoshi_go::{Color, HalfPoints, Move, PointSet, Size};
use hoshi_proto::v1::time_control::System;
use hoshi_proto::v1::{Phase, PlayedMove};

use super::gtp::{Gtp, Program};
use crate::seat::{Game, duration, move_of, vertex};

pub enum Choice {
    Move(Move),
    Resign,
}

pub struct Engine {
    gtp: Gtp,
    /// The moves on the engine's board. `None` if it has to be set up afresh.
    known: Option<Vec<(Color, Move)>>,
    compensates: bool,
}

impl Engine {
    pub fn start(program: &Program) -> Result<Self> {
        Ok(Self { gtp: Gtp::start(program)?, known: None, compensates: program.compensates })
    }

    /// `refused` holds the points that the server has refused in this turn.
    pub async fn choose(
        &mut self,
        game: &Game,
        color: Color,
        refused: &PointSet,
    ) -> Result<Choice> {
        let (size, side) = (game.board.size(), color.initial());
        if game.state.phase() == Phase::Placing {
            return self.place(game, refused).await;
        }
        self.catch_up(game).await?;
        self.gtp.ask(&time_left(game, color)).await?;
        // Both commands are extensions. An engine without them declines, and is asked plainly.
        let mut answer = None;
        if !refused.is_empty() {
            let allowed = vertex::names(&(game.board.empty() - *refused), size);
            answer = self.gtp.ask(&format!("restricted_genmove {side} {allowed}")).await?;
        } else if game.state.final_play_out {
            answer = self.gtp.ask(&format!("kgs-genmove_cleanup {side}")).await?;
        }
        let answer = match answer {
            Some(answer) => answer,
            None => self.gtp.tell(&format!("genmove {side}")).await?,
        };
        let played = match (answer.to_lowercase().as_str(), vertex::point(&answer, size)) {
            (_, Some(point)) => Move::Play(point),
            ("pass", _) => Move::Pass,
            ("resign", _) => return Ok(Choice::Resign),
            _ => bail!("the engine's move `{answer:.20}` is not on the board"),
        };
        self.known.get_or_insert_default().push((color, played));
        Ok(Choice::Move(played))
    }

    /// `None` if the engine has no opinion.
    pub async fn dead_stones(&mut self, game: &Game) -> Result<Option<PointSet>> {
        self.catch_up(game).await?;
        let answer = self.gtp.ask("final_status_list dead").await?;
        Ok(answer.map(|answer| {
            game.board.chains_at(&(points(&answer, game.board.size()) & game.board.occupied()))
        }))
    }

    pub async fn score(&mut self, game: &Game) -> Result<Option<String>> {
        self.catch_up(game).await?;
        self.gtp.ask("final_score").await
    }

    /// GTP places all the handicap stones at once, and the club takes them one by one.
    async fn place(&mut self, game: &Game, refused: &PointSet) -> Result<Choice> {
        let size = game.board.size();
        self.clear(game, game.settings.handicap()).await?;
        let answer =
            self.gtp.ask(&format!("place_free_handicap {}", game.settings.handicap())).await?;
        let free = game.board.empty() - *refused;
        let wishes = [points(&answer.unwrap_or_default(), size), size.star_points(), free];
        let point = wishes.into_iter().find_map(|wished| (wished & free).iter().next());
        Ok(point.map_or(Choice::Resign, |point| Choice::Move(Move::Play(point))))
    }

    /// Sends the moves that the engine lacks, or the whole game after an undo or a refused move.
    async fn catch_up(&mut self, game: &Game) -> Result<()> {
        let read = |played: &PlayedMove| Some((played.color().to_color()?, move_of(played.point)));
        let moves: Vec<_> = game.state.moves.iter().filter_map(read).collect();
        let sent = match self.known.take() {
            Some(known) if moves.starts_with(&known) => known.len(),
            _ => self.set_up(game, &moves).await?,
        };
        for &(color, played) in moves.iter().skip(sent) {
            let vertex = vertex::name(played, game.board.size());
            if self.gtp.ask(&format!("play {} {vertex}", color.initial())).await?.is_none() {
                self.copy_board(game).await?;
                break;
            }
        }
        self.known = Some(moves);
        Ok(())
    }

    /// For a move that the game's rules allow and the engine's do not, such as a suicide. No chain
    /// on a board lacks a liberty, so its stones can be played in any order.
    async fn copy_board(&mut self, game: &Game) -> Result<()> {
        self.clear(game, 0).await?;
        for color in Color::BOTH {
            for point in game.board.stones(color).iter() {
                let vertex = vertex::name(Move::Play(point), game.board.size());
                self.gtp.tell(&format!("play {} {vertex}", color.initial())).await?;
            }
        }
        Ok(())
    }

    /// Returns the number of moves that were handicap stones.
    async fn set_up(&mut self, game: &Game, moves: &[(Color, Move)]) -> Result<usize> {
        self.clear(game, game.settings.handicap()).await?;
        let (size, mut stones) = (game.board.size(), game.settings.fixed_stones());
        let placed = usize::from(game.settings.handicap()).saturating_sub(stones.len());
        for &(_, played) in moves.iter().take(placed) {
            if let Move::Play(point) = played {
                stones.insert(point);
            }
        }
        let names = vertex::names(&stones, size);
        if !stones.is_empty()
            && self.gtp.ask(&format!("set_free_handicap {names}")).await?.is_none()
        {
            for name in names.split(' ') {
                self.gtp.tell(&format!("play B {name}")).await?;
            }
        }
        Ok(placed)
    }

    /// `handicap` is the one that the engine is about to be told of.
    async fn clear(&mut self, game: &Game, handicap: u8) -> Result<()> {
        self.known = None;
        let size = game.board.size();
        if size.width() != size.height() {
            bail!("GTP has only square boards");
        }
        self.gtp.tell(&format!("boardsize {}", size.width())).await?;
        self.gtp.tell("clear_board").await?;
        // GTP has no word for compensation.
        let own = if self.compensates { handicap } else { 0 };
        let komi =
            game.settings.komi() + game.settings.compensation() - HalfPoints::whole(own.into());
        self.gtp.tell(&format!("komi {}", komi.to_f64())).await?;
        if let Some(system) = game.state.time_control.and_then(|control| control.system) {
            self.gtp.ask(&time_settings(system)).await?;
        }
        Ok(())
    }
}

fn points(names: &str, size: Size) -> PointSet {
    names.split_whitespace().filter_map(|name| vertex::point(name, size)).collect()
}

/// GTP knows only Canadian time, so each system goes as the nearest that is no more generous.
fn time_settings(system: System) -> String {
    let (main, period, stones) = match system {
        System::PerMove(clock) => (None, clock.limit, 1),
        System::Absolute(clock) => (clock.main_time, None, 0),
        System::Fischer(clock) => (clock.main_time, None, 0),
        System::ByoYomi(clock) => (clock.main_time, clock.period, 1),
        System::Canadian(clock) => (clock.main_time, clock.period, clock.stones),
    };
    format!("time_settings {} {} {stones}", duration(main).as_secs(), duration(period).as_secs())
}

fn time_left(game: &Game, color: Color) -> String {
    let clock = game.clock_of(color);
    let (time, stones) = match game.state.time_control.and_then(|control| control.system) {
        Some(System::PerMove(_)) => (clock.main_time, 1),
        _ if duration(clock.main_time).is_zero() => (clock.period_time, clock.stones.max(1)),
        _ => (clock.main_time, 0),
    };
    let time = duration(time).saturating_sub(game.clock_time.elapsed());
    format!("time_left {} {} {stones}", color.initial(), time.as_secs())
}
