//! Reads out one question by Monte Carlo tree search: can the attacker reach a goal?

use std::ops::Range;

use hoshi_go::Color;

use super::grid::{At, Cell, NOWHERE};
use super::playout::Playout;
use super::{eyes, priors};

/// A node gets its children on this visit.
const VISITS_TO_GROW: f32 = 2.0;
const MAX_NODES: usize = 100_000;
/// The visits after which a move's own results weigh as much as its results at any later turn.
const TRUST: f32 = 10.0;
const EXPLORATION: f32 = 0.08;
/// How strongly a move's prior raises or lowers its share of the exploration.
const PRIOR_WEIGHT: f32 = 4.0;
/// What setting up a playout costs, in moves.
const OVERHEAD: usize = 10;

/// How far the attacker has succeeded at the end of a playout, from 0 to 1.
pub(crate) type Goal = Box<dyn Fn(&Playout) -> f32>;

/// A search that can be deepened step by step.
pub(crate) struct Reading {
    playout: Playout,
    goal: Goal,
    attacker: Cell,
    first: Cell,
    nodes: Vec<Node>,
    path: Vec<usize>,
    /// For each cell, the first turn from some node on at which it was played.
    played: Vec<usize>,
}

struct Node {
    at: At,
    /// What the exploration of this move is multiplied by.
    weight: f32,
    children: Range<usize>,
    /// Results for the player of this move: when it was played here, and at any later turn.
    here: Mean,
    later: Mean,
}

#[derive(Clone, Copy)]
struct Mean {
    value: f32,
    count: f32,
}

impl Mean {
    fn add(&mut self, result: f32) {
        self.count += 1.0;
        self.value += (result - self.value) / self.count;
    }
}

impl Node {
    fn new(at: At, prior: f32) -> Self {
        let here = Mean { value: 0.5 + prior, count: 1.0 };
        let weight = (1.0 + PRIOR_WEIGHT * prior).max(0.0);
        Self { at, weight, children: 0..0, here, later: Mean { count: 3.0, ..here } }
    }

    /// `reach` grows slowly with the parent's visits.
    fn appeal(&self, reach: f32) -> f32 {
        let Self { here, later, weight, .. } = self;
        let borrowed = later.count / (later.count + here.count + later.count * here.count / TRUST);
        here.value + borrowed * (later.value - here.value) + reach * weight / here.count.sqrt()
    }
}

impl Reading {
    /// A search of the arena of `playout`, in which `first` starts.
    pub(crate) fn new(playout: Playout, goal: Goal, attacker: Color, first: Color) -> Self {
        Self {
            goal,
            attacker: attacker.into(),
            first: first.into(),
            nodes: vec![Node::new(NOWHERE, 0.0)],
            path: Vec::new(),
            played: vec![usize::MAX; playout.grid().cells()],
            playout,
        }
    }

    /// Reads on for about so many moves. `None` if cancelled.
    pub(crate) fn deepen(&mut self, moves: usize, cancelled: &dyn Fn() -> bool) -> Option<()> {
        let mut spent = 0;
        while spent < moves {
            if cancelled() {
                return None;
            }
            self.descend();
            self.playout.finish();
            self.learn();
            spent += self.playout.work() + 2 * self.path.len() + OVERHEAD;
        }
        Some(())
    }

    /// How far the attacker succeeds after the best first move, from 0 to 1.
    pub(crate) fn success(&self) -> f32 {
        let moves = self.nodes[self.nodes[0].children.clone()].iter();
        let best = moves.max_by(|one, other| one.here.count.total_cmp(&other.here.count));
        let value = best.map_or(0.5, |node| node.here.value);
        (if self.first == self.attacker { value } else { 1.0 - value }).clamp(0.0, 1.0)
    }

    fn descend(&mut self) {
        self.playout.restart(self.first);
        self.path.clear();
        let mut index = 0;
        loop {
            self.path.push(index);
            if self.playout.is_over() {
                return;
            }
            let node = &self.nodes[index];
            // Square roots are exact on every machine, as logarithms are not.
            let reach = EXPLORATION * node.here.count.sqrt().sqrt();
            if node.children.is_empty() && (index == 0 || node.here.count >= VISITS_TO_GROW) {
                self.grow(index);
            }
            let children = self.nodes[index].children.clone();
            let appeals = children.map(|child| (self.nodes[child].appeal(reach), child));
            let Some((_, best)) = appeals.max_by(|one, other| one.0.total_cmp(&other.0)) else {
                return;
            };
            self.playout.play(self.nodes[best].at);
            index = best;
        }
    }

    /// The tree tries what playouts will not, such as any self-atari, and may always pass.
    fn grow(&mut self, index: usize) {
        let start = self.nodes.len();
        if start >= MAX_NODES {
            return;
        }
        let hint = self.playout.answer().unwrap_or(NOWHERE);
        let (grid, color) = (self.playout.grid(), self.playout.to_move());
        self.nodes.push(Node::new(NOWHERE, priors::PASS));
        if hint != NOWHERE {
            self.nodes.push(Node::new(hint, priors::ANSWER));
        }
        for at in grid.open().iter().map(|&at| usize::from(at)) {
            if at != hint && !eyes::is_eye(grid, color, at) && grid.is_legal(color, at) {
                self.nodes.push(Node::new(at, priors::of(grid, color, at)));
            }
        }
        self.nodes[index].children = start..self.nodes.len();
    }

    fn learn(&mut self) {
        let success = (self.goal)(&self.playout);
        let for_first = if self.first == self.attacker { success } else { 1.0 - success };
        let moves = self.playout.moves();
        for turn in (0..=moves.len()).rev() {
            if let Some(&at) = moves.get(turn).filter(|&&at| at != NOWHERE) {
                self.played[at] = turn;
            }
            let Some(&index) = self.path.get(turn) else { continue };
            let result = if turn % 2 == 0 { for_first } else { 1.0 - for_first };
            self.nodes[index].here.add(1.0 - result);
            let children = self.nodes[index].children.clone();
            for child in &mut self.nodes[children] {
                let played = self.played[child.at];
                if played != usize::MAX && played % 2 == turn % 2 {
                    child.later.add(result);
                }
            }
        }
        moves.iter().for_each(|&at| self.played[at] = usize::MAX);
    }
}
