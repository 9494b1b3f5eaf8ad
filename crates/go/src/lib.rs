//! The game of Go, with no I/O.
//!
//! A [`Position`] takes moves and says why it refuses one:
//!
//! ```
//! use hoshi_go::{Board, Color, Illegal, Move, Point, Position, Preset};
//!
//! let board: Board = ".XO.
//!                     XO.O
//!                     .XO.".parse()?;
//! let mut position = Position::new(board, Color::Black, Preset::Club.rules())?;
//!
//! let captured = position.play(Move::Play(Point::new(2, 1)))?;
//! assert_eq!(captured.len(), 1);
//! assert_eq!(position.play(Move::Play(Point::new(1, 1))), Err(Illegal::Ko));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Score::count`] counts a finished [`Board`]:
//!
//! ```
//! use hoshi_go::{Board, Ending, Score, Settings};
//!
//! let board: Board = "..XO.
//!                     ..XO.".parse()?;
//! let settings = Settings::builder().size(board.size()).build()?;
//!
//! let score = Score::count(&Ending::new(board), &settings)?;
//! assert_eq!(score.to_string(), "W+5.5");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs)]

mod benson;
mod board;
mod cell;
mod chains;
mod color;
mod half_points;
mod handicap;
mod history;
mod point;
mod point_set;
mod position;
mod rules;
mod score;
mod settings;
mod size;
mod territory;

pub use benson::UnconditionalLife;
pub use board::{Board, BoardError};
pub use color::{ByColor, Color};
pub use half_points::HalfPoints;
pub use point::{Move, Point};
pub use point_set::PointSet;
pub use position::{Illegal, Position, SetupError};
pub use rules::{Compensation, Counting, Placement, Preset, Repetition, Rules};
pub use score::{Ending, Score, ScoreError, Tally};
pub use settings::{Settings, SettingsBuilder, SettingsError};
pub use size::{Size, SizeError};
pub use territory::Undecided;
