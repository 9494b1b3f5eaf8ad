//! Looks for a way for the loser to turn the result by playing first.
//!
//! Beginners often pass with a cut or a shortage of liberties left in the winner's wall. Playouts
//! hit on such a thing only now and then, so each place where they did is read out, with the
//! result of the game as the goal.

use std::cmp::Reverse;

use hoshi_go::{ByColor, Color, PointSet, Position};

use super::groups::{CRAMPED, arena};
use super::survey::{PLAYOUTS, Survey};
use crate::search::{Playout, Reading};

/// The moves that all the places of one position may take.
const BUDGET: usize = 120_000;
/// The first round of a reading gets about so many playouts. Each further one doubles the total.
const FIRST_ROUND: usize = 100;
const ROUNDS: u8 = 6;
/// Among more empty points than this, the winner's blunders make a search overrate the loser.
const NARROW: usize = 25;
/// The success from which a threat is taken for real, in a narrow arena and in a wide one.
const REAL: (f32, f32) = (0.5, 0.75);
/// A dead group of so many stones, with no more than so many empty points, is always read.
const CAPTIVE: (usize, usize) = (6, 8);
/// What a gain that falls just short is worth to the search, to lead it towards a larger one.
const NEAR_MISS: f32 = 0.2;
/// A gain this large is the capture of a group, and takes the dame round it too.
const CAPTURE: i32 = 8;

/// The count that the loser has to overturn.
pub(super) struct Lead<'a> {
    pub(super) position: &'a Position,
    pub(super) survey: &'a Survey,
    pub(super) loser: Color,
    pub(super) dead: PointSet,
    /// Each colour's living stones, and the points that they surround.
    pub(super) held: ByColor<PointSet>,
    /// These are no gain by themselves, since who gets them is a matter of turns.
    pub(super) dame: PointSet,
    /// The gain that changes the result. A point that changes hands is worth two.
    pub(super) needed: usize,
}

impl Lead<'_> {
    /// Whether reading finds a move that overturns it. `None` if cancelled.
    pub(super) fn is_threatened(&self, cancelled: &dyn Fn() -> bool) -> Option<bool> {
        let mut left = BUDGET;
        for arena in self.arenas() {
            let mut reading = self.reading(&arena);
            let room = (arena & self.position.board().empty()).len();
            let mut total = 0;
            for round in 0..ROUNDS {
                let moves = total.max(FIRST_ROUND * (room + 5)).min(left);
                reading.deepen(moves, cancelled)?;
                (total, left) = (total + moves, left - moves);
                if left == 0 || is_clear(reading.success(), round, room) {
                    break;
                }
            }
            if reading.success() > if room <= NARROW { REAL.0 } else { REAL.1 } {
                return Some(true);
            }
            if left == 0 {
                break;
            }
        }
        Some(false)
    }

    /// The places where the winner could lose enough, the likeliest first.
    fn arenas(&self) -> Vec<PointSet> {
        let (board, winner) = (self.position.board(), self.loser.opponent());
        let is_enough = |points: &PointSet| 2 * points.len() >= self.needed;
        let shared = board.size().points() - self.held.black - self.held.white;
        let mut losses = Vec::new();
        for playout in 0..PLAYOUTS {
            let is_lost = |&point: &_| self.survey.owned(winner, point) >> playout & 1 == 0;
            let is_won = |&point: &_| self.survey.owned(self.loser, point) >> playout & 1 == 1;
            let lost: PointSet = self.held[winner].iter().filter(is_lost).collect();
            let swing = lost.spread(&(lost | shared.iter().filter(is_won).collect()));
            let worth = |part: &PointSet| part.len() + (*part & lost).len();
            losses.extend(swing.components().filter(|part| worth(part) >= self.needed));
        }
        // What is lost in one playout alone is mostly a blunder.
        let (mut once, mut weak) = (PointSet::EMPTY, PointSet::EMPTY);
        for &lost in &losses {
            (once, weak) = (once | lost, weak | (once & lost));
        }
        // Playouts can miss with one voice how a group with little room lives.
        let loose = board.empty() | self.dead;
        for area in (self.dead & self.held[winner]).spread(&loose).components().filter(is_enough) {
            if (area & self.dead).len() >= CAPTIVE.0 && (area - self.dead).len() <= CAPTIVE.1 {
                weak |= area;
            }
        }

        let around = |points: PointSet| points | (points | points.adjacent()).spread(&loose);
        let mut regions: Vec<_> = around(weak).components().collect();
        // A real threat may show only once too, and in a cramped place it costs little to check.
        let is_cramped = |region: &PointSet| (*region & board.empty()).len() <= CRAMPED;
        regions
            .extend(around(once).components().filter(|it| is_cramped(it) && !it.intersects(&weak)));
        regions.retain(is_enough);
        let hits = |region: &PointSet| losses.iter().filter(|lost| lost.intersects(region)).count();
        regions.sort_by_cached_key(|region| Reverse(hits(region)));
        let living = |color| (board.stones(color) - self.dead).components();
        let walls: Vec<_> = Color::BOTH.into_iter().flat_map(living).collect();
        regions.iter().map(|region| arena(board, region, &walls, &loose)).collect()
    }

    /// The loser starts, and has the ko threats.
    fn reading(&self, arena: &PointSet) -> Reading {
        let (loser, needed) = (self.loser, self.needed as f32);
        let playout = Playout::new(self.position, arena).with_ko_threats(loser);
        let counted = *arena - self.dame;
        let cells = |points: PointSet| points.iter().map(|it| playout.grid().at(it)).collect();
        let [cells, dame]: [Vec<_>; 2] = [counted, *arena & self.dame].map(cells);
        let held = |color: Color| (self.held[color] & counted).len() as i32;
        let before = held(loser) - held(loser.opponent());
        let goal = move |end: &Playout| {
            let won = |cells: &[_]| -> i32 {
                cells.iter().map(|&at| end.owner(at).sign_for(loser.into())).sum()
            };
            let gain = won(&cells) - before;
            let share =
                (gain + if gain >= CAPTURE { won(&dame).max(0) } else { 0 }) as f32 / needed;
            if share >= 1.0 { 1.0 } else { NEAR_MISS * share.max(0.0) }
        };
        Reading::new(playout, Box::new(goal), loser, loser)
    }
}

/// Whether more reading is unlikely to change the answer. A narrow search can find its move late,
/// so it is dropped only while it shows next to nothing. A wide one only ever sobers up.
fn is_clear(success: f32, round: u8, room: usize) -> bool {
    let fails = match room {
        ..=NARROW => round >= 1 && success < 0.08 + 0.03 * f32::from(round),
        _ => success < 0.5,
    };
    fails || (round >= 2 && success > 0.85)
}
