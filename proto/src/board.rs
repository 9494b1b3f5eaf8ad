//! Conversions for `board.proto`.

use std::fmt::Display;

use hoshi_go::{Board, ByColor, Color, Illegal, Move, Point, PointSet, Size};

use crate::v1::{self, Reason};
use crate::{Refusal, field};

impl From<Color> for v1::Color {
    fn from(color: Color) -> Self {
        match color {
            Color::Black => Self::Black,
            Color::White => Self::White,
        }
    }
}

impl v1::Color {
    /// The value of a colour field.
    pub fn number(color: impl Into<Option<Color>>) -> i32 {
        color.into().map_or(Self::Unspecified, Self::from).into()
    }

    pub fn to_color(self) -> Option<Color> {
        match self {
            Self::Unspecified => None,
            Self::Black => Some(Color::Black),
            Self::White => Some(Color::White),
        }
    }
}

impl From<Point> for v1::Point {
    fn from(point: Point) -> Self {
        Self { x: Some(point.x.into()), y: Some(point.y.into()) }
    }
}

impl v1::Point {
    /// A coordinate too large or small to hold comes out as one that is off every board.
    pub fn to_point(self, field: impl Display) -> Result<Point, Refusal> {
        let coordinate = |value: Option<i32>, name| match value {
            Some(value) => Ok(u8::try_from(value).unwrap_or(u8::MAX)),
            None => Err(field::missing(&format!("{field}.{name}"))),
        };
        Ok(Point::new(coordinate(self.x, "x")?, coordinate(self.y, "y")?))
    }
}

/// Unset for a pass.
pub fn point_of(played: Move) -> Option<v1::Point> {
    match played {
        Move::Play(point) => Some(point.into()),
        Move::Pass => None,
    }
}

/// The points of a set, row by row.
pub fn points(set: &PointSet) -> Vec<v1::Point> {
    set.iter().map(v1::Point::from).collect()
}

/// A set of points, all of which must be on the board.
pub fn point_set(points: &[v1::Point], size: Size, field: &str) -> Result<PointSet, Refusal> {
    let on_board = |(index, point): (usize, &v1::Point)| match point
        .to_point(format_args!("{field}[{index}]"))?
    {
        point if size.contains(point) => Ok(point),
        _ => Err(Refusal::new(Reason::OffBoard, format!("{field}[{index}] is off the board"))),
    };
    points.iter().enumerate().map(on_board).collect()
}

impl From<Move> for v1::Move {
    fn from(played: Move) -> Self {
        let action = match played {
            Move::Play(point) => v1::r#move::Action::Point(point.into()),
            Move::Pass => v1::r#move::Action::PassTurn(v1::Pass {}),
        };
        Self { action: Some(action) }
    }
}

impl v1::Move {
    pub fn to_move(self, field: impl Display) -> Result<Move, Refusal> {
        match self.action {
            Some(v1::r#move::Action::Point(point)) => {
                point.to_point(format_args!("{field}.point")).map(Move::Play)
            }
            Some(v1::r#move::Action::PassTurn(_)) => Ok(Move::Pass),
            None => Err(field::missing(&format!("{field}.action"))),
        }
    }
}

impl From<Size> for v1::BoardSize {
    fn from(size: Size) -> Self {
        Self { width: size.width().into(), height: size.height().into() }
    }
}

impl v1::BoardSize {
    pub fn to_size(self) -> Result<Size, Refusal> {
        Size::new(self.width.into(), self.height.into())
            .map_err(|error| Refusal::new(Reason::InvalidBoardSize, error))
    }
}

impl From<&Board> for v1::Board {
    fn from(board: &Board) -> Self {
        Self { rows: board.rows() }
    }
}

impl v1::Board {
    pub fn to_board(&self, field: &str) -> Result<Board, Refusal> {
        Board::from_rows(&self.rows).map_err(|error| field::invalid(field, error))
    }
}

impl From<ByColor<u32>> for v1::Captures {
    fn from(captures: ByColor<u32>) -> Self {
        Self { by_black: captures.black, by_white: captures.white }
    }
}

impl From<Illegal> for Reason {
    fn from(illegal: Illegal) -> Self {
        match illegal {
            Illegal::OffBoard => Self::OffBoard,
            Illegal::Occupied => Self::Occupied,
            Illegal::Suicide => Self::Suicide,
            Illegal::Ko => Self::Ko,
            Illegal::Superko => Self::Superko,
            Illegal::PassInPlacement => Self::PassInPlacement,
            _ => Self::Internal,
        }
    }
}
