use hoshi_go::{Board, ByColor, Color, Point, PointSet, UnconditionalLife};

use super::{Chain, Seki};

/// A larger space is territory rather than an eye.
const MAX_POINTS: usize = 7;

/// A small space that one colour encloses. A false point of a larger space is an eye of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Eye {
    /// Whose stones enclose it.
    pub color: Color,
    /// Its points, those under dead stones included.
    pub points: PointSet,
    /// `false` if the opponent holds the diagonals that the stones around it need to connect.
    pub real: bool,
}

pub(super) fn find(
    board: &Board,
    chains: &[Chain],
    life: &ByColor<UnconditionalLife>,
    sekis: &[Seki],
) -> Vec<Eye> {
    // Stones in unconditional territory are as good as captured: they spoil no eye.
    let board = board.without(&(life.black.territory | life.white.territory));
    let living =
        sekis.iter().fold(life.black.stones | life.white.stones, |all, it| all | it.stones);
    let dead = |color| dead_inside(&board, chains, color, &living);
    let board = board.without(&(dead(Color::Black) | dead(Color::White)));
    let mut eyes = Vec::new();
    for space in board.empty().components().filter(|space| space.len() <= MAX_POINTS) {
        let wall = space.adjacent() & board.occupied();
        let owns = |&color: &Color| !wall.is_empty() && wall.is_subset(&board.stones(color));
        let Some(color) = Color::BOTH.into_iter().find(owns) else { continue };

        let is_safe = wall.is_subset(&life[color].stones);
        let false_points: PointSet =
            space.iter().filter(|&point| !is_safe && is_cut(&board, color, point)).collect();
        let real = (space - false_points).components();
        eyes.extend(real.map(|points| Eye { color, points, real: true }));
        eyes.extend(false_points.iter().map(|at| Eye { color, points: at.into(), real: false }));
    }
    eyes
}

/// The opponent's stones in small spaces that `color` encloses, unless they have an eye of their own
/// or could capture a part of the wall first.
fn dead_inside(board: &Board, chains: &[Chain], color: Color, living: &PointSet) -> PointSet {
    let (empty, theirs) = (board.empty(), board.stones(color.opponent()));
    let mut dead = PointSet::EMPTY;
    for space in (empty | theirs).components().filter(|space| space.len() <= MAX_POINTS) {
        let inside = space & theirs;
        if inside.is_empty() || inside.intersects(living) {
            continue;
        }
        let wall = space.adjacent().spread(&board.stones(color));
        let liberties = |stones: PointSet| {
            let among = chains.iter().filter(move |chain| chain.stones.intersects(&stones));
            among.map(|chain| chain.liberties.len())
        };
        let needed = liberties(inside).fold(2, usize::max);
        let has_eye = (space & empty).components().any(|gap| !gap.adjacent().intersects(&wall));
        // Of two chains that enclose each other, the smaller is the one inside.
        let is_prey =
            |part: PointSet| part.len() <= inside.len() && board.liberties(&part).is_subset(&space);
        let holds = wall.len() > inside.len() && !wall.components().any(is_prey);
        if holds && !has_eye && liberties(wall).all(|count| count >= needed) {
            dead |= inside;
        }
    }
    dead
}

/// Whether the opponent parts the stones beside `point` on two diagonals, or on one at the edge.
fn is_cut(board: &Board, color: Color, point: Point) -> bool {
    let own = board.stones(color);
    let step = |x, y| Point::new(point.x.wrapping_add_signed(x), point.y.wrapping_add_signed(y));
    let cuts = [(-1, -1), (1, -1), (-1, 1), (1, 1)].into_iter().filter(|&(x, y)| {
        let (one, other) = (step(x, 0), step(0, y));
        board.get(step(x, y)) == Some(color.opponent())
            && own.contains(one)
            && own.contains(other)
            && !PointSet::from(one).spread(&own).contains(other)
    });
    let on_edge = board.size().neighbors(point).count() < 4;
    cuts.count() >= if on_edge { 1 } else { 2 }
}
