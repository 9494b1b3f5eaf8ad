use hoshi_go::{Board, Color, Point, PointSet};

use super::Chain;
use super::reader::{Chase, Reader};

/// A chain that has to run from one atari into the next. If it is in atari, its owner moves first;
/// if it has two liberties, the opponent does, whoever's turn it is in the game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ladder {
    /// The colour of the chased chain.
    pub color: Color,
    /// Its stones as they stand.
    pub stones: PointSet,
    /// How the chase ends.
    pub outcome: LadderOutcome,
    /// Both sides' moves, to the capture or the escape. Empty if the outcome is unknown.
    pub path: Vec<(Color, Point)>,
    /// The ladder breakers: the owner's stones that an escaping chain joins, or that help it to
    /// capture a pursuer.
    pub breakers: PointSet,
}

/// How a ladder ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LadderOutcome {
    /// The chain is captured, whatever it tries.
    Captured,
    /// No run of ataris captures the chain.
    Escapes,
    /// Reading hit its bound.
    Unknown,
}

pub(super) fn find(board: &Board, chains: &[Chain], reader: &mut Reader) -> Vec<Ladder> {
    let short = chains.iter().filter(|chain| chain.liberties.len() <= 2);
    short.filter_map(|chain| read(board, chain, reader)).collect()
}

fn read(board: &Board, chain: &Chain, reader: &mut Reader) -> Option<Ladder> {
    let &Chain { color, stones, .. } = chain;
    let prey = stones.iter().next()?;
    let first = if chain.in_atari() { color } else { color.opponent() };
    let mut ladder = Ladder {
        color,
        stones,
        outcome: LadderOutcome::Unknown,
        path: Vec::new(),
        breakers: PointSet::EMPTY,
    };
    let Some(chase) = reader.ask(|reader| reader.chase(board, prey, first)) else {
        return Some(ladder);
    };
    // A chase that one answer settles is only an atari.
    chase.moves.iter().filter(|&&(mover, _)| mover == color).nth(1)?;

    if chase.captured {
        ladder.outcome = LadderOutcome::Captured;
    } else {
        ladder.outcome = LadderOutcome::Escapes;
        ladder.breakers = breakers(board, chain, &chase);
    }
    ladder.path = chase.moves.into_iter().rev().collect();
    Some(ladder)
}

fn breakers(board: &Board, prey: &Chain, chase: &Chase) -> PointSet {
    let hunter = prey.color.opponent();
    let played = chase.moves.iter().filter(|&&(mover, _)| mover == hunter).map(|&(_, at)| at);
    let taken = (board.stones(hunter) | played.collect()) - chase.end.stones(hunter);
    let helpers = chase.end.chains_at(&prey.stones) | taken.adjacent();
    helpers & (board.stones(prey.color) - prey.stones)
}
