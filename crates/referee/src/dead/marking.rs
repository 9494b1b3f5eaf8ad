//! Chooses among the ways to mark the groups in doubt.
//!
//! Players pass when the board looks finished to them. So a marking is likely if play supports
//! it, and also if it leaves closed territories rather than wide areas that belong to nobody.

use hoshi_go::{Board, PointSet};

use super::areas::Areas;
use super::groups::Group;

/// Every marking of so many groups of one fight is weighed. A larger fight is taken in parts.
const MOST_GROUPS: usize = 6;
/// A shared area divides a marking's weight by its size, up to this. With no such limit, any
/// weak group on an unfinished board would be lifted to make it tidy.
const WIDEST_AREA: usize = 12;
/// The weight of a dead group that is not in the opponent's territory.
const DEAD_IN_THE_OPEN: f64 = 0.4;
/// The weight of a dead group that encloses ample room for two eyes. Playouts defend wide
/// territories badly, and players do not give them up unasked.
const DEAD_WITH_ROOM: f64 = 0.02;
/// The weight of a living group that touches no territory of its own.
const ALIVE_WITH_NOTHING: f64 = 0.5;

/// The likeliest marking, and how likely each group is to be dead.
pub(super) struct Marking {
    pub(super) dead: PointSet,
    pub(super) chances: Vec<f32>,
}

impl Marking {
    /// `lost` holds the stones that are dead beyond doubt. `None` if cancelled.
    pub(super) fn choose(
        board: &Board,
        lost: &PointSet,
        groups: &[Group],
        cancelled: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let chances: Vec<f32> = groups.iter().map(Group::chance_of_death).collect();
        let likely = groups
            .iter()
            .zip(&chances)
            .filter(|&(group, &chance)| chance > 0.5 && !group.is_spared);
        let dead = likely.fold(*lost, |all, (group, _)| all | group.stones);
        let mut marking = Self { dead, chances };

        let mut waiting: Vec<usize> = (0..groups.len()).collect();
        let clarity = |index: usize| (marking.chances[index] - 0.5).abs();
        waiting.sort_by(|&one, &other| clarity(one).total_cmp(&clarity(other)));
        while let Some(&first) = waiting.first() {
            if cancelled() {
                return None;
            }
            let meets = |index: &mut usize| groups[*index].arena.intersects(&groups[first].arena);
            let fight: Vec<usize> = waiting.extract_if(.., meets).take(MOST_GROUPS).collect();
            marking.settle(board, groups, &fight);
        }
        Some(marking)
    }

    fn settle(&mut self, board: &Board, groups: &[Group], fight: &[usize]) {
        let members = || fight.iter().map(|&index| &groups[index]);
        let others = members().fold(self.dead, |rest, group| rest - group.stones);
        let stones = members().fold(PointSet::EMPTY, |all, group| all | group.stones);
        let scene = stones.spread(&(board.empty() | others | stones));
        let mut best = 0.0;
        // The weight of all markings and of those that lift each group: first of any marking, and
        // then of those that may be proposed.
        let mut sums = [(0.0, [0.0; MOST_GROUPS]); 2];
        for choice in 0..1_u32 << fight.len() {
            let dies = |place: usize| choice >> place & 1 == 1;
            let dying = || members().enumerate().filter(|&(place, _)| dies(place));
            let dead = dying().fold(others, |all, (_, group)| all | group.stones);
            let weight = plausibility(board, &dead, &scene, members());
            let is_allowed = dying().all(|(_, group)| !group.is_spared);
            for (total, if_dead) in &mut sums[..=usize::from(is_allowed)] {
                *total += weight;
                dying().for_each(|(place, _)| if_dead[place] += weight);
            }
            if weight > best && is_allowed {
                (best, self.dead) = (weight, dead);
            }
        }
        // If a spared group lives, its rival in a race may not. So that one keeps the worse chance.
        for (place, &index) in fight.iter().enumerate() {
            let [any, allowed] = sums.map(|(total, if_dead)| if_dead[place] / total);
            self.chances[index] = any.max(allowed) as f32;
        }
    }
}

/// A marking's weight against others that differ from it only in `groups`, within `scene`.
fn plausibility<'a>(
    board: &Board,
    dead: &PointSet,
    scene: &PointSet,
    groups: impl Iterator<Item = &'a Group>,
) -> f64 {
    let Areas { enclosed, shared } = Areas::of(&board.without(dead), scene);
    // A lone shared point is an ordinary dame, and costs nothing.
    let wide = (shared & shared.adjacent()).components();
    let mut weight = wide.fold(1.0, |weight, area| weight / area.len().min(WIDEST_AREA) as f64);
    for group in groups {
        let chance = f64::from(group.chance_of_death());
        weight *= if group.stones.intersects(dead) {
            let is_enclosed = group.stones.is_subset(&enclosed[group.color.opponent()]);
            let chance = chance * if group.is_roomy { DEAD_WITH_ROOM } else { 1.0 };
            chance * if is_enclosed { 1.0 } else { DEAD_IN_THE_OPEN }
        } else {
            let has_territory = group.stones.adjacent().intersects(&enclosed[group.color]);
            (1.0 - chance) * if has_territory { 1.0 } else { ALIVE_WITH_NOTHING }
        };
    }
    weight
}
