//! Finds the false eyes that must be filled.
//!
//! When the outside liberties are gone, stones that have no eye, and hang on to their group by one
//! empty point, are in atari. The owner connects there. That point is then no eye for the stones
//! next in line, so one connection can force the next.

use super::claim::Claim;
use crate::{Point, PointSet};

/// A colour's room after its forced connections.
pub(super) struct Filling {
    /// The points that the connections use up.
    pub(super) played: PointSet,
    /// The points that can still be an eye.
    pub(super) eyes: PointSet,
}

/// A part of a group that only `joint` ties to the rest.
struct Limb {
    joint: Point,
    points: PointSet,
}

impl Filling {
    /// `prisoners` are the opponent's dead stones.
    pub(super) fn of(claim: &Claim, prisoners: &PointSet) -> Self {
        let mut limbs = limbs(claim);
        let mut joints = PointSet::EMPTY;
        // A connection only ever takes eyes away, so their order does not change the outcome.
        loop {
            let before = limbs.len();
            limbs.retain(|limb| {
                let with_this = joints | limb.joint.into();
                let eyes = Self::after(&with_this, claim, prisoners).eyes;
                let has_eye = limb.points.intersects(&eyes);
                if !has_eye {
                    joints = with_this;
                }
                has_eye
            });
            if limbs.len() == before {
                return Self::after(&joints, claim, prisoners);
            }
        }
    }

    fn after(joints: &PointSet, claim: &Claim, prisoners: &PointSet) -> Self {
        // A dead stone on a joint has to be captured first, from the inside.
        let played = (*joints | (*joints & *prisoners).adjacent()) & claim.room;
        // Where that takes more than one stone, the opponent throws in again. And of two joints
        // beside one point, the opponent gets to throw in at one.
        let spoilt = (played & *prisoners).adjacent() | joints.touched(2);
        Self { played, eyes: claim.room - played - spoilt }
    }
}

fn limbs(claim: &Claim) -> Vec<Limb> {
    let whole = claim.points();
    let between_walls = claim.walls.components().fold(PointSet::EMPTY, |found, wall| {
        found | (wall.adjacent() & (claim.walls - wall).adjacent())
    });
    let mut limbs = Vec::new();
    for joint in (between_walls & claim.room).iter() {
        let rest = whole - joint.into();
        let ends = PointSet::from(joint).adjacent() & claim.walls;
        let mut unseen = ends;
        while let Some(end) = unseen.iter().next() {
            let points = PointSet::from(end).spread(&rest);
            unseen -= points;
            if !ends.is_subset(&points) {
                limbs.push(Limb { joint, points });
            }
        }
    }
    limbs
}
