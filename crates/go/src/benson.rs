use crate::{Board, Color, PointSet};

/// What one colour keeps even if it passes for ever, by Benson's algorithm (1976).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnconditionalLife {
    /// The stones that cannot be captured.
    pub stones: PointSet,
    /// The points that those stones enclose and in which the opponent cannot live, with any of
    /// the opponent's stones on them.
    pub territory: PointSet,
}

/// A connected area free of the defender's stones.
struct Region {
    points: PointSet,
    /// Points that the attacker would have to fill to capture a chain around the region.
    to_fill: PointSet,
    border: PointSet,
}

impl UnconditionalLife {
    /// Finds it for `color`. Where `suicide` is allowed, the attacker can clear their own stones
    /// out of an eye and use those points again, so fewer shapes are safe.
    pub fn of(board: &Board, color: Color, suicide: bool) -> Self {
        let own = board.stones(color);
        let empty = board.empty();
        let mut chains: Vec<PointSet> = own.components().collect();
        let mut regions: Vec<Region> = (board.size().points() - own)
            .components()
            .map(|points| Region {
                points,
                to_fill: if suicide { points } else { points & empty },
                border: points.adjacent() & own,
            })
            .collect();

        let mut stones = own;
        loop {
            chains.retain(|chain| {
                let reach = chain.adjacent();
                let vital = |region: &&Region| {
                    region.border.intersects(chain) && region.to_fill.is_subset(&reach)
                };
                regions.iter().filter(vital).nth(1).is_some()
            });
            let left = chains.iter().fold(PointSet::EMPTY, |all, chain| all | *chain);
            if left == stones {
                break;
            }
            stones = left;
            regions.retain(|region| region.border.is_subset(&stones));
        }

        // Two eyes need two points that touch none of the living stones.
        let reach = stones.adjacent();
        let territory = regions
            .iter()
            .filter(|region| !region.border.is_empty())
            .filter(|region| (region.points - reach).len() < 2 || region.to_fill.is_subset(&reach))
            .fold(PointSet::EMPTY, |all, region| all | region.points);
        Self { stones, territory }
    }
}
