//! Turns the shares that playouts give into what players would make of the board.
//!
//! Blunders pull every share towards zero, so on a board that is nearly closed the shares are
//! sharpened. The more of the board is open, the less they mean, and influence takes their place.

use hoshi_go::{Board, Color, PointSet};

use super::influence;
use super::map::{Map, sign};
use crate::dead::Areas;

/// What the share of a chain, or of a closed area, is multiplied by.
const CHAIN_GAIN: f32 = 4.0;
/// What the share of an empty point is multiplied by on a closed board.
const POINT_GAIN: f32 = 2.5;
/// How much of that gain is left, before it fades out, on a board that is all open.
const OPEN_GAIN: f32 = 0.5;
/// What a stone on an open board gets over its share, since playouts throw lone stones away.
const LONE_STONE: f32 = 0.6;
/// The weight of influence on a board that is all open.
const INFLUENCE: f32 = 0.95;
/// An area of over a third of the board is open, whoever surrounds it, below this share.
const SECURE: f32 = 0.85;

/// Who will own each point, and the parts of the board that the count treats differently.
pub(super) struct Ownership {
    pub(super) map: Map,
    /// The chains that are lost more often than not.
    pub(super) dead: PointSet,
    pub(super) areas: Areas,
    /// The empty points that touch living stones of both colours.
    pub(super) dame: PointSet,
    /// The other points that are nobody's yet.
    pub(super) open: PointSet,
}

impl Ownership {
    pub(super) fn of(board: &Board, shares: &Map) -> Self {
        let size = board.size();
        let chains = || {
            let of = |color| board.stones(color).components().map(move |chain| (color, chain));
            Color::BOTH.into_iter().flat_map(of)
        };
        // A chain must be clearly lost to be lifted, or a lone stone would come and go by chance.
        let is_lost = |(color, chain): &(Color, PointSet)| {
            CHAIN_GAIN * shares.mean(chain) * sign(*color) < -LONE_STONE
        };
        let dead = chains().filter(is_lost).fold(PointSet::EMPTY, |all, (_, chain)| all | chain);
        let cleared = board.without(&dead);
        let areas = Areas::of(&cleared, &cleared.empty());
        let beside = |color| board.liberties(&cleared.stones(color));
        let dame = beside(Color::Black) & beside(Color::White);
        let open = ((areas.enclosed.black | areas.enclosed.white).components())
            .filter(|area| 3 * area.len() > size.area() && shares.mean(area).abs() < SECURE)
            .fold(areas.shared - dame, |all, area| all | area);
        let openness = open.len() as f32 / size.area() as f32;

        let mut life = Map::from_fn(size, |_| 0.0);
        for (color, chain) in chains() {
            let value = CHAIN_GAIN * shares.mean(&chain) + LONE_STONE * openness * sign(color);
            life.set(&chain, value.clamp(-1.0, 1.0));
        }
        let influence = influence::spread(board, &life);
        let gain = (1.0 - openness) * (POINT_GAIN + (OPEN_GAIN - POINT_GAIN) * openness);
        let mut map = Map::from_fn(size, |point| match board.get(point) {
            Some(_) => life.get(point),
            None if dame.contains(point) => shares.get(point),
            None => (gain * shares.get(point) + INFLUENCE * openness * influence.get(point))
                .clamp(-1.0, 1.0),
        });
        // A closed area stands or falls whole, as a chain does.
        for area in ((areas.enclosed.black | areas.enclosed.white) - open).components() {
            map.set(&(area - dead), (CHAIN_GAIN * shares.mean(&area)).clamp(-1.0, 1.0));
        }
        Self { map, dead, areas, dame, open }
    }
}
