use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};
use std::{array, fmt, iter};

use crate::Point;

const LINES: usize = PointSet::LINES as usize;
const FULL_ROW: u32 = (1 << LINES) - 1;

/// A set of points within the largest board, one bit each. `|`, `&` and `-` combine sets.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct PointSet {
    rows: [u32; LINES],
}

impl PointSet {
    /// The rows and columns that a set has room for.
    pub(crate) const LINES: u8 = 25;

    /// The set with no points.
    pub const EMPTY: Self = Self { rows: [0; LINES] };

    pub(crate) fn rectangle(width: u8, height: u8) -> Self {
        let row = (1 << width) - 1;
        Self { rows: array::from_fn(|y| if y < usize::from(height) { row } else { 0 }) }
    }

    /// Whether the point is in the set.
    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        self.rows.get(usize::from(point.y)).is_some_and(|row| row & bit(point) != 0)
    }

    /// Adds a point. One that lies beyond the largest board is ignored.
    #[inline]
    pub fn insert(&mut self, point: Point) {
        if let Some(row) = self.rows.get_mut(usize::from(point.y)) {
            *row |= bit(point);
        }
    }

    /// Takes a point out.
    #[inline]
    pub fn remove(&mut self, point: Point) {
        if let Some(row) = self.rows.get_mut(usize::from(point.y)) {
            *row &= !bit(point);
        }
    }

    /// Adds or takes out a point of the largest board.
    #[inline]
    pub(crate) fn flip(&mut self, point: Point) {
        self.rows[usize::from(point.y)] ^= 1 << point.x;
    }

    /// The number of points.
    pub fn len(&self) -> usize {
        self.rows.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// Whether there are no points.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rows.iter().fold(0, |any, row| any | row) == 0
    }

    /// Whether the two sets share a point.
    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        !(*self & *other).is_empty()
    }

    /// Whether every point is also in `other`.
    #[inline]
    pub fn is_subset(&self, other: &Self) -> bool {
        (*self - *other).is_empty()
    }

    /// The points, row by row from the top left.
    pub fn iter(&self) -> impl Iterator<Item = Point> + use<> {
        let mut rows = self.rows;
        let mut y = 0;
        iter::from_fn(move || {
            while *rows.get(y)? == 0 {
                y += 1;
            }
            let x = rows[y].trailing_zeros();
            rows[y] &= rows[y] - 1;
            Some(Point::new(x as u8, y as u8))
        })
    }

    /// The points that a line joins to one of these. Some may lie off a smaller board.
    #[inline]
    pub fn adjacent(&self) -> Self {
        let mut rows = self.rows.map(|row| (row << 1 | row >> 1) & FULL_ROW);
        rows[1..].iter_mut().zip(&self.rows).for_each(|(row, above)| *row |= above);
        rows.iter_mut().zip(&self.rows[1..]).for_each(|(row, below)| *row |= below);
        Self { rows }
    }

    /// The points of `within` that lines inside `within` join to one of these.
    pub fn spread(&self, within: &Self) -> Self {
        let mut reached = *self & *within;
        loop {
            let next = reached | (reached.adjacent() & *within);
            if next == reached {
                return reached;
            }
            reached = next;
        }
    }

    /// The points of `within` that these reach sooner than `rivals` do, in up to so many `steps`
    /// along the lines inside `within`.
    pub fn nearer_than(&self, rivals: &Self, within: &Self, steps: usize) -> Self {
        let (mut own, mut theirs, mut free) = (*self, *rivals, *within - *self);
        for _ in 0..steps {
            let (near, far) = (own.adjacent() & free, theirs.adjacent() & free);
            (own, theirs, free) = (own | (near - far), theirs | (far - near), free - near - far);
        }
        own - *self
    }

    /// Splits the set into its connected parts.
    pub fn components(&self) -> impl Iterator<Item = Self> + use<> {
        let mut rest = *self;
        iter::from_fn(move || {
            let part = Self::from(rest.iter().next()?).spread(&rest);
            rest -= part;
            Some(part)
        })
    }

    /// The points that lines join to at least `count` of these, from 1 to 4.
    pub(crate) fn touched(&self, count: usize) -> Self {
        let row = |y: usize| self.rows.get(y).copied().unwrap_or(0);
        let rows = array::from_fn(|y| {
            // `at_least[n]` has the points with n neighbours among the sides seen so far.
            let mut at_least = [FULL_ROW, 0, 0, 0, 0];
            for side in [row(y.wrapping_sub(1)), row(y) << 1, row(y) >> 1, row(y + 1)] {
                for n in (1..at_least.len()).rev() {
                    at_least[n] |= at_least[n - 1] & side;
                }
            }
            at_least[count]
        });
        Self { rows }
    }

    pub(crate) fn filter(&self, mut keep: impl FnMut(Point) -> bool) -> Self {
        self.iter().filter(|&point| keep(point)).collect()
    }

    #[inline]
    fn zip(self, other: Self, combine: impl Fn(u32, u32) -> u32) -> Self {
        Self { rows: array::from_fn(|y| combine(self.rows[y], other.rows[y])) }
    }
}

#[inline]
fn bit(point: Point) -> u32 {
    if point.x < PointSet::LINES { 1 << point.x } else { 0 }
}

impl From<Point> for PointSet {
    fn from(point: Point) -> Self {
        iter::once(point).collect()
    }
}

impl FromIterator<Point> for PointSet {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut set = Self::EMPTY;
        points.into_iter().for_each(|point| set.insert(point));
        set
    }
}

impl BitOr for PointSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl BitAnd for PointSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl Sub for PointSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}

impl BitOrAssign for PointSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl SubAssign for PointSet {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl fmt::Debug for PointSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(|point| (point.x, point.y))).finish()
    }
}
