//! How well the count stands up if what is in doubt goes the loser's way.
//!
//! A wrong "sure" steals a game, so nothing that the winner might still gain is counted.

use hoshi_go::{Board, Color, Counting, Point, PointSet, Score};

use super::areas::Areas;
use super::borders::Borders;
use super::groups::Group;
use super::survey::{PLAYOUTS, Survey};

/// A board is barely begun until one point in so many has a stone.
const POINTS_PER_STONE: usize = 5;
/// A game is still in full swing while one point in so many is unsettled.
const POINTS_PER_UNSETTLED: usize = 8;
/// The points that a push through an open border may gain beyond the open area itself.
const OPEN_BORDER: usize = 3;

/// What the count rests on.
pub(super) struct Doubts<'a> {
    pub(super) board: &'a Board,
    pub(super) counting: Counting,
    pub(super) score: &'a Score,
    pub(super) areas: &'a Areas,
    pub(super) borders: &'a Borders,
    pub(super) survey: &'a Survey,
    /// Each group in doubt, with the confidence in its mark.
    pub(super) groups: &'a [(Group, f32)],
}

impl Doubts<'_> {
    /// From 0 to 1.
    pub(super) fn winner_confidence(&self) -> f32 {
        let confidence = match self.score.winner() {
            Some(winner) => self.holds_against(winner.opponent()),
            None => self.holds_against(Color::Black) * self.holds_against(Color::White),
        };
        let points = self.board.size().area();
        let is_unfinished = self.board.occupied().len() <= points.div_ceil(POINTS_PER_STONE)
            || self.borders.unsettled.len() * POINTS_PER_UNSETTLED > points;
        if is_unfinished { confidence.min(0.5) } else { confidence }
    }

    /// The chance that `rival` gains fewer points than would change the result.
    fn holds_against(&self, rival: Color) -> f32 {
        let needed = (self.score.margin().0 as usize).div_ceil(2).max(1);
        let from_groups = self.group_gains(rival, needed);

        let holder = rival.opponent();
        let in_groups =
            self.groups.iter().fold(PointSet::EMPTY, |all, (group, _)| all | group.stones);
        let held = (self.score.living[holder] - in_groups) | self.score.territory[holder];
        let is_loose = |&point: &Point| self.survey.share_of_point(rival, point) > 0.5;
        let mut gains = [self.small_gains(); PLAYOUTS as usize];
        let loose = held.iter().filter(is_loose).map(|point| (point, 2));
        for (point, worth) in loose.chain(self.borders.open.iter().map(|point| (point, 1))) {
            let won_in = self.survey.owned(rival, point);
            for (playout, gain) in gains.iter_mut().enumerate() {
                *gain += worth * (won_in >> playout & 1) as usize;
            }
        }
        let holds = gains.iter().flat_map(|&gain| &from_groups[..needed.saturating_sub(gain)]);
        (holds.fold(0.0, |sum, chance| sum + chance) / PLAYOUTS as f32).min(1.0)
    }

    /// What skill could still wring from the last moves, which playouts do not show.
    fn small_gains(&self) -> usize {
        let dame = self.borders.dame.len();
        let from_dame = match self.counting {
            // Filling dame can force a defence inside territory.
            Counting::Territory => dame >= 3,
            // Whoever starts on an odd number of them gets one more.
            _ => dame % 2 == 1,
        };
        usize::from(from_dame) + OPEN_BORDER * self.borders.unsettled.components().count()
    }

    /// For each gain below `needed`, the chance that wrongly marked groups give `rival` just that.
    fn group_gains(&self, rival: Color, needed: usize) -> Vec<f32> {
        let mut chances = vec![0.0; needed];
        chances[0] = 1.0;
        for (group, right) in self.groups {
            if group.stones.intersects(&self.score.dead) != (group.color == rival) {
                continue;
            }
            let worth = self.worth(group, rival.opponent());
            for gain in (0..needed).rev() {
                let with_it = gain.checked_sub(worth).map_or(0.0, |rest| chances[rest]);
                chances[gain] = right * chances[gain] + (1.0 - right) * with_it;
            }
        }
        chances
    }

    /// The swing if a group's fate changes: its stones, and the `holder`'s points around them.
    fn worth(&self, group: &Group, holder: Color) -> usize {
        let around = group.stones.adjacent().spread(&self.areas.enclosed[holder]);
        2 * (group.stones | around).len()
    }
}
