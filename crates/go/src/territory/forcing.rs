//! Reads out the connections that filling the neutral points will force.
//!
//! [`Filling`](super::filling::Filling) gives the owner every neutral point, but the players take
//! them in turns. So a chain whose only liberty inside its territory is one point may end in atari
//! even though one more stone would have linked it up, as when it needs two and gets only one.

use crate::{Board, Color, Point, PointSet};

/// The most stones that the opponent plays to force one connection. It bounds the reading.
const MOST_PUSHES: usize = 3;

/// The points of one colour's territory that the opponent can make it fill.
#[derive(Default)]
pub(super) struct Forcing {
    /// Those that are filled whoever moves first.
    pub(super) certain: PointSet,
    /// Those that are filled only if the opponent moves first.
    pub(super) undecided: PointSet,
    /// The neutral points that decide them.
    pub(super) deciding: PointSet,
}

impl Forcing {
    /// `board` holds living stones only, and `territory` is what `owner` has left once the points
    /// `filled` are played on.
    pub(super) fn of(board: &Board, owner: Color, territory: &PointSet, filled: &PointSet) -> Self {
        let mut forcing = Self::default();
        // One connection can force the next. Each round but the last fills a point.
        loop {
            let (mut board, before) = (*board, forcing.certain);
            (*filled | before).iter().for_each(|point| board.set(point, Some(owner)));
            let territory = *territory - before;
            forcing = Self { certain: before, ..Self::default() };
            let inside = |chain: PointSet| chain.adjacent() & territory;
            let joints = board.stones(owner).components().map(inside).filter(|it| it.len() == 1);
            for joint in joints.fold(PointSet::EMPTY, |all, joint| all | joint).iter() {
                let fight = Fight { board, owner, joint, safety: territory - joint.into() };
                if !fight.can_connect() || !fight.is_forced_by_opponent(MOST_PUSHES) {
                    continue;
                }
                if fight.is_forced_despite_owner(MOST_PUSHES) {
                    forcing.certain.insert(joint);
                } else {
                    forcing.undecided.insert(joint);
                    forcing.deciding |= fight.neutral_liberties(MOST_PUSHES);
                }
            }
            if forcing.certain == before {
                return forcing;
            }
        }
    }
}

/// The play on the neutral liberties of the chains that hang on one point.
#[derive(Clone, Copy)]
struct Fight {
    board: Board,
    owner: Color,
    joint: Point,
    /// The rest of the owner's territory. A chain with a liberty there does not hang.
    safety: PointSet,
}

impl Fight {
    /// The chains beside the joint that the opponent could put in atari with so many stones.
    /// One with a liberty that the opponent does not touch has an open area to run into.
    fn hanging(&self, pushes: usize) -> impl Iterator<Item = PointSet> {
        let beside = PointSet::from(self.joint).adjacent().spread(&self.board.stones(self.owner));
        let neutral = self.board.stones(self.owner.opponent()).adjacent() - self.safety;
        beside.components().filter(move |chain| {
            let outside = self.board.liberties(chain) - self.joint.into();
            outside.is_subset(&neutral) && outside.len() <= pushes
        })
    }

    fn neutral_liberties(&self, pushes: usize) -> PointSet {
        let stones = self.hanging(pushes).fold(PointSet::EMPTY, |all, chain| all | chain);
        self.board.liberties(&stones) - self.joint.into()
    }

    /// Whether a stone on the joint reaches the rest of the territory. If not, the joint is an eye.
    fn can_connect(&self) -> bool {
        let joint = PointSet::from(self.joint);
        joint.spread(&(self.board.stones(self.owner) | joint)).adjacent().intersects(&self.safety)
    }

    /// The fight after a stone that does not put itself in atari.
    fn after(&self, color: Color, point: Point) -> Option<Self> {
        let mut next = *self;
        next.board.set(point, Some(color));
        (next.board.liberties(&next.board.chains_at(&point.into())).len() >= 2).then_some(next)
    }

    /// Whether a chain is in atari, and cannot get out by capturing.
    fn must_connect(&self) -> bool {
        self.hanging(0).any(|chain| {
            let around = chain.adjacent().spread(&self.board.stones(self.owner.opponent()));
            around.components().all(|it| self.board.liberties(&it).len() >= 2)
        })
    }

    fn is_forced_by_opponent(&self, pushes: usize) -> bool {
        let push = |point| self.after(self.owner.opponent(), point);
        self.must_connect()
            || (self.neutral_liberties(pushes).iter().filter_map(push))
                .any(|next| next.is_forced_despite_owner(pushes - 1))
    }

    fn is_forced_despite_owner(&self, pushes: usize) -> bool {
        let defend = |point| self.after(self.owner, point);
        self.must_connect()
            || (self.is_forced_by_opponent(pushes)
                && (self.neutral_liberties(pushes).iter().filter_map(defend))
                    .all(|next| next.is_forced_by_opponent(pushes)))
    }
}
