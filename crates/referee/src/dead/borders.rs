//! Finds the areas that the players left open, and the points where they should close them.

use hoshi_go::{Board, Color, Point, PointSet};

use super::survey::Survey;

/// A point that one colour gets in this share of playouts lies behind a border, not on it.
const BEHIND: f32 = 0.7;

pub(super) struct Borders {
    /// Shared points that are worth nothing but themselves, and that someone can fill.
    pub(super) dame: PointSet,
    /// The shared areas in which a player can still make territory.
    pub(super) open: PointSet,
    /// The part of `open` that is contested.
    pub(super) unsettled: PointSet,
}

impl Borders {
    pub(super) fn of(cleared: &Board, shared: &PointSet, survey: &Survey) -> Self {
        let beside = |color| cleared.stones(color).adjacent();
        let inland = *shared - (beside(Color::Black) & beside(Color::White));
        let is_filled = |points: &PointSet| {
            survey.share(Color::Black, points) + survey.share(Color::White, points) > 0.6
        };
        // The liberties of a seki are shared too, but nobody dares to fill them.
        let open = (inland.spread(shared).components())
            .filter(is_filled)
            .fold(PointSet::EMPTY, |all, area| all | area);
        let dame = (*shared - open).iter().filter(|&point| is_filled(&point.into())).collect();

        let held = |color: Color| -> PointSet {
            let is_held = |&point: &Point| survey.share_of_point(color, point) >= BEHIND;
            (open - beside(color.opponent())).iter().filter(is_held).collect()
        };
        Self { dame, open, unsettled: open - held(Color::Black) - held(Color::White) }
    }
}
