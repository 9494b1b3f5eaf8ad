//! What is remembered of each move, for undoing it and for knowing a repeat of it.

use std::sync::Arc;

use crate::clock::{Millis, Remaining};

const PAGE: usize = 8;

/// What is kept of one move beside its point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoveNote {
    /// The mover's clock after the move.
    pub clock: Remaining,
    pub lag_quota: Millis,
    pub sequence: u32,
    /// The position that the move answered.
    pub answered: u32,
}

/// A list whose copies share their full pages, since every move is made on a copy of its game.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    full: Arc<Vec<Arc<[MoveNote; PAGE]>>>,
    open: [MoveNote; PAGE],
    len: usize,
}

impl Notes {
    /// The number of notes.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The note of the move with this index, from 0.
    pub fn get(&self, index: usize) -> Option<MoveNote> {
        (index < self.len).then(|| self.page(index / PAGE)[index % PAGE])
    }

    /// The notes in the order of their moves.
    pub fn iter(&self) -> impl Iterator<Item = MoveNote> {
        (0..).map_while(|index| self.get(index))
    }

    pub(super) fn push(&mut self, note: MoveNote) {
        self.open[self.len % PAGE] = note;
        self.len += 1;
        if self.len.is_multiple_of(PAGE) {
            Arc::make_mut(&mut self.full).push(Arc::new(self.open));
        }
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
        self.open = *self.page(self.len / PAGE);
        Arc::make_mut(&mut self.full).truncate(self.len / PAGE);
    }

    fn page(&self, number: usize) -> &[MoveNote; PAGE] {
        self.full.get(number).map_or(&self.open, |page| page)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sequences(notes: &Notes) -> Vec<u32> {
        notes.iter().map(|note| note.sequence).collect()
    }

    #[test]
    fn a_copy_can_be_cut_anywhere_and_go_on_without_touching_the_original() {
        let note = |sequence| MoveNote { sequence, ..MoveNote::default() };
        let mut original = Notes::default();
        (0..20).for_each(|sequence| original.push(note(sequence)));
        for kept in 0..=20 {
            let mut copy = original.clone();
            copy.truncate(kept as usize);
            (100..110).for_each(|sequence| copy.push(note(sequence)));
            assert_eq!(sequences(&copy), Vec::from_iter((0..kept).chain(100..110)));
        }
        assert_eq!(sequences(&original), Vec::from_iter(0..20));
    }
}
