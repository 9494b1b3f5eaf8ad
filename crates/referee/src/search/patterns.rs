//! The 3x3 shapes in which a contact move wants an answer: hane, cut, block and connection.

use std::sync::LazyLock;

use super::grid::{At, Cell, Grid};

/// The move is in the middle, and is urgent for both players. `X` and `O` are stones of either
/// colour, `x` and `o` anything but that stone, `#` is off the board and `?` is anything.
const SHAPES: [[&[u8; 3]; 3]; 13] = [
    // Hane.
    [b"XOX", b"...", b"???"],
    [b"XO.", b"...", b"?.?"],
    [b"XO?", b"X..", b"?.?"],
    [b"XOO", b"...", b"?.?"],
    // Cuts, and pushes between two stones.
    [b"XO?", b"O.o", b"?o?"],
    [b"XO?", b"O.X", b"???"],
    [b"XO?", b"O.O", b"?X?"],
    [b"?X?", b"O.O", b"ooo"],
    // Blocks and descents on the edge.
    [b"X.?", b"O.?", b"###"],
    [b"?X?", b"x.O", b"###"],
    [b"?XO", b"?.?", b"###"],
    [b"?OX", b"X.O", b"###"],
    [b"OX?", b"X.O", b"###"],
];

/// The eight cells round the middle, clockwise from the top left, as (row, column).
const RING: [(usize, usize); 8] = [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0)];

/// One bit for each ring of cells, at two bits a cell.
static URGENT: LazyLock<[u64; 1024]> = LazyLock::new(|| {
    let mut table = [0; 1024];
    for shape in SHAPES {
        for color in [Cell::Black, Cell::White] {
            for code in fillings(RING.map(|(row, column)| shape[row][column]), color) {
                for turns in 0..4 {
                    for image in [code, mirrored(code)].map(|code| code.rotate_left(4 * turns)) {
                        table[usize::from(image / 64)] |= 1 << (image % 64);
                    }
                }
            }
        }
    }
    table
});

#[inline]
pub(super) fn is_urgent(grid: &Grid, at: At) -> bool {
    let [up, left, right, down] = grid.around(at);
    let ring = [up - 1, up, up + 1, right, down + 1, down, down - 1, left];
    let code = ring.into_iter().fold(0, |code, at| code << 2 | grid.cell(at) as usize);
    URGENT[code / 64] >> (code % 64) & 1 == 1
}

/// Every ring that fits the signs, where `X` is `color`.
fn fillings(signs: [u8; 8], color: Cell) -> Vec<u16> {
    let fits = |sign, cell| match sign {
        b'X' => cell == color,
        b'O' => cell == color.opponent(),
        b'x' => cell != color,
        b'o' => cell != color.opponent(),
        b'.' => cell == Cell::Empty,
        b'#' => cell == Cell::Edge,
        _ => true,
    };
    signs.into_iter().fold(vec![0], |codes, sign| {
        [Cell::Empty, Cell::Black, Cell::White, Cell::Edge]
            .into_iter()
            .filter(|&cell| fits(sign, cell))
            .flat_map(|cell| codes.iter().map(move |code| code << 2 | cell as u16))
            .collect()
    })
}

/// The ring read the other way round from the same corner.
fn mirrored(code: u16) -> u16 {
    (0..8).fold(0, |image, cell| image << 2 | code >> (2 * cell) & 3).rotate_right(2)
}
