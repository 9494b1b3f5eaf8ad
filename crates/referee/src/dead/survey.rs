//! A first look: plays the whole board out a few dozen times, and notes who gets each point.

use hoshi_go::{ByColor, Color, Point, PointSet, Position, Size};

use crate::search::{Cell, Playout};

pub(super) const PLAYOUTS: u32 = u64::BITS;
const LINES: usize = Size::MAX_LINES as usize;

/// A set of the survey's playouts, one bit each.
pub(super) type Playouts = u64;

pub(super) struct Survey {
    owned: [[ByColor<Playouts>; LINES]; LINES],
}

impl Survey {
    /// Nothing is played on the `certain` points, which each colour is sure to keep.
    pub(super) fn take(
        position: &Position,
        certain: &ByColor<PointSet>,
        cancelled: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let mut survey = Self { owned: [[ByColor::default(); LINES]; LINES] };
        for color in Color::BOTH {
            certain[color].iter().for_each(|point| survey.entry(point)[color] = Playouts::MAX);
        }
        let arena = position.board().size().points() - certain.black - certain.white;
        let mut playout = Playout::new(position, &arena);
        for index in 0..PLAYOUTS {
            if cancelled() {
                return None;
            }
            playout.restart(if index % 2 == 0 { Cell::Black } else { Cell::White });
            playout.finish();
            for point in arena.iter() {
                let owner = playout.owner(playout.grid().at(point));
                let entry = survey.entry(point);
                entry.black |= Playouts::from(owner == Cell::Black) << index;
                entry.white |= Playouts::from(owner == Cell::White) << index;
            }
        }
        Some(survey)
    }

    /// The playouts that left the point to `color`.
    pub(super) fn owned(&self, color: Color, point: Point) -> Playouts {
        self.owned[usize::from(point.y)][usize::from(point.x)][color]
    }

    /// How often `color` ended with the point, from 0 to 1.
    pub(super) fn share_of_point(&self, color: Color, point: Point) -> f32 {
        self.owned(color, point).count_ones() as f32 / PLAYOUTS as f32
    }

    /// How often `color` ended with one of these points, from 0 to 1.
    pub(super) fn share(&self, color: Color, points: &PointSet) -> f32 {
        let owned: u32 = points.iter().map(|point| self.owned(color, point).count_ones()).sum();
        owned as f32 / (PLAYOUTS as usize * points.len()).max(1) as f32
    }

    fn entry(&mut self, point: Point) -> &mut ByColor<Playouts> {
        &mut self.owned[usize::from(point.y)][usize::from(point.x)]
    }
}
