//! The positions that a game has been through.
//!
//! Only hashes and moves are kept. A matching hash is a lead, which is confirmed by replaying the
//! moves, so a collision costs time and never refuses a legal move.

use crate::chains::Chains;
use crate::{Board, Color, Move, PointSet};

const FILTER_WORDS: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct History {
    start: Board,
    moves: Vec<(Color, Move)>,
    /// One for the start, and one after each move.
    hashes: Vec<u64>,
    /// A bit for each hash seen, which spares most look-ups the scan of `hashes`.
    filter: [u64; FILTER_WORDS],
    /// The points that have ever held a stone. A stone elsewhere makes a new position.
    used: PointSet,
}

impl History {
    pub(crate) fn new(start: &Chains) -> Self {
        let mut history = Self {
            start: *start.board(),
            moves: Vec::new(),
            hashes: Vec::new(),
            filter: [0; FILTER_WORDS],
            used: start.board().occupied(),
        };
        history.remember(start.hash());
        history
    }

    pub(crate) fn start(&self) -> &Board {
        &self.start
    }

    #[inline]
    pub(crate) fn moves(&self) -> &[(Color, Move)] {
        &self.moves
    }

    #[inline]
    pub(crate) fn used(&self) -> &PointSet {
        &self.used
    }

    #[inline]
    pub(crate) fn push(&mut self, color: Color, played: Move, hash_after: u64) {
        if let Move::Play(point) = played {
            self.used.insert(point);
        }
        self.moves.push((color, played));
        self.remember(hash_after);
    }

    /// `false` proves that no position so far has this hash.
    #[inline]
    pub(crate) fn may_contain(&self, hash: u64) -> bool {
        let (word, bit) = filter_bit(hash);
        self.filter[word] & bit != 0 && self.hashes.contains(&hash)
    }

    /// The numbers of moves after which the stones stood as in `now`, in rising order.
    pub(crate) fn occurrences<'a>(&'a self, now: &'a Chains) -> impl Iterator<Item = usize> + 'a {
        let mut replay = Chains::new(&self.start);
        let mut replayed = 0;
        self.leads(now.hash()).filter(move |&count| {
            for &(color, played) in &self.moves[replayed..count] {
                if let Move::Play(point) = played {
                    replay.place(color, point, &mut PointSet::default());
                }
            }
            replayed = count;
            replay.board() == now.board()
        })
    }

    /// The numbers of moves after which the position had this hash.
    pub(crate) fn leads(&self, hash: u64) -> impl Iterator<Item = usize> {
        let matching = move |(count, &seen): (usize, &u64)| (seen == hash).then_some(count);
        self.hashes.iter().enumerate().filter_map(matching)
    }

    #[inline]
    fn remember(&mut self, hash: u64) {
        let (word, bit) = filter_bit(hash);
        self.filter[word] |= bit;
        self.hashes.push(hash);
    }
}

#[inline]
fn filter_bit(hash: u64) -> (usize, u64) {
    ((hash >> 6) as usize % FILTER_WORDS, 1 << (hash % 64))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Point, Size};

    #[test]
    fn a_hash_collision_is_not_an_occurrence() {
        let empty = Chains::new(&Board::new(Size::STANDARD));
        let mut other = empty.clone();
        other.place(Color::Black, Point::new(3, 3), &mut PointSet::default());
        let mut history = History::new(&empty);
        history.push(Color::Black, Move::Play(Point::new(9, 9)), other.hash());

        assert!(history.may_contain(other.hash()));
        assert_eq!(history.occurrences(&other).count(), 0);
        assert_eq!(history.occurrences(&empty).collect::<Vec<_>>(), [0]);
    }
}
