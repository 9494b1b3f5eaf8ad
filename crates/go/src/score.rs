use std::cmp::Ordering;
use std::fmt;

use crate::territory::{Survey, surrounded};
use crate::{Board, ByColor, Color, Counting, HalfPoints, Point, PointSet, Settings};

/// A board to count, and what the count needs to know of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// The final board, dead stones included.
    pub board: Board,
    /// Stones to lift. Naming one stone names its whole chain.
    pub dead: PointSet,
    /// The stones that each colour captured in play.
    pub captures: ByColor<u32>,
    /// Moves played inside territory only to prove who owns it. Territory counting gives each
    /// its point back.
    pub proving_moves: ByColor<u32>,
}

impl Ending {
    /// A board with no dead stones and no captures.
    pub fn new(board: Board) -> Self {
        Self {
            board,
            dead: PointSet::EMPTY,
            captures: ByColor::default(),
            proving_moves: ByColor::default(),
        }
    }
}

/// Why a board cannot be counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScoreError {
    /// A point marked dead holds no stone.
    #[error("there is no stone at {0} to be dead")]
    NoStone(Point),
    /// Stones are marked dead under [`Counting::AreaAsItStands`].
    #[error("these rules count the board as it stands, so no stone is dead")]
    NothingIsDead,
}

/// One player's points, line by line. A line that the rules do not count is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Living stones (area counting).
    pub stones: HalfPoints,
    /// Surrounded points, those under dead stones included.
    pub territory: HalfPoints,
    /// Half of the points that neither player owns (area counting).
    pub shared: HalfPoints,
    /// Stones captured in play (territory counting).
    pub captures: HalfPoints,
    /// The opponent's dead stones (territory counting).
    pub dead_stones: HalfPoints,
    /// See [`Ending::proving_moves`] (territory counting).
    pub proving_moves: HalfPoints,
    /// The komi (White).
    pub komi: HalfPoints,
    /// Points for Black's handicap stones (White).
    pub compensation: HalfPoints,
}

impl Tally {
    /// The sum of the lines.
    pub fn total(&self) -> HalfPoints {
        let on_board = self.stones + self.territory + self.shared;
        let prisoners = self.captures + self.dead_stones + self.proving_moves;
        on_board + prisoners + self.komi + self.compensation
    }
}

/// A counted board. It prints as SGF writes a result: `B+3.5`, `W+12` or `0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// Each player's points.
    pub tally: ByColor<Tally>,
    /// The points that count as each player's territory. Territory counting leaves out false eyes
    /// that must be filled, and eyes in seki unless [`Rules::seki_eyes`](crate::Rules::seki_eyes).
    pub territory: ByColor<PointSet>,
    /// The stones that stay on the board.
    pub living: ByColor<PointSet>,
    /// The stones that were lifted, as whole chains.
    pub dead: PointSet,
    /// The living stones whose group has no two eyes. On a finished board whose dead stones are
    /// all marked, those are the stones in seki.
    pub seki: PointSet,
}

impl Score {
    /// Counts a board by the rules, komi and handicap of `settings`.
    pub fn count(ending: &Ending, settings: &Settings) -> Result<Self, ScoreError> {
        let counting = settings.rules().counting;
        if let Some(point) = (ending.dead - ending.board.occupied()).iter().next() {
            return Err(ScoreError::NoStone(point));
        }
        if counting == Counting::AreaAsItStands && !ending.dead.is_empty() {
            return Err(ScoreError::NothingIsDead);
        }
        let dead = ending.board.chains_at(&ending.dead);
        let cleared = ending.board.without(&dead);
        let living = ByColor::from_fn(|color| cleared.stones(color));
        let survey = Survey::of(&ending.board, &dead);
        let worthless = match counting {
            Counting::Area | Counting::AreaAsItStands => PointSet::EMPTY,
            Counting::Territory if settings.rules().seki_eyes => survey.to_fill,
            Counting::Territory => survey.to_fill | survey.seki,
        };
        let territory = ByColor::from_fn(|color| surrounded(&cleared, color) - worthless);
        let shared = cleared.empty() - territory.black - territory.white;

        let count = |points: PointSet| HalfPoints::whole(points.len());
        let mut tally = ByColor::from_fn(|color| match counting {
            Counting::Area | Counting::AreaAsItStands => Tally {
                stones: count(living[color]),
                territory: count(territory[color]),
                shared: HalfPoints(shared.len() as i32),
                ..Tally::default()
            },
            Counting::Territory => Tally {
                territory: count(territory[color]),
                captures: HalfPoints::whole(ending.captures[color] as usize),
                dead_stones: count(dead & ending.board.stones(color.opponent())),
                proving_moves: HalfPoints::whole(ending.proving_moves[color] as usize),
                ..Tally::default()
            },
        });
        tally.white.komi = settings.komi();
        tally.white.compensation = settings.compensation();
        Ok(Self { tally, territory, living, dead, seki: survey.seki & cleared.occupied() })
    }

    /// Black's total less White's.
    pub fn black_lead(&self) -> HalfPoints {
        self.tally.black.total() - self.tally.white.total()
    }

    /// `None` for a draw.
    pub fn winner(&self) -> Option<Color> {
        match self.black_lead().cmp(&HalfPoints::ZERO) {
            Ordering::Greater => Some(Color::Black),
            Ordering::Less => Some(Color::White),
            Ordering::Equal => None,
        }
    }

    /// The winner's lead.
    pub fn margin(&self) -> HalfPoints {
        self.black_lead().max(-self.black_lead())
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner() {
            Some(winner) => write!(f, "{}+{}", winner.initial(), self.margin()),
            None => f.write_str("0"),
        }
    }
}
