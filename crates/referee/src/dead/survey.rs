//! Plays a position out many times, and tallies who ends up with each point.

use hoshi_go::{Board, ByColor, Color, Move, Point, PointSet, Position};

use super::dice::Dice;
use super::grid::{At, Cell, Grid, NOWHERE};
use super::policy;

pub(super) struct Survey {
    start: Grid,
    grid: Grid,
    to_move: Cell,
    dice: Dice,
    points: Vec<At>,
    playouts: u32,
    /// For each cell, the playouts that each colour ended with it.
    owned: Vec<ByColor<u32>>,
}

impl Survey {
    pub(super) fn new(position: &Position, in_play: &PointSet) -> Self {
        let board: &Board = position.board();
        let mut start = Grid::new(board, in_play);
        let to_move = position.to_move().into();
        let banned = |&point: &Point| {
            start.is_legal(to_move, start.at(point)) && position.check(Move::Play(point)).is_err()
        };
        start.ko = board.empty().iter().find(banned).map_or(NOWHERE, |point| start.at(point));
        Self {
            grid: start.clone(),
            to_move,
            dice: Dice::new(),
            points: board.size().points().iter().map(|point| start.at(point)).collect(),
            playouts: 0,
            owned: vec![ByColor::default(); start.cells()],
            start,
        }
    }

    /// Adds playouts. `None` if cancelled.
    pub(super) fn run(&mut self, playouts: u32, cancelled: &dyn Fn() -> bool) -> Option<()> {
        for _ in 0..playouts {
            if cancelled() {
                return None;
            }
            self.play_out();
            self.tally();
        }
        Some(())
    }

    /// The share of playouts that ended with these points in `color`'s hands.
    pub(super) fn share(&self, color: Color, points: &PointSet) -> f32 {
        let owned: u32 = points.iter().map(|point| self.owned[self.start.at(point)][color]).sum();
        owned as f32 / (self.playouts as usize * points.len()).max(1) as f32
    }

    fn play_out(&mut self) {
        self.grid.reset(&self.start);
        let mut color = self.to_move;
        if self.playouts % 2 == 1 {
            self.grid.play(color, NOWHERE);
            color = color.opponent();
        }
        let (mut last, mut passes) = (NOWHERE, 0);
        for _ in 0..3 * self.points.len() {
            let ko = self.grid.ko;
            last = policy::choose(&self.grid, color, last, &mut self.dice);
            passes = if last == NOWHERE && ko == NOWHERE { passes + 1 } else { 0 };
            if passes == 2 {
                break;
            }
            self.grid.play(color, last);
            color = color.opponent();
        }
    }

    fn tally(&mut self) {
        self.playouts += 1;
        for &at in &self.points {
            let touches = |cell| self.grid.count_around(at, cell) > 0;
            let (black, white) = match self.grid.cell(at) {
                Cell::Empty => (touches(Cell::Black), touches(Cell::White)),
                stone => (stone == Cell::Black, stone == Cell::White),
            };
            self.owned[at].black += u32::from(black && !white);
            self.owned[at].white += u32::from(white && !black);
        }
    }
}
