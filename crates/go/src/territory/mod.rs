//! Which surrounded points are worth a point under territory counting.
//!
//! The players have already said which stones are dead, so nothing is read out here. Living stones
//! are gathered into groups, each group's eyes are valued by shape, and a group that lives without
//! two eyes must be in seki. The approach and its rules of thumb are those of David J Wu's
//! goscorer, so that the two give the same count.

mod eye;
mod group;
mod links;

use crate::{Board, ByColor, Color, PointSet};
use eye::Eye;
use group::Group;

/// What a finished board's shapes say, for both colours together.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Survey {
    /// The groups without two eyes: their stones and the points that they enclose.
    pub(crate) seki: PointSet,
    /// False eyes that their owner would have to fill once the outside liberties are gone.
    pub(crate) to_fill: PointSet,
}

impl Survey {
    /// `dead` is whole chains of `board`.
    pub(crate) fn of(board: &Board, dead: &PointSet) -> Self {
        let living = board.without(dead);
        let links = ByColor::from_fn(|color| links::of(board, &living, color));
        let mut survey = Self::default();
        for group in Group::all(&living, &links) {
            survey.add(board, &group);
        }
        survey
    }

    fn add(&mut self, board: &Board, group: &Group) {
        let mut eyes = 0;
        let mut false_points = PointSet::EMPTY;
        let mut true_eyes = PointSet::EMPTY;
        for space in group.eye_spaces() {
            let false_here = group.false_points(&space);
            let value = Eye::new(board, group.color, &space, &false_here).value();
            eyes += value;
            false_points |= false_here;
            if value > 0 {
                true_eyes |= space - false_here;
            }
        }
        if eyes < 2 {
            self.seki |= group.points;
        }

        // Stones that a false eye cuts off from every true eye end up in atari.
        let to_fill = false_points.filter(|point| {
            let mut sides = board.size().neighbors(point).filter(|&at| group.stones.contains(at));
            sides.any(|side| !group.joined_without(point, side).intersects(&true_eyes))
        });
        // Taking a stone thrown in there costs the point next to it as well.
        let thrown_in = to_fill & board.stones(group.color.opponent());
        self.to_fill |= to_fill | (thrown_in.adjacent() & (group.points - group.stones));
    }
}

/// The empty points that reach stones of `color` and no others.
pub(crate) fn surrounded(board: &Board, color: Color) -> PointSet {
    let reach = |color| board.stones(color).adjacent().spread(&board.empty());
    reach(color) - reach(color.opponent())
}
