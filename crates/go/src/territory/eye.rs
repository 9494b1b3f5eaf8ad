//! How many eyes a space is worth, by its shape. A doubt goes to the owner, whose stones the
//! players have agreed are alive.

use crate::{Board, Color, Point, PointSet, Size};

/// With this many dead stones in it a space is an eye whatever its flaws, or two eyes.
const PRISONERS_FOR_ONE: usize = 5;
const PRISONERS_FOR_TWO: usize = 8;
/// Room that no single placement kills, once flaws are taken off.
const ROOM_FOR_TWO: usize = 6;
/// The largest shape that one placement kills: the rabbity six.
const LARGEST_DEAD_SHAPE: usize = 6;

pub(super) struct Eye {
    size: Size,
    /// The space less its false points. Every set below but `thrown_in` is part of it.
    points: PointSet,
    empty: PointSet,
    prisoners: PointSet,
    /// The opponent's stones on the false points.
    thrown_in: PointSet,
    /// Where the owner can put a stone.
    playable: PointSet,
    /// Points that are an eye's as they stand.
    sealed: PointSet,
    /// Points that are an eye's after one move at most.
    sealable: PointSet,
}

impl Eye {
    pub(super) fn new(
        board: &Board,
        owner: Color,
        space: &PointSet,
        false_points: &PointSet,
    ) -> Self {
        let points = *space - *false_points;
        let enemy = board.stones(owner.opponent());
        let (empty, prisoners) = (points & board.empty(), points & enemy);
        let (gaps, thrown_in) = (*false_points & board.empty(), *false_points & enemy);

        // Beside a leak the owner needs a move. Beside a breach it is too late.
        let leaks = (board.empty() - points)
            | (empty & thrown_in.adjacent())
            | (prisoners & gaps.adjacent());
        let breaches = thrown_in | (prisoners & (thrown_in.adjacent() | gaps.touched(2)));
        let whole = points - breaches.adjacent();

        let capturable = (enemy & *space)
            .components()
            .filter(|chain| board.liberties(chain).len() < 2)
            .fold(PointSet::EMPTY, |all, chain| all | chain);
        Self {
            size: board.size(),
            points,
            empty,
            prisoners,
            thrown_in,
            playable: empty & ((board.size().points() - enemy) | capturable).adjacent(),
            sealed: whole - leaks.adjacent(),
            sealable: whole - leaks.touched(2),
        }
    }

    /// 0, 1, or 2 for two or more.
    pub(super) fn value(&self) -> u8 {
        if self.is_roomy()
            || self.playable.iter().any(|point| self.divides_at(point))
            || self.divides_in_two_moves()
            || self.captures_a_living_shape()
        {
            return 2;
        }
        u8::from(!self.sealable.is_empty() || self.prisoners.len() >= PRISONERS_FOR_ONE)
    }

    fn is_roomy(&self) -> bool {
        let flaws = (self.points - self.sealed).len()
            + (self.points - self.sealable).len()
            + (self.prisoners & self.points.touched(2)).len();
        let centres = [3, 4].map(|sides| (self.empty & self.points.touched(sides)).len());
        self.prisoners.len() >= PRISONERS_FOR_TWO
            || self.points.len() >= ROOM_FOR_TWO + flaws
            || centres.iter().sum::<usize>() >= ROOM_FOR_TWO
    }

    /// Whether a stone here leaves an eye on either side.
    fn divides_at(&self, point: Point) -> bool {
        let stone = PointSet::from(point);
        // The same stone may be the block that a throw-in calls for.
        let blocks = (stone.adjacent() & self.thrown_in).len() == 1;
        let sound = if blocks { self.sealable } else { self.sealed };
        (self.points - stone).components().filter(|part| part.intersects(&sound)).count() >= 2
    }

    /// Whether two central points side by side cut the space, as in a rectangular six: whichever
    /// the opponent takes, the owner takes the other.
    fn divides_in_two_moves(&self) -> bool {
        let central = self.sealable & self.points.touched(3);
        let inland = self.size.points().touched(4);
        let partners = central & (self.empty | self.empty.touched(2));
        (central & inland & self.playable).iter().any(|first| {
            self.size.neighbors(first).filter(|&at| partners.contains(at)).any(|second| {
                let parts = (self.points - PointSet::from_iter([first, second])).components();
                let sealed: Vec<usize> = parts.map(|part| (part & self.sealed).len()).collect();
                let with = |points| sealed.iter().filter(|&&count| count >= points).count();
                with(1) >= 2 && with(2) >= if self.empty.contains(second) { 1 } else { 2 }
            })
        })
    }

    /// Whether taking the prisoners leaves two eyes, however the opponent adds to them first.
    fn captures_a_living_shape(&self) -> bool {
        let theirs_to_fill = self.points - self.prisoners - self.playable;
        let largest = self.prisoners | theirs_to_fill;
        !self.prisoners.is_empty()
            && self.lives(&largest)
            && theirs_to_fill.iter().all(|spared| self.lives(&(largest - PointSet::from(spared))))
    }

    /// Each part of a cleared shape is an eye, and two ways to divide one are worth another.
    fn lives(&self, shape: &PointSet) -> bool {
        let parts = shape.components().count();
        let cuts = shape.filter(|at| (*shape - PointSet::from(at)).components().count() > parts);
        let ways = (cuts | (*shape & shape.touched(3))).len()
            + usize::from(shape.len() > LARGEST_DEAD_SHAPE);
        parts + ways / 2 >= 2 + self.thrown_in.len()
    }
}
