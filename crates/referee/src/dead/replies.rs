//! A board whose last move is a stone is in mid-fight, while the marking takes play to be over.

use hoshi_go::{Move, Point, PointSet, Position};

/// Each costs a whole judgement.
const MOST: usize = 6;
/// For all of them together. A fight that needs more has no sure winner.
pub(super) const PLAYOUTS: u32 = 640;

/// The positions after the likeliest answers to the last stone: captures and escapes from atari,
/// then that stone's liberties, each kind nearest first. None after a pass.
pub(super) fn to_last_stone(position: &Position) -> Vec<Position> {
    let Some(&(_, Move::Play(last))) = position.moves().last() else { return Vec::new() };
    let board = position.board();
    let chains = board.stones(position.to_move()).components();
    let chains = chains.chain(board.stones(position.to_move().opponent()).components());
    let liberties = chains.map(|chain| board.liberties(&chain));
    let urgent = liberties
        .filter(|liberties| liberties.len() == 1)
        .fold(PointSet::EMPTY, |all, one| all | one);
    let near = board.liberties(&board.chains_at(&last.into()));

    let mut points: Vec<Point> = ((urgent | near) & position.legal_points()).iter().collect();
    points.sort_by_key(|&point| {
        (!urgent.contains(point), point.x.abs_diff(last.x) + point.y.abs_diff(last.y))
    });
    let answered = |point| {
        let mut after = position.clone();
        after.play(Move::Play(point)).ok().map(|_| after)
    };
    points.into_iter().take(MOST).filter_map(answered).collect()
}
