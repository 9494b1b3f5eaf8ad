//! The moves that a playout leaves alone, so that eyes stay eyes and a seki stays a seki.

use super::eyes;
use super::few::Few;
use super::grid::{At, Cell, Grid};

/// The most liberties that [`liberties_after`] tells apart.
const PLENTY: usize = 4;

/// Whether a move is legal and does its player no plain harm.
#[inline]
pub(super) fn is_sensible(grid: &Grid, color: Cell, at: At) -> bool {
    if grid.cell(at) != Cell::Empty {
        return false;
    }
    if grid.count_around(at, Cell::Empty) >= 2 {
        return true;
    }
    if eyes::is_enclosed(grid, color, at) {
        return must_connect(grid, color, at) && liberties_after(grid, color, at) >= 2;
    }
    grid.is_legal(color, at)
        && (captures(grid, color, at)
            || liberties_after(grid, color, at) >= 2
            || is_useful_sacrifice(grid, color, at))
}

#[inline]
pub(super) fn captures(grid: &Grid, color: Cell, at: At) -> bool {
    let falls = |near| grid.cell(near) == color.opponent() && grid.liberty_count(near) == 1;
    grid.around(at).into_iter().any(falls)
}

/// The liberties of a stone played here, up to [`PLENTY`]. Of the points that it would clear,
/// only those beside it are counted.
#[inline]
pub(super) fn liberties_after(grid: &Grid, color: Cell, at: At) -> usize {
    let around = grid.around(at);
    if around.into_iter().any(|near| grid.cell(near) == color && grid.liberty_count(near) > PLENTY)
    {
        return PLENTY;
    }
    let mut free = Few::<PLENTY>::new();
    for near in around {
        match grid.cell(near) {
            Cell::Empty => free.add(near),
            Cell::Edge => {}
            own if own == color => {
                grid.liberties(near).filter(|&other| other != at).for_each(|other| free.add(other));
            }
            _ if grid.liberty_count(near) == 1 => free.add(near),
            _ => {}
        }
    }
    free.len()
}

/// Whether an enclosed point is a gap to fill, rather than an eye to keep.
fn must_connect(grid: &Grid, color: Cell, at: At) -> bool {
    if !eyes::is_false(grid, color, at) {
        return false;
    }
    let chains = grid.chains_around(at, color);
    // Chains that each touch a second eye lose nothing by waiting, and may be alive as they are.
    let has_other_eye = |&chain: &At| {
        grid.liberties(chain).any(|other| other != at && eyes::is_enclosed(grid, color, other))
    };
    chains.len() > 1 && !chains.iter().all(has_other_eye)
}

/// Whether putting one's own stones in atari can cost the opponent an eye.
fn is_useful_sacrifice(grid: &Grid, color: Cell, at: At) -> bool {
    let friends = grid.chains_around(at, color);
    if friends.is_empty() {
        return true;
    }
    let mut shape = Few::<7>::new();
    shape.add(at);
    for &friend in friends.iter() {
        if grid.size(friend) > 5 {
            return false;
        }
        grid.stones(friend).for_each(|stone| shape.add(stone));
    }
    if !eyes::is_nakade(grid, &shape) {
        return false;
    }
    let mut space = Few::<8>::new();
    let mut walls = Few::<8>::new();
    for &stone in shape.iter() {
        for near in grid.around(stone) {
            match grid.cell(near) {
                Cell::Empty => space.add(near),
                cell if cell == color.opponent() => walls.add(grid.head(near)),
                _ => {}
            }
        }
    }
    space.add(at);
    // A chain that can get out by its other liberty should do that instead.
    if space.iter().any(|&other| {
        other != at
            && liberties_after(grid, color, other) >= 2
            && grid.chains_around(other, color).iter().any(|&chain| friends.has(chain))
    }) {
        return false;
    }
    // The capture would give an eye to a wall that has one already.
    let has_eye = |&wall: &At| {
        grid.liberties(wall).any(|other| {
            eyes::is_enclosed(grid, color.opponent(), other)
                && !eyes::is_false(grid, color.opponent(), other)
        })
    };
    shape.len() == 2 || !walls.iter().any(has_eye)
}
