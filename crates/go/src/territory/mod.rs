//! Which surrounded points territory counting leaves out.
//!
//! Each colour is judged alone, as if it had the next move everywhere. It takes the neutral points
//! that it can get to ([`Claim`]), connects where stones would otherwise be captured
//! ([`Filling`]), and then needs two eyes for each group. A group that stays on the board without
//! them even so is in seki.

mod claim;
mod filling;
mod nakade;

use self::claim::Claim;
use self::filling::Filling;
use crate::{Board, Color, PointSet};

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
            survey.to_fill |= filling.played;
            for group in claim.points().components() {
                let room = (group & claim.room) - filling.played;
                if !has_two_eyes(&room, &filling.eyes, &claim.walls, &prisoners) {
                    survey.seki |= group & (cleared.stones(color) | claim.room);
                }
            }
        }
        survey
    }
}

/// Whether `room` has two separate parts with a point of `eyes`, or one that can be divided.
fn has_two_eyes(room: &PointSet, eyes: &PointSet, walls: &PointSet, prisoners: &PointSet) -> bool {
    let mut spaces = room.components().filter(|space| space.intersects(eyes));
    let Some(first) = spaces.next() else { return false };
    spaces.next().is_some() || nakade::is_divisible(&first, eyes, walls, prisoners)
}
