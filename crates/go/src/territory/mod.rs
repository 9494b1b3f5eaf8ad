//! Which surrounded points territory counting leaves out.
//!
//! Each colour is judged alone, as if it had the next move everywhere. It takes the neutral points
//! that it can get to ([`Claim`]), connects where stones would otherwise be captured
//! ([`Filling`]), and then needs two eyes for each group. A group that stays on the board without
//! them even so, and has no open area to make them in, is in seki. Last, the players take the
//! neutral points in turns, which can force more connections ([`Forcing`]).

mod claim;
mod filling;
mod forcing;
mod nakade;

use self::claim::Claim;
use self::filling::Filling;
use self::forcing::Forcing;
use crate::{Board, ByColor, Color, PointSet};

/// An open area is room for an eye if so many connected points of it are nearer to the group's
/// colour than to the opponent. The liberties that a seki shares are as near to both.
const OPEN_ROOM: usize = 6;
/// Fewer points will do, down to so many, if no more stones than that would close them off.
const NEARLY_CLOSED: usize = 3;

/// The points of territory that may or may not have to be filled, as a neutral point goes to one
/// player or the other. Territory counting counts them, but the board is not settled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Undecided {
    /// The points that each colour must fill if the opponent plays there first.
    pub territory: ByColor<PointSet>,
    /// The neutral points that decide it.
    pub neutral: PointSet,
}

impl Undecided {
    /// Finds them on a board whose `dead` stones, given as whole chains, are still on it.
    pub fn of(board: &Board, dead: &PointSet) -> Self {
        Survey::of(board, dead).undecided
    }
}

/// The empty points from which lines of empty points lead to `color` and not to the opponent.
pub(crate) fn surrounded(board: &Board, color: Color) -> PointSet {
    let empty = board.empty();
    let seen_by = |color| board.stones(color).adjacent().spread(&empty);
    seen_by(color) - seen_by(color.opponent())
}

/// What a finished board holds besides plain territory, for both colours together.
#[derive(Default)]
pub(crate) struct Survey {
    /// Points that their owner will have to play on.
    pub(crate) to_fill: PointSet,
    /// The stones and the eye space of the groups that have no two eyes.
    pub(crate) seki: PointSet,
    undecided: Undecided,
}

impl Survey {
    /// `board` still holds the `dead` stones, since they can spoil an eye.
    pub(crate) fn of(board: &Board, dead: &PointSet) -> Self {
        let cleared = board.without(dead);
        let mut survey = Self::default();
        for color in Color::BOTH {
            let claim = Claim::of(&cleared, color);
            let prisoners = *dead & board.stones(color.opponent());
            let filling = Filling::of(&claim, &prisoners);
            let open = open_room(&cleared, color);
            for group in claim.points().components() {
                let room = (group & claim.room) - filling.played;
                if !group.intersects(&open)
                    && !has_two_eyes(&room, &filling.eyes, &claim.walls, &prisoners)
                {
                    survey.seki |= group & (cleared.stones(color) | claim.room);
                }
            }

            let territory = surrounded(&cleared, color);
            let filled = territory & filling.played;
            let forcing = Forcing::of(&cleared, color, &(territory - filled), &filled);
            survey.to_fill |= filling.played | forcing.certain;
            survey.undecided.territory[color] = forcing.undecided;
            survey.undecided.neutral |= forcing.deciding;
        }
        survey
    }
}

/// The parts of areas open to both colours in which `color` could still make an eye.
fn open_room(board: &Board, color: Color) -> PointSet {
    let shared = board.empty() - surrounded(board, color) - surrounded(board, color.opponent());
    let own = board.stones(color).nearer_than(&board.stones(color.opponent()), &shared, 3);
    let is_room = |part: &PointSet| {
        let gaps = (part.adjacent() & shared) - *part;
        part.len() >= if gaps.len() <= NEARLY_CLOSED { NEARLY_CLOSED } else { OPEN_ROOM }
    };
    let parts = own.components().filter(is_room);
    parts.fold(PointSet::EMPTY, |all, part| all | part)
}

/// Whether `room` has two separate parts with a point of `eyes`, or one that can be divided.
fn has_two_eyes(room: &PointSet, eyes: &PointSet, walls: &PointSet, prisoners: &PointSet) -> bool {
    let mut spaces = room.components().filter(|space| space.intersects(eyes));
    let Some(first) = spaces.next() else { return false };
    spaces.next().is_some() || nakade::is_divisible(&first, eyes, walls, prisoners)
}
