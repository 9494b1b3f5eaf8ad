use std::fmt;

use crate::{Point, PointSet};

/// A board's width and height, each from 2 to 25 lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
}

/// A side is too short or too long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a board has 2 to 25 lines a side, not {width}x{height}")]
pub struct SizeError {
    width: i64,
    height: i64,
}

impl Size {
    /// The most lines that a side can have.
    pub const MAX_LINES: u8 = PointSet::LINES;

    /// The 19x19 board.
    pub const STANDARD: Self = Self { width: 19, height: 19 };

    /// Checks both sides. They are wide integers so that an error can quote any input.
    pub fn new(width: i64, height: i64) -> Result<Self, SizeError> {
        let side = |lines| u8::try_from(lines).ok().filter(|n| (2..=Self::MAX_LINES).contains(n));
        match (side(width), side(height)) {
            (Some(width), Some(height)) => Ok(Self { width, height }),
            _ => Err(SizeError { width, height }),
        }
    }

    /// The number of columns.
    #[inline]
    pub const fn width(self) -> u8 {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub const fn height(self) -> u8 {
        self.height
    }

    /// The number of points.
    #[inline]
    pub const fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Whether the point is on a board of this size.
    #[inline]
    pub const fn contains(self, point: Point) -> bool {
        point.x < self.width && point.y < self.height
    }

    /// Every point of the board.
    pub fn points(self) -> PointSet {
        PointSet::rectangle(self.width, self.height)
    }

    /// The points that a board of this size marks with a dot: nine on 19x19, and five on 13x13
    /// and 9x9.
    pub fn star_points(self) -> PointSet {
        let middle = |lines: u8, least: u8| (lines % 2 == 1 && lines >= least).then_some(lines / 2);
        let corners = corner_lines(self.width).zip(corner_lines(self.height));
        // On seven lines the centre would crowd the corners.
        let least = if corners.is_some() { 9 } else { 5 };
        let centre = middle(self.width, least).zip(middle(self.height, least));

        let mut stars: PointSet = centre.map(|(x, y)| Point::new(x, y)).into_iter().collect();
        if let Some((columns, rows)) = corners {
            for x in columns.into_iter().chain(middle(self.width, 15)) {
                for y in rows.into_iter().chain(middle(self.height, 15)) {
                    stars.insert(Point::new(x, y));
                }
            }
        }
        stars
    }

    /// The two to four points that a line joins to `point`.
    pub fn neighbors(self, Point { x, y }: Point) -> impl Iterator<Item = Point> {
        [
            Point::new(x, y.wrapping_sub(1)),
            Point::new(x.wrapping_sub(1), y),
            Point::new(x.saturating_add(1), y),
            Point::new(x, y.saturating_add(1)),
        ]
        .into_iter()
        .filter(move |&point| self.contains(point))
    }
}

/// The two lines, of this many, that carry the corner star points.
pub(crate) fn corner_lines(lines: u8) -> Option<[u8; 2]> {
    let near = if lines < 13 { 2 } else { 3 };
    (lines >= 7).then(|| [near, lines - 1 - near])
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
