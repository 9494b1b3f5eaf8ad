//! A number for each point of a board.

use hoshi_go::{Color, Point, PointSet, Size};

/// 1 for Black and -1 for White, as in every map.
pub(super) fn sign(color: Color) -> f32 {
    if color == Color::Black { 1.0 } else { -1.0 }
}

/// The values are in rows from the top left. Every point that is passed in must be on the board.
pub(super) struct Map {
    width: usize,
    pub(super) values: Vec<f32>,
}

impl Map {
    pub(super) fn from_fn(size: Size, value: impl FnMut(Point) -> f32) -> Self {
        Self { width: size.width().into(), values: size.points().iter().map(value).collect() }
    }

    /// Where a point is in `values`.
    pub(super) fn index(&self, point: Point) -> usize {
        usize::from(point.y) * self.width + usize::from(point.x)
    }

    pub(super) fn get(&self, point: Point) -> f32 {
        self.values[self.index(point)]
    }

    pub(super) fn set(&mut self, points: &PointSet, value: f32) {
        for point in points.iter() {
            let index = self.index(point);
            self.values[index] = value;
        }
    }

    pub(super) fn sum(&self, points: &PointSet) -> f32 {
        points.iter().map(|point| self.get(point)).sum()
    }

    /// The mean over `points`, which is 0 if there are none.
    pub(super) fn mean(&self, points: &PointSet) -> f32 {
        self.sum(points) / points.len().max(1) as f32
    }
}
