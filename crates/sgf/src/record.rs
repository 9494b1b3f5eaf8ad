//! The record of one game, as plain data.

use std::time::Duration;

use hoshi_go::{
    Board, ByColor, Color, HalfPoints, Move, Placement, PointSet, Preset, Rules, Settings,
    SettingsError, Size,
};

use crate::{Warning, rules};

/// One game: what was agreed, who played, and its main line. `None` means that it does not say.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// `SZ`, or 19x19.
    pub size: Size,
    /// `KM`, in points.
    pub komi: Option<HalfPoints>,
    /// `HA`: 0, or 2 and more. The stones themselves are in [`Record::steps`].
    pub handicap: u8,
    /// `RU`, as it stands. It is written only if there is neither a preset nor rules.
    pub rules_name: Option<String>,
    /// The preset that the file names.
    pub preset: Option<Preset>,
    /// That preset's rules, with any choices that the file changes. With no preset, they are taken
    /// as changes to the default one.
    pub rules: Option<Rules>,
    /// Who played.
    pub players: ByColor<Player>,
    /// `GN`: the game's name.
    pub name: Option<String>,
    /// `EV`: the tournament or match.
    pub event: Option<String>,
    /// `PC`: the place or server.
    pub place: Option<String>,
    /// `DT`, which should read like `2026-01-31`.
    pub date: Option<String>,
    /// `RE`, which should read like `B+3.5`, `W+R`, `B+T`, `W+F`, `0` or `Void`.
    pub result: Option<String>,
    /// `TM`: each player's main time.
    pub main_time: Option<Duration>,
    /// `OT`, such as `5x30 byo-yomi`.
    pub overtime: Option<String>,
    /// The set-up and the moves, in order.
    pub steps: Vec<Step>,
    /// `TB` and `TW` after the last move, with the points under dead stones.
    pub territory: ByColor<PointSet>,
    /// The defects of the file that this was read from, one of each kind.
    pub warnings: Vec<Warning>,
}

/// One side of a game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// `PB` or `PW`.
    pub name: Option<String>,
    /// `BR` or `WR`, such as `3k`.
    pub rank: Option<String>,
}

/// One change to the board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// Stones put on or taken off, with no captures.
    Setup(Box<Setup>),
    /// A move, which may be illegal or off the board.
    Turn(Turn),
}

/// An edit of the board. No point is in two of its sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// `AB` and `AW`: points that get a stone.
    pub stones: ByColor<PointSet>,
    /// `AE`: points that are cleared.
    pub cleared: PointSet,
    /// `PL`: who moves next.
    pub to_move: Option<Color>,
}

impl Setup {
    /// Makes this edit. Nothing is captured by it.
    pub fn apply(&self, board: &mut Board) {
        *board = board.without(&self.cleared);
        for color in Color::BOTH {
            self.stones[color].iter().for_each(|point| board.set(point, Some(color)));
        }
    }
}

/// A move, and its player's clock after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// Who moved.
    pub color: Color,
    /// The move.
    pub played: Move,
    /// `BL` or `WL`.
    pub time_left: Option<Duration>,
    /// `OB` or `OW`: the byo-yomi periods or Canadian stones left.
    pub overtime_left: Option<u32>,
}

impl From<(Color, Move)> for Turn {
    fn from((color, played): (Color, Move)) -> Self {
        Self { color, played, time_left: None, overtime_left: None }
    }
}

impl Record {
    /// The record of a game, from its moves as [`Position::moves`](hoshi_go::Position::moves)
    /// gives them, or as [`Turn`]s with times. Handicap stones, fixed or free, become set-up.
    pub fn new(settings: &Settings, moves: impl IntoIterator<Item = impl Into<Turn>>) -> Self {
        let (preset, rules, handicap) = (settings.preset(), settings.rules(), settings.handicap());
        let mut turns = moves.into_iter().map(Into::<Turn>::into).peekable();
        let mut setup = Setup::default();
        let stones = &mut setup.stones.black;
        *stones = settings.fixed_stones();
        while stones.len() < usize::from(handicap) {
            let Some(&Turn { color: Color::Black, played: Move::Play(point), .. }) = turns.peek()
            else {
                break;
            };
            if !settings.size().contains(point) || stones.contains(point) {
                break;
            }
            stones.insert(point);
            turns.next();
        }
        let placed = stones.len() == usize::from(handicap);
        setup.to_move = Some(if placed { Color::White } else { Color::Black });
        let setup = (handicap > 0).then(|| Step::Setup(Box::new(setup)));
        Self {
            komi: Some(settings.komi()),
            handicap,
            rules_name: Some(rules::public_name(preset, rules, handicap).to_owned()),
            preset: Some(preset),
            rules: Some(rules),
            steps: setup.into_iter().chain(turns.map(Step::Turn)).collect(),
            ..Self::empty(settings.size())
        }
    }

    pub(crate) fn empty(size: Size) -> Self {
        Self {
            size,
            komi: None,
            handicap: 0,
            rules_name: None,
            preset: None,
            rules: None,
            players: ByColor::default(),
            name: None,
            event: None,
            place: None,
            date: None,
            result: None,
            main_time: None,
            overtime: None,
            steps: Vec::new(),
            territory: ByColor::default(),
            warnings: Vec::new(),
        }
    }

    /// The moves of the main line, passes included.
    pub fn moves(&self) -> impl Iterator<Item = (Color, Move)> + '_ {
        self.steps.iter().filter_map(|step| match step {
            Step::Turn(turn) => Some((turn.color, turn.played)),
            Step::Setup(_) => None,
        })
    }

    /// The settings to count this game by. What the record does not say is left to the defaults.
    ///
    /// A handicap that has no fixed layout on this board was placed freely, whatever the rules.
    pub fn settings(&self) -> Result<Settings, SettingsError> {
        let preset = self.preset.unwrap_or_default();
        let mut rules = self.rules.unwrap_or(preset.rules());
        let mut asked =
            Settings::builder().size(self.size).preset(preset).handicap(self.handicap.into());
        if let Some(komi) = self.komi {
            asked = asked.komi(komi.to_f64());
        }
        match asked.rules(rules).build() {
            Err(SettingsError::NoFixedLayout { .. }) => {
                rules.placement = Placement::Free;
                asked.rules(rules).build()
            }
            built => built,
        }
    }
}
