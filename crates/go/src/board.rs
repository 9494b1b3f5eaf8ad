use std::fmt;
use std::str::FromStr;

use crate::{ByColor, Color, Point, PointSet, Size, SizeError};

/// Stones on a grid, with no rules: any arrangement is a board. To play on it, make a
/// [`Position`](crate::Position).
///
/// As text it is rows of `.` (empty), `X` (Black) and `O` (White), apart by white space.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    stones: ByColor<PointSet>,
}

/// Why text is not a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// Too few or too many rows or columns.
    #[error(transparent)]
    Size(#[from] SizeError),
    /// This row, counted from 0, differs in length from the first.
    #[error("row {0} is not as long as row 0")]
    Ragged(u8),
    /// The character at this point is none of `.XO`.
    #[error("{1:?} at {0} is none of '.', 'X' and 'O'")]
    Character(Point, char),
}

impl Board {
    /// An empty board.
    pub fn new(size: Size) -> Self {
        Self { size, stones: ByColor::default() }
    }

    /// Reads rows of `.XO`, from the top.
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self, BoardError> {
        let width = rows.first().map_or(0, |row| row.as_ref().chars().count());
        let mut board = Self::new(Size::new(width as i64, rows.len() as i64)?);
        for (row, y) in rows.iter().zip(0..) {
            if row.as_ref().chars().count() != width {
                return Err(BoardError::Ragged(y));
            }
            for (character, x) in row.as_ref().chars().zip(0..) {
                let point = Point::new(x, y);
                match character {
                    '.' => {}
                    'X' => board.set(point, Some(Color::Black)),
                    'O' => board.set(point, Some(Color::White)),
                    other => return Err(BoardError::Character(point, other)),
                }
            }
        }
        Ok(board)
    }

    /// Rows of `.XO`, from the top.
    pub fn rows(&self) -> Vec<String> {
        let character = |x, y| match self.get(Point::new(x, y)) {
            None => '.',
            Some(Color::Black) => 'X',
            Some(Color::White) => 'O',
        };
        (0..self.size.height())
            .map(|y| (0..self.size.width()).map(|x| character(x, y)).collect())
            .collect()
    }

    /// The width and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The stone on a point, if there is one.
    #[inline]
    pub fn get(&self, point: Point) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.stones[color].contains(point))
    }

    /// Puts a stone on a point or clears it, capturing nothing. A point off the board is ignored.
    #[inline]
    pub fn set(&mut self, point: Point, stone: Option<Color>) {
        self.stones.black.remove(point);
        self.stones.white.remove(point);
        if let Some(color) = stone.filter(|_| self.size.contains(point)) {
            self.stones[color].insert(point);
        }
    }

    /// Puts a stone on an empty point of the board, or takes that colour's stone off it.
    #[inline]
    pub(crate) fn flip(&mut self, color: Color, point: Point) {
        self.stones[color].flip(point);
    }

    /// The points that hold stones of one colour.
    #[inline]
    pub fn stones(&self, color: Color) -> PointSet {
        self.stones[color]
    }

    /// The points that hold a stone.
    #[inline]
    pub fn occupied(&self) -> PointSet {
        self.stones.black | self.stones.white
    }

    /// The points that hold no stone.
    #[inline]
    pub fn empty(&self) -> PointSet {
        self.size.points() - self.occupied()
    }

    /// This board with the given points cleared.
    pub fn without(&self, points: &PointSet) -> Self {
        Self { size: self.size, stones: ByColor::from_fn(|color| self.stones[color] - *points) }
    }

    /// The whole of every chain that has a stone on one of the points.
    pub fn chains_at(&self, points: &PointSet) -> PointSet {
        points.spread(&self.stones.black) | points.spread(&self.stones.white)
    }

    /// The empty points next to the given stones.
    pub fn liberties(&self, stones: &PointSet) -> PointSet {
        stones.adjacent() & self.empty()
    }
}

impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        Self::from_rows(&text.split_whitespace().collect::<Vec<_>>())
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rows().join("\n"))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}\n")
    }
}
