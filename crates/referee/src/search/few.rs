//! A short list of cells on the stack.

use std::ops::Deref;

/// A cell's index, in rows inside a border. One column is both the left and the right edge.
pub(crate) type At = usize;

/// A short list of distinct cells that never allocates. Once full, it ignores new ones.
#[derive(Clone, Copy)]
pub(super) struct Few<const N: usize> {
    cells: [At; N],
    len: usize,
}

impl<const N: usize> Few<N> {
    pub(super) fn new() -> Self {
        Self { cells: [0; N], len: 0 }
    }

    #[inline]
    pub(super) fn add(&mut self, at: At) {
        if self.len < N && !self.has(at) {
            self.cells[self.len] = at;
            self.len += 1;
        }
    }

    /// For so few cells, a plain loop beats the slice's own search.
    #[inline]
    #[expect(clippy::manual_contains)]
    pub(super) fn has(&self, at: At) -> bool {
        self.iter().any(|&cell| cell == at)
    }

    pub(super) fn is_full(&self) -> bool {
        self.len == N
    }
}

impl<const N: usize> Deref for Few<N> {
    type Target = [At];

    #[inline]
    fn deref(&self) -> &[At] {
        &self.cells[..self.len]
    }
}

impl<const N: usize> FromIterator<At> for Few<N> {
    fn from_iter<I: IntoIterator<Item = At>>(cells: I) -> Self {
        let mut few = Self::new();
        cells.into_iter().for_each(|at| few.add(at));
        few
    }
}
