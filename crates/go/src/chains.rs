//! A board that keeps its chains and their liberties up to date as stones are placed.
//!
//! Liberties are counted once for each stone that touches them. That count is cheap to keep, is
//! zero exactly when the true count is, and equals a point's contacts with a chain exactly when
//! that point is the chain's last liberty.

use crate::{Board, Color, Point, PointSet};

#[derive(Clone, Debug)]
pub(crate) struct Chains {
    board: Board,
    /// Rows of `stride` cells inside a border. One column is both the left and the right edge.
    cells: Vec<Cell>,
    stride: usize,
    hash: u64,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    content: Content,
    point: Point,
    /// The cell that speaks for this stone's chain; 0, a border cell, where there is no stone.
    head: u16,
    /// The next stone in a ring through the chain.
    next: u16,
    /// At a head: the chain's contacts with empty points.
    liberties: u16,
    /// At a head: the chain's stones.
    stones: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Content {
    Stone(Color),
    Empty,
    Border,
}

/// What placing a stone would do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// The stone stays, whether or not it captures.
    Stays,
    /// The stone would have no liberty and no chain to join.
    LoneSuicide,
    /// The stone would take the last liberty of the chain that it joins.
    ChainSuicide,
}

impl Chains {
    pub(crate) fn new(board: &Board) -> Self {
        let size = board.size();
        let stride = usize::from(size.width()) + 1;
        let border = Cell {
            content: Content::Border,
            point: Point::new(0, 0),
            head: 0,
            next: 0,
            liberties: 0,
            stones: 0,
        };
        let cells = vec![border; (usize::from(size.height()) + 2) * stride + 1];
        let mut chains = Self { board: Board::new(size), cells, stride, hash: 0 };
        for y in 0..size.height() {
            for x in 0..size.width() {
                let point = Point::new(x, y);
                let at = chains.index(point);
                chains.cells[at] = Cell { content: Content::Empty, point, ..border };
            }
        }
        for color in Color::BOTH {
            board.stones(color).iter().for_each(|point| chains.add(color, point));
        }
        chains
    }

    #[inline]
    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    /// Equal boards have equal hashes. Unequal ones almost never do.
    #[inline]
    pub(crate) fn hash(&self) -> u64 {
        self.hash
    }

    /// `point` is on the board.
    #[inline]
    pub(crate) fn is_empty(&self, point: Point) -> bool {
        self.cells[self.index(point)].content == Content::Empty
    }

    /// Whether the stone on `point` stands alone with one liberty, as one that took a ko does.
    pub(crate) fn is_lone_stone_in_atari(&self, point: Point) -> bool {
        let head = &self.cells[usize::from(self.cells[self.index(point)].head)];
        head.stones == 1 && head.liberties == 1
    }

    /// `point` is empty.
    #[inline]
    pub(crate) fn effect(&self, color: Color, point: Point) -> Effect {
        let around = self.around(self.index(point)).map(|at| &self.cells[at]);
        if around.iter().fold(false, |any, cell| any | (cell.content == Content::Empty)) {
            return Effect::Stays;
        }
        let mut effect = Effect::LoneSuicide;
        for cell in around {
            let Content::Stone(owner) = cell.content else { continue };
            match (owner == color, self.is_last_liberty(cell.head, &around)) {
                (true, false) | (false, true) => return Effect::Stays,
                (true, true) => effect = Effect::ChainSuicide,
                (false, false) => {}
            }
        }
        effect
    }

    /// The hash that [`Self::place`] would leave, given the move's effect.
    pub(crate) fn hash_after(&self, color: Color, point: Point, effect: Effect) -> u64 {
        let (mut hash, loser) = match effect {
            Effect::Stays => (self.hash ^ key(color, point), color.opponent()),
            Effect::LoneSuicide | Effect::ChainSuicide => (self.hash, color),
        };
        let around = self.around(self.index(point)).map(|at| &self.cells[at]);
        for (side, cell) in around.iter().enumerate() {
            if cell.content == Content::Stone(loser)
                && self.is_last_liberty(cell.head, &around)
                && around[..side].iter().all(|earlier| earlier.head != cell.head)
            {
                let mut at = cell.head;
                for _ in 0..self.cells[usize::from(cell.head)].stones {
                    let stone = &self.cells[usize::from(at)];
                    hash ^= key(loser, stone.point);
                    at = stone.next;
                }
            }
        }
        hash
    }

