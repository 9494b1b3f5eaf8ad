//! Shares a fixed amount of reading among the groups that need it.

use hoshi_go::{Color, Position};

use super::groups::{CRAMPED, Group, Outlook};
use crate::search::{Playout, Reading};

/// The moves that all the reading of one position may take.
const BUDGET: usize = 120_000;
/// The moves that a reading gets at first. Each further round doubles them.
const FIRST_ROUND: usize = 1_000;
/// More groups than this are in doubt only in the middle of a game.
const MOST_GROUPS: usize = 12;
/// Among more empty points than this, the budget buys less from a search than the survey gave.
const MOST_ROOM: usize = 30;
/// Among so few, playouts can be wrong with one voice, and a check costs little. A group that
/// would be lifted is checked in somewhat more room.
const ALWAYS_READ: usize = 8;

/// Gives an outlook to each group whose `chances` of death leave doubt. `None` if cancelled.
pub(super) fn read(
    position: &Position,
    groups: &mut [Group],
    chances: &[f32],
    cancelled: &dyn Fn() -> bool,
) -> Option<()> {
    let mut cases: Vec<Case> = (groups.iter_mut().zip(chances))
        .filter(|&(ref group, &chance)| match chance {
            ..0.02 => group.room <= ALWAYS_READ,
            ..=0.98 => group.room <= MOST_ROOM,
            _ => group.room <= CRAMPED,
        })
        .take(MOST_GROUPS)
        .map(|(group, &expected)| Case::new(position, group, expected))
        .collect();
    let (mut left, mut round) = (BUDGET, FIRST_ROUND);
    while !cases.is_empty() && left >= 2 * cases.len() * FIRST_ROUND {
        let moves = round.min(left / (2 * cases.len()));
        for case in &mut cases {
            case.deepen(moves, cancelled)?;
            left -= 2 * moves;
        }
        cases.retain(|case| !case.is_closed(round));
        round *= 2;
    }
    Some(())
}

/// A search for the share of a group that can be captured.
pub(super) fn capture(position: &Position, group: &Group, first: Color) -> Reading {
    let attacker = group.color.opponent();
    let playout = Playout::new(position, &group.arena);
    let target: Vec<_> = group.stones.iter().map(|point| playout.grid().at(point)).collect();
    let goal = move |end: &Playout| {
        let taken = target.iter().filter(|&&at| end.owner(at) == attacker.into());
        taken.count() as f32 / target.len() as f32
    };
    Reading::new(playout, Box::new(goal), attacker, first)
}

/// A group, read with each player to start.
struct Case<'a> {
    group: &'a mut Group,
    /// Its chance of death before any reading.
    expected: f32,
    attacked: Reading,
    defended: Reading,
}

impl<'a> Case<'a> {
    fn new(position: &Position, group: &'a mut Group, expected: f32) -> Self {
        let attacker = group.color.opponent();
        let reading = |first| capture(position, group, first);
        Self { attacked: reading(attacker), defended: reading(group.color), group, expected }
    }

    fn deepen(&mut self, moves: usize, cancelled: &dyn Fn() -> bool) -> Option<()> {
        self.attacked.deepen(moves, cancelled)?;
        self.defended.deepen(moves, cancelled)?;
        self.group.outlook = Some(self.outlook());
        Some(())
    }

    fn outlook(&self) -> Outlook {
        Outlook { attacked: self.attacked.success(), defended: self.defended.success() }
    }

    /// A short reading is enough to confirm what was expected, but not to overturn it.
    fn is_closed(&self, round: usize) -> bool {
        let Outlook { attacked, defended } = self.outlook();
        let lives = self.expected < 0.25 && attacked < 0.25;
        let dies = self.expected > 0.75 && defended > 0.75;
        let is_clear = |loss| !(0.1..0.9).contains(&loss);
        lives || dies || (round >= 4 * FIRST_ROUND && is_clear(attacked) && is_clear(defended))
    }
}
