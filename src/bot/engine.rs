//! An engine that is kept in step with one game.

use anyhow::{Result, bail};
use hoshi_go::{Color, Counting, HalfPoints, Move, PointSet, Repetition, Rules, Size};
use hoshi_proto::v1::PlayedMove;

use super::clock;
use super::gtp::{Gtp, Program};
use crate::client::{Game, move_of, vertex};

/// What an engine does with its turn.
pub enum Choice {
    Move(Move),
    Resign,
}

/// A running engine. After an error, or a call that was cancelled, it is of no more use.
pub struct Engine {
    gtp: Gtp,
    /// The moves on the engine's board. `None` if it has to be set up afresh.
    known: Option<Vec<(Color, Move)>>,
    compensates: bool,
    /// Whether the engine knows the game's time system through an extension of GTP.
    has_exact_clock: bool,
}

impl Engine {
    pub fn start(program: &Program) -> Result<Self> {
        Ok(Self {
            gtp: Gtp::start(program)?,
            known: None,
            compensates: program.compensates,
            has_exact_clock: false,
        })
    }

    /// Asks for a move. `refused` holds the points that the server has refused in this turn.
    pub async fn choose(
        &mut self,
        game: &Game,
        color: Color,
        refused: &PointSet,
    ) -> Result<Choice> {
        let (size, side) = (game.board.size(), color.initial());
        self.catch_up(game).await?;
        if let Some(system) = game.time_system() {
            let reserve = game.time_left(game.clock().deadline).map(clock::reserve);
            let spent = game.clock_time.elapsed() + reserve.unwrap_or_default();
            let own = game.clock_of(color);
            self.gtp
                .ask(&clock::time_left(color, system, self.has_exact_clock, own, spent))
                .await?;
        }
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

    /// Returns the engine's own count, such as `B+3.5`, if it gives one.
    pub async fn score(&mut self, game: &Game) -> Result<Option<String>> {
        self.catch_up(game).await?;
        self.gtp.ask("final_score").await
    }

    /// Returns the points where the engine would put a free handicap, which may be too few.
    pub async fn handicap_points(&mut self, game: &Game) -> Result<PointSet> {
        let handicap = game.settings.handicap();
        self.clear(game, handicap).await?;
        let answer = self.gtp.ask(&format!("place_free_handicap {handicap}")).await?;
        Ok(points(&answer.unwrap_or_default(), game.board.size()))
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
        // The komi makes up the difference between the game's compensation and the engine's own.
        let (rules, compensation) = kgs_rules(game.settings.rules(), handicap);
        let own = if self.gtp.offer(&format!("kgs-rules {rules}")).await? {
            compensation
        } else if self.compensates {
            handicap
        } else {
            0
        };
        let komi =
            game.settings.komi() + game.settings.compensation() - HalfPoints::whole(own.into());
        self.gtp.tell(&format!("komi {}", komi.to_f64())).await?;
        let Some(system) = game.time_system() else { return Ok(()) };
        self.has_exact_clock = match clock::exact_settings(system) {
            Some(command) => self.gtp.offer(&command).await?,
            None => false,
        };
        if !self.has_exact_clock {
            self.gtp.ask(&clock::settings(system)).await?;
        }
        Ok(())
    }
}

fn points(names: &str, size: Size) -> PointSet {
    names.split_whitespace().filter_map(|name| vertex::point(name, size)).collect()
}

/// Returns the nearest of the four rulesets that `kgs-rules` can name, and the points that White
/// gets under it for this handicap.
fn kgs_rules(rules: Rules, handicap: u8) -> (&'static str, u8) {
    match rules {
        Rules { counting: Counting::Territory, .. } => ("japanese", 0),
        Rules { suicide: true, .. } => ("new_zealand", 0),
        Rules { repetition: Repetition::Situational, .. } => ("aga", handicap.saturating_sub(1)),
        _ => ("chinese", handicap),
    }
}