    /// Places a stone on an empty point, then takes off the opponent's chains that have no
    /// liberty, or else its own. Adds them to `removed`, and says whose they were and how many.
    #[inline]
    pub(crate) fn place(
        &mut self,
        color: Color,
        point: Point,
        removed: &mut PointSet,
    ) -> (Color, u32) {
        self.add(color, point);
        let at = self.index(point);
        let mut captured = 0;
        for near in self.around(at) {
            let cell = self.cells[near];
            let breathless = self.cells[usize::from(cell.head)].liberties == 0;
            if breathless & (cell.content == Content::Stone(color.opponent())) {
                captured += self.lift(color.opponent(), cell.head, removed);
            }
        }
        let head = self.cells[at].head;
        if self.cells[usize::from(head)].liberties == 0 {
            return (color, self.lift(color, head, removed));
        }
        (color.opponent(), captured)
    }

    #[inline]
    fn add(&mut self, color: Color, point: Point) {
        let at = self.index(point);
        let around = self.around(at);
        let mut liberties = 0;
        for near in around {
            let cell = self.cells[near];
            liberties += u16::from(cell.content == Content::Empty);
            // Without a stone the head is the border cell 0, whose count nobody reads: no branch.
            let head = &mut self.cells[usize::from(cell.head)];
            head.liberties = head.liberties.wrapping_sub(1);
        }
        let content = Content::Stone(color);
        let own = at as u16;
        self.cells[at] = Cell { content, point, head: own, next: own, liberties, stones: 1 };
        for near in around {
            if self.cells[near].content == content {
                self.join(self.cells[at].head, self.cells[near].head);
            }
        }
        self.board.set(point, Some(color));
        self.hash ^= key(color, point);
    }

    fn join(&mut self, one: u16, other: u16) {
        if one == other {
            return;
        }
        let (mut large, mut small) = (usize::from(other), usize::from(one));
        if self.cells[large].stones < self.cells[small].stones {
            (large, small) = (small, large);
        }
        let joining = self.cells[small];
        let mut at = small;
        for _ in 0..joining.stones {
            self.cells[at].head = large as u16;
            at = usize::from(self.cells[at].next);
        }
        self.cells[small].next = self.cells[large].next;
        let head = &mut self.cells[large];
        head.next = joining.next;
        head.stones += joining.stones;
        head.liberties += joining.liberties;
    }

    #[cold]
    fn lift(&mut self, color: Color, head: u16, removed: &mut PointSet) -> u32 {
        let stones = self.cells[usize::from(head)].stones;
        let mut at = usize::from(head);
        for _ in 0..stones {
            let cell = self.cells[at];
            self.cells[at] = Cell { content: Content::Empty, head: 0, ..cell };
            for near in self.around(at) {
                let head = usize::from(self.cells[near].head);
                self.cells[head].liberties = self.cells[head].liberties.wrapping_add(1);
            }
            self.board.set(cell.point, None);
            self.hash ^= key(color, cell.point);
            removed.insert(cell.point);
            at = usize::from(cell.next);
        }
        u32::from(stones)
    }

    #[inline]
    fn is_last_liberty(&self, head: u16, around: &[&Cell; 4]) -> bool {
        let contacts = around.iter().filter(|cell| cell.head == head).count();
        usize::from(self.cells[usize::from(head)].liberties) == contacts
    }

    #[inline]
    fn index(&self, point: Point) -> usize {
        (usize::from(point.y) + 1) * self.stride + usize::from(point.x) + 1
    }

    #[inline]
    fn around(&self, at: usize) -> [usize; 4] {
        [at - self.stride, at - 1, at + 1, at + self.stride]
    }
}

/// A stone's Zobrist key: its colour and point, scrambled as SplitMix64 does.
#[inline]
fn key(color: Color, point: Point) -> u64 {
    let stone = 1 << 20 | (color as u64) << 16 | u64::from(point.y) << 8 | u64::from(point.x);
    let mixed = stone.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
