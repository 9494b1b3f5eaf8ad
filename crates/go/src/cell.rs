//! The grid that [`Chains`](crate::chains::Chains) works on. It has one shape for every board, with
//! a border all round, so that a neighbour is a constant step away and always exists.

use crate::{Color, Point, Size};

/// One column is both the left and the right border.
const STRIDE: usize = Size::MAX_LINES as usize + 1;
pub(crate) const CELLS: usize = STRIDE * (STRIDE + 1);
/// A table this long needs no bounds check on [`Cell::head`].
pub(crate) const HEADS: usize = Cell::HEAD as usize + 1;

/// What is on a cell, and which cell heads its chain. A cell with no stone heads itself, so that
/// counts can be kept for all four neighbours without asking which of them are stones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell(u16);

impl Cell {
    const HEAD: u16 = (1 << 10) - 1;
    const EMPTY: u16 = 1 << 10;
    const BLACK: u16 = 1 << 11;

    #[inline]
    pub(crate) fn border(at: usize) -> Self {
        Self(at as u16)
    }

    #[inline]
    pub(crate) fn empty(at: usize) -> Self {
        Self(at as u16 | Self::EMPTY)
    }

    #[inline]
    pub(crate) fn stone(color: Color, head: usize) -> Self {
        Self(head as u16 | Self::BLACK << color as u16)
    }

    #[inline]
    pub(crate) fn head(self) -> usize {
        usize::from(self.0 & Self::HEAD)
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0 & Self::EMPTY != 0
    }

    #[inline]
    pub(crate) fn holds(self, color: Color) -> bool {
        self.0 & Self::BLACK << color as u16 != 0
    }
}

/// Four 16-bit values in one word, one for each side of a point, so that a question is asked of
/// all four at once. An answer has the lowest bit set in each side that says yes.
#[derive(Clone, Copy)]
pub(crate) struct Sides(u64);

impl Sides {
    const EACH: u64 = 0x0001_0001_0001_0001;

    #[inline]
    pub(crate) fn new([a, b, c, d]: [u16; 4]) -> Self {
        Self(u64::from(a) | u64::from(b) << 16 | u64::from(c) << 32 | u64::from(d) << 48)
    }

    #[inline]
    pub(crate) fn of([a, b, c, d]: [Cell; 4]) -> Self {
        Self::new([a.0, b.0, c.0, d.0])
    }

    #[inline]
    pub(crate) fn empty(self) -> u64 {
        (self.0 / u64::from(Cell::EMPTY)) & Self::EACH
    }

    #[inline]
    pub(crate) fn holding(self, color: Color) -> u64 {
        (self.0 / u64::from(Cell::BLACK)) >> color as u32 & Self::EACH
    }

    /// The top bit of each value is ignored.
    #[inline]
    pub(crate) fn nonzero(self) -> u64 {
        const LOW: u64 = 0x7fff * Sides::EACH;
        ((self.0 & LOW) + LOW) >> 15 & Self::EACH
    }

    #[inline]
    pub(crate) fn other_than(self, cell: Cell) -> u64 {
        Self(self.0 ^ (u64::from(cell.0) * Self::EACH)).nonzero()
    }

    /// The cell on the first side that said yes, or any cell if none did.
    #[inline]
    pub(crate) fn first(self, answer: u64) -> Cell {
        Cell(self.0.wrapping_shr(answer.trailing_zeros()) as u16)
    }

    /// How many sides said yes.
    #[inline]
    pub(crate) fn count(answer: u64) -> u16 {
        (answer.wrapping_mul(Self::EACH) >> 48) as u16
    }
}

#[inline]
pub(crate) fn index(point: Point) -> usize {
    (usize::from(point.y) + 1) * STRIDE + usize::from(point.x) + 1
}

#[inline]
pub(crate) fn point(at: usize) -> Point {
    Point::new((at % STRIDE - 1) as u8, (at / STRIDE - 1) as u8)
}

#[inline]
pub(crate) fn around(at: usize) -> [usize; 4] {
    [at - STRIDE, at - 1, at + 1, at + STRIDE]
}

/// A stone's Zobrist key.
#[inline]
pub(crate) fn key(color: Color, at: usize) -> u64 {
    KEYS[at][color as usize]
}

/// The first outputs of SplitMix64.
static KEYS: [[u64; 2]; CELLS] = {
    let mut keys = [[0; 2]; CELLS];
    let mut count = 0;
    while count < 2 * CELLS {
        let mixed = (count as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        keys[count / 2][count % 2] = mixed ^ mixed >> 31;
        count += 1;
    }
    keys
};
