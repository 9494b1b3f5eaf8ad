use hoshi_go::{Board, Color, Point, PointSet};

use super::Chain;
use super::reader::{CutShort, Reader, ways_out};

/// A chain with more liberties can fill one and stay out of the reader's reach.
const MAX_LIBERTIES: usize = 3;

/// Opposing chains that both live, because whoever fills a liberty of the other is captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Seki {
    /// The stones of both colours.
    pub stones: PointSet,
    /// The liberties that they share.
    pub shared: PointSet,
}

pub(super) fn find(board: &Board, chains: &[Chain], reader: &mut Reader) -> Vec<Seki> {
    let beside = |color| board.liberties(&board.stones(color));
    let mut shared = beside(Color::Black) & beside(Color::White);
    for chain in chains {
        if !(2..=MAX_LIBERTIES).contains(&chain.liberties.len()) {
            shared -= chain.liberties;
        }
    }

    let mut found: Vec<Seki> = Vec::new();
    for point in shared.iter() {
        let around = || chains.iter().filter(|chain| chain.liberties.contains(point));
        if reader.ask(|reader| is_stand_off(board, around(), reader)) != Some(true) {
            continue;
        }
        let stones = around().fold(PointSet::EMPTY, |all, chain| all | chain.stones);
        let mut seki = Seki { stones, shared: point.into() };
        for other in found.extract_if(.., |other| other.stones.intersects(&stones)) {
            seki.stones |= other.stones;
            seki.shared |= other.shared;
        }
        found.push(seki);
    }
    found
}

fn is_stand_off<'a>(
    board: &Board,
    chains: impl Iterator<Item = &'a Chain>,
    reader: &mut Reader,
) -> Result<bool, CutShort> {
    for chain in chains {
        if can_break_out(board, chain, reader)? {
            return Ok(false);
        }
        for liberty in chain.liberties.iter() {
            if can_approach(board, chain.color.opponent(), liberty, reader)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// Whether the chain can gain a liberty, or run on into open space.
fn can_break_out(board: &Board, chain: &Chain, reader: &mut Reader) -> Result<bool, CutShort> {
    let open = board.empty() - board.stones(chain.color).adjacent();
    for point in ways_out(board, chain) {
        let Some(after) = reader.play(board, chain.color, point)? else { continue };
        let liberties = after.liberties(&after.chains_at(&chain.stones));
        if liberties.len() > chain.liberties.len() || liberties.intersects(&open) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a stone here captures, survives, or kills by being captured.
fn can_approach(
    board: &Board,
    color: Color,
    point: Point,
    reader: &mut Reader,
) -> Result<bool, CutShort> {
    let Some(after) = reader.play(board, color, point)? else { return Ok(false) };
    let enemy = after.stones(color.opponent());
    if enemy != board.stones(color.opponent()) {
        return Ok(true);
    }
    let chase = reader.chase(&after, point, color.opponent())?;
    if !chase.captured {
        return Ok(true);
    }
    // The captors are left with the hole that the stones leave, and whatever else they have.
    let hole = PointSet::from(point).spread(&chase.end.empty());
    let captors = hole.adjacent().spread(&chase.end.stones(color.opponent()));
    Ok(chase.end.liberties(&captors).is_subset(&hole) && is_one_eye(&hole))
}

/// Whether one placement keeps a space from becoming two eyes: up to three points, the square and
/// pyramid fours, the bulky and crossed fives, and the rabbity six.
fn is_one_eye(space: &PointSet) -> bool {
    space.iter().map(PointSet::from).any(|vital| {
        let rest = *space - vital - vital.adjacent();
        rest.is_empty() || (rest.len() == 1 && (rest.adjacent() & *space).len() == 2)
    })
}
