//! Reads out whether a group's only eye space makes two eyes.

use crate::PointSet;

/// A space with this many empty points is taken to be two eyes unread: any such space is when it
/// holds no stones, and the players have agreed that those it holds are dead. This also bounds the
/// depth of the reading.
const ROOMY: usize = 6;

/// Whether the owner, moving first, can part `space` in two, with a point of `eyes` in each part.
/// The opponent starts with `prisoners` and may add to them. The `walls` stay on the board.
pub(super) fn is_divisible(
    space: &PointSet,
    eyes: &PointSet,
    walls: &PointSet,
    prisoners: &PointSet,
) -> bool {
    let fight = Fight { eyes, prisoners, walls: *walls, space: *space, added: PointSet::EMPTY };
    fight.empty().len() >= ROOMY || fight.owner_wins_moving_first()
}

#[derive(Clone, Copy)]
struct Fight<'a> {
    eyes: &'a PointSet,
    prisoners: &'a PointSet,
    walls: PointSet,
    /// The points that the owner has not played on.
    space: PointSet,
    /// The stones that the opponent has played in reply.
    added: PointSet,
}

impl Fight<'_> {
    fn invaders(&self) -> PointSet {
        (self.space & *self.prisoners) | self.added
    }

    fn empty(&self) -> PointSet {
        self.space - self.invaders()
    }

    fn owner_wins_moving_first(&self) -> bool {
        self.empty().iter().map(PointSet::from).any(|stone| {
            let next = Self { walls: self.walls | stone, space: self.space - stone, ..*self };
            if next.has_breathless_invaders() {
                return next.is_divided() || !is_killing_shape(&next.space);
            }
            let is_legal = stone.adjacent().intersects(&(self.walls | next.empty()));
            // The agreed dead stones can be taken off. But if the opponent has built on them, and
            // the owner has to go into atari to capture, that is a seki.
            let can_go_on = self.added.is_empty() || next.empty().len() > 1;
            is_legal && (next.is_divided() || (can_go_on && next.owner_wins_moving_second()))
        })
    }

    fn owner_wins_moving_second(&self) -> bool {
        let mut replies = self
            .empty()
            .iter()
            .map(|point| Self { added: self.added | point.into(), ..*self })
            .filter(|next| !next.has_breathless_invaders());
        // The opponent may also leave a killing shape as it is.
        replies.all(|next| next.owner_wins_moving_first()) && self.owner_wins_moving_first()
    }

    fn has_breathless_invaders(&self) -> bool {
        self.empty().adjacent().spread(&self.invaders()) != self.invaders()
    }

    fn is_divided(&self) -> bool {
        self.space.components().filter(|part| part.intersects(self.eyes)).nth(1).is_some()
    }
}

/// Whether one stone holds an empty space to one eye. It does from a point that touches all the
/// others, but for one that completes a square: that covers every shape up to the rabbity six.
fn is_killing_shape(space: &PointSet) -> bool {
    space.iter().map(PointSet::from).any(|vital| {
        let arms = vital.adjacent() & *space;
        let beyond = *space - vital - arms;
        beyond.len() <= 1 && beyond.is_subset(&arms.touched(2))
    })
}
