//! The rules as they are worded, with no thought for speed: a grid, a flood fill and a list of
//! every earlier grid. It shares no logic with the engine.

use hoshi_go::{Board, ByColor, Color, Illegal, Move, Point, Repetition, Rules};

type Grid = Vec<Vec<Option<Color>>>;

#[derive(Clone)]
pub struct Naive {
    rules: Rules,
    /// The start and the state after each move: the stones, and who is to move.
    states: Vec<(Grid, Color)>,
    last_pass: usize,
    pub captures: ByColor<u32>,
}

impl Naive {
    pub fn new(board: &Board, to_move: Color, rules: Rules) -> Self {
        let states = vec![(grid(board), to_move)];
        Self { rules, states, last_pass: 0, captures: ByColor::default() }
    }

    pub fn state(&self) -> &(Grid, Color) {
        self.states.last().unwrap()
    }

    pub fn play(&mut self, color: Color, next: Move) -> Result<(), Illegal> {
        let after = self.outcome(color, next)?;
        for side in Color::BOTH {
            let count = |grid: &Grid| grid.iter().flatten().filter(|&&at| at == Some(side)).count();
            let placed = usize::from(side == color && next != Move::Pass);
            self.captures[side.opponent()] +=
                (count(&self.state().0) + placed - count(&after)) as u32;
        }
        if next == Move::Pass {
            self.last_pass = self.states.len();
        }
        self.states.push((after, color.opponent()));
        Ok(())
    }

    pub fn outcome(&self, color: Color, next: Move) -> Result<Grid, Illegal> {
        let (before, to_move) = self.state();
        let mut grid = before.clone();
        let Move::Play(Point { x, y }) = next else { return Ok(grid) };
        let (x, y) = (usize::from(x), usize::from(y));
        let cell = grid.get_mut(y).and_then(|row| row.get_mut(x)).ok_or(Illegal::OffBoard)?;
        if cell.replace(color).is_some() {
            return Err(Illegal::Occupied);
        }
        for (x, y) in neighbors(&grid, x, y) {
            if grid[y][x] == Some(color.opponent()) {
                lift_if_breathless(&mut grid, x, y);
            }
        }
        let lost = lift_if_breathless(&mut grid, x, y);
        if lost == 1 || (lost > 1 && !self.rules.suicide) {
            return Err(Illegal::Suicide);
        }
        let previous = self.states.iter().rev().nth(1);
        if lost == 0 && color == *to_move && previous.is_some_and(|(old, _)| *old == grid) {
            return Err(Illegal::Ko);
        }
        let repeats = self.states.iter().any(|(old, mover)| match self.rules.repetition {
            Repetition::SimpleKo => false,
            Repetition::Positional => *old == grid,
            Repetition::Situational => *old == grid && *mover == color.opponent(),
            other => panic!("the naive engine does not know {other:?}"),
        });
        if repeats { Err(Illegal::Superko) } else { Ok(grid) }
    }

    pub fn is_endless_cycle(&self) -> bool {
        self.states[self.last_pass..].iter().filter(|&state| state == self.state()).count() >= 3
    }
}

pub fn grid(board: &Board) -> Grid {
    let row = |y| (0..board.size().width()).map(|x| board.get(Point::new(x, y))).collect();
    (0..board.size().height()).map(row).collect()
}

fn neighbors(grid: &Grid, x: usize, y: usize) -> Vec<(usize, usize)> {
    let around = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
    around.into_iter().filter(|&(x, y)| y < grid.len() && x < grid[0].len()).collect()
}

fn lift_if_breathless(grid: &mut Grid, x: usize, y: usize) -> usize {
    let mut chain = vec![(x, y)];
    let mut seen = 0;
    while let Some(&(from_x, from_y)) = chain.get(seen) {
        seen += 1;
        for near in neighbors(grid, from_x, from_y) {
            match grid[near.1][near.0] {
                None => return 0,
                stone if stone == grid[y][x] && !chain.contains(&near) => chain.push(near),
                Some(_) => {}
            }
        }
    }
    chain.iter().for_each(|&(x, y)| grid[y][x] = None);
    chain.len()
}
