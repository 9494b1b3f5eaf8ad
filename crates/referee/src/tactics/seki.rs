use hoshi_go::{Board, Color, Point, PointSet, Size};

use super::Chain;
use super::reader::{CutShort, Reader, ways_out};

/// A chain with more liberties can fill one and stay out of the reader's reach.
const MAX_LIBERTIES: usize = 3;
/// The most outside liberties that are filled, for one chain.
const MAX_OUTSIDE: usize = 4;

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
        if !(2..=MAX_LIBERTIES + MAX_OUTSIDE).contains(&chain.liberties.len()) {
            shared -= chain.liberties;
        }
    }

    let mut found: Vec<Seki> = Vec::new();
    for point in shared.iter() {
        let around: Vec<_> = chains.iter().filter(|it| it.liberties.contains(point)).collect();
        if reader.ask(|reader| is_seki(board, &around, reader)) != Some(true) {
            continue;
        }
        let stones = around.iter().fold(PointSet::EMPTY, |all, chain| all | chain.stones);
        let mut seki = Seki { stones, shared: point.into() };
        for other in found.extract_if(.., |other| other.stones.intersects(&stones)) {
            seki.stones |= other.stones;
            seki.shared |= other.shared;
        }
        found.push(seki);
    }
    found
}

/// Whether the chains stand off once their outside liberties are filled, and none can win the race
/// before that.
fn is_seki(board: &Board, chains: &[&Chain], reader: &mut Reader) -> Result<bool, CutShort> {
    for chain in chains {
        if can_break_out(board, chain, reader)? {
            return Ok(false);
        }
    }
    let filled = fill_outside(board, chains, reader)?;
    for &chain in chains {
        let inner = Chain { liberties: chain.liberties & filled.empty(), ..*chain };
        if !(2..=MAX_LIBERTIES).contains(&inner.liberties.len())
            || chains.iter().any(|rival| wins_race(&filled, rival, chain))
            || (filled != *board && can_break_out(&filled, &inner, reader)?)
        {
            return Ok(false);
        }
        for liberty in inner.liberties.iter() {
            if can_approach(&filled, chain.color.opponent(), liberty, reader)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// Fills each liberty that the chains do not share, where the opponent can do so safely.
fn fill_outside(board: &Board, chains: &[&Chain], reader: &mut Reader) -> Result<Board, CutShort> {
    let liberties = |color| {
        let own = chains.iter().filter(|chain| chain.color == color);
        own.fold(PointSet::EMPTY, |all, chain| all | chain.liberties)
    };
    let mut filled = *board;
    // One stone can make the next safe.
    for _ in 0..MAX_OUTSIDE {
        let before = filled;
        for color in Color::BOTH {
            let (own, theirs) = (liberties(color), liberties(color.opponent()));
            for point in ((theirs - own) & filled.empty()).iter() {
                let Some(after) = reader.play(&filled, color, point)? else { continue };
                let is_free = |filler: Chain| (filler.liberties - own - theirs).len() >= 2;
                if after.stones(color.opponent()) == filled.stones(color.opponent())
                    && Chain::at(&after, point).is_some_and(is_free)
                    && !reader.chase(&after, point, color.opponent())?.captured
                {
                    filled = after;
                }
            }
        }
        if filled == before {
            break;
        }
    }
    Ok(filled)
}

/// Whether `rival`, moving first, still has an outside liberty when it puts `prey` in atari, and
/// gets more than a single eye by the capture.
fn wins_race(filled: &Board, rival: &Chain, prey: &Chain) -> bool {
    let outside = (rival.liberties - filled.empty()).len();
    if rival.color == prey.color || outside + 1 < prey.liberties.len() {
        return false;
    }
    let captors = prey.stones.adjacent().spread(&filled.stones(rival.color));
    let is_inside = prey.liberties.is_subset(&filled.empty())
        && filled.liberties(&captors).is_subset(&prey.liberties);
    !(is_inside && is_one_eye(&prey.stones))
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
    Ok(chase.end.liberties(&captors).is_subset(&hole)
        && (is_one_eye(&hole) || is_bent_four(&hole, board.size())))
}

/// Bent four in the corner, where a placement starts a ko for the whole group.
fn is_bent_four(space: &PointSet, size: Size) -> bool {
    let is_bend = |point| {
        size.neighbors(point).count() == 2 && size.neighbors(point).all(|it| space.contains(it))
    };
    space.len() == 4 && space.iter().any(is_bend)
}

/// Whether one placement keeps a space from becoming two eyes: up to three points, the square and
/// pyramid fours, the bulky and crossed fives, and the rabbity six.
fn is_one_eye(space: &PointSet) -> bool {
    space.iter().map(PointSet::from).any(|vital| {
        let rest = *space - vital - vital.adjacent();
        rest.is_empty() || (rest.len() == 1 && (rest.adjacent() & *space).len() == 2)
    })
}
