use crate::{Board, ByColor, Color, Point, PointSet};

/// Living stones that the opponent cannot keep apart, with the points that they enclose.
pub(super) struct Group {
    pub(super) color: Color,
    pub(super) stones: PointSet,
    /// The stones and their eye spaces.
    pub(super) points: PointSet,
    /// Sets of chains that can join up over neutral points, at no cost in eyes or territory.
    walls: Vec<PointSet>,
}

impl Group {
    /// The groups of a board that has only living stones.
    pub(super) fn all(board: &Board, links: &ByColor<PointSet>) -> Vec<Self> {
        let roam = ByColor::from_fn(|color| {
            let own = board.stones(color);
            own.spread(&(own | (board.empty() - links[color.opponent()])))
        });
        // The opponent gets as far as a link, which is therefore no part of an eye.
        let held = ByColor::from_fn(|color| {
            let rival = roam[color.opponent()];
            roam[color] - rival - (rival.adjacent() & links[color])
        });
        let neutral = board.empty() - held.black - held.white;

        let mut groups = Vec::new();
        for color in Color::BOTH {
            for range in roam[color].components() {
                let stones = range & board.stones(color);
                let walls = (stones | (range & neutral)).components().map(|wall| wall & stones);
                let walls = walls.filter(|wall| !wall.is_empty()).collect();
                groups.push(Self { color, stones, points: range & held[color], walls });
            }
        }
        groups
    }

    pub(super) fn eye_spaces(&self) -> impl Iterator<Item = PointSet> + use<> {
        (self.points - self.stones).components()
    }

    /// The ends of an eye space that are the only way between the stones around them.
    pub(super) fn false_points(&self, space: &PointSet) -> PointSet {
        (*space - space.touched(2)).filter(|point| {
            let sides = PointSet::from(point).adjacent() & self.points;
            let first = sides.iter().next();
            first.is_some_and(|side| !sides.is_subset(&self.joined_without(point, side)))
        })
    }

    /// The part of the group that holds together with `start` if `gap` is lost.
    pub(super) fn joined_without(&self, gap: Point, start: Point) -> PointSet {
        let rest = self.points - PointSet::from(gap);
        let mut joined = PointSet::from(start);
        loop {
            let touching = joined.spread(&rest);
            let walls = self.walls.iter().filter(|wall| wall.intersects(&touching));
            joined = walls.fold(touching, |all, wall| all | *wall);
            if joined == touching {
                return joined;
            }
        }
    }
}
