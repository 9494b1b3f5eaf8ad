//! How well the count stands up if what is in doubt goes the loser's way.
//!
//! A wrong "sure" steals a game, so nothing that the winner might still gain is counted.

use hoshi_go::{ByColor, Color, Counting, Point, PointSet, Position, Score, Undecided};

use super::areas::{self, Areas};
use super::borders::Borders;
use super::groups::Group;
use super::sparing::FEW_STONES;
use super::survey::{PLAYOUTS, Survey};
use super::threats::Lead;
use super::{SURE, is_barely_begun};

/// A game is still in full swing while one point in so many is unsettled.
const POINTS_PER_UNSETTLED: usize = 8;
/// The points that a push through an open border may gain beyond the open area itself.
const OPEN_BORDER: usize = 3;

/// What the count rests on.
pub(super) struct Doubts<'a> {
    pub(super) position: &'a Position,
    pub(super) counting: Counting,
    pub(super) score: &'a Score,
    pub(super) areas: &'a Areas,
    pub(super) borders: &'a Borders,
    pub(super) undecided: &'a Undecided,
    pub(super) survey: &'a Survey,
    /// Each group in doubt, with the confidence in its mark.
    pub(super) groups: &'a [(Group, f32)],
}

impl Doubts<'_> {
    /// From 0 to 1. `None` if cancelled.
    pub(super) fn winner_confidence(&self, cancelled: &dyn Fn() -> bool) -> Option<f32> {
        let rivals = Color::BOTH.into_iter().filter(|&color| self.score.winner() != Some(color));
        let confidence: f32 = rivals.clone().map(|rival| self.holds_against(rival)).product();
        let board = self.position.board();
        let is_open = self.borders.unsettled.len() * POINTS_PER_UNSETTLED > board.size().area();
        if is_open || is_barely_begun(board) || !self.open_ground().is_empty() {
            return Some(confidence.min(0.5));
        }
        // Reading can only lower the confidence, so it is not spent on a result that is in doubt.
        for rival in rivals {
            if confidence >= SURE && self.lead_over(rival).is_threatened(cancelled)? {
                return Some(0.5);
            }
        }
        Some(confidence)
    }

    /// The points where a move could still change the count.
    pub(super) fn unsettled(&self) -> PointSet {
        let (board, Areas { enclosed, shared }) = (self.position.board(), self.areas);
        let Undecided { territory, neutral, .. } = self.undecided;
        let mut points = self.borders.unsettled | territory.black | territory.white | *neutral;
        for (group, _) in self.groups.iter().filter(|(group, _)| group.is_unsettled()) {
            points |= board.liberties(&group.stones);
        }
        points |= self.open_ground();
        if is_barely_begun(board) {
            let areas = (enclosed.black | enclosed.white).components();
            let vast = areas.filter(|area| 2 * area.len() > board.size().area());
            points |= vast.fold(*shared, |all, area| all | area);
        }
        points
    }

    /// The empty points of a vast territory that a group was lifted from, if they are over half the
    /// board. That is room enough to live in, whatever the playouts say.
    fn open_ground(&self) -> PointSet {
        let (board, dead) = (self.position.board(), self.score.dead);
        let territory = areas::vast(&board.without(&dead)) - self.areas.shared;
        let room = territory - dead;
        let is_open = (territory & dead).len() > FEW_STONES && 2 * room.len() > board.size().area();
        if is_open { room } else { PointSet::EMPTY }
    }

    /// The points that a rival must gain to change the result.
    fn needed(&self) -> usize {
        (self.score.margin().0 as usize).div_ceil(2).max(1)
    }

    fn lead_over(&self, loser: Color) -> Lead<'_> {
        Lead {
            position: self.position,
            survey: self.survey,
            loser,
            dead: self.score.dead,
            held: ByColor::from_fn(|color| self.score.living[color] | self.areas.enclosed[color]),
            dame: self.borders.dame,
            needed: self.needed().saturating_sub(self.gain_from_dame(loser)).max(1),
        }
    }

    /// The chance that `rival` gains fewer points than would change the result.
    fn holds_against(&self, rival: Color) -> f32 {
        let needed = self.needed();
        let from_groups = self.group_gains(rival, needed);

        let holder = rival.opponent();
        let in_groups =
            self.groups.iter().fold(PointSet::EMPTY, |all, (group, _)| all | group.stones);
        let held = (self.score.living[holder] - in_groups) | self.score.territory[holder];
        let is_loose = |&point: &Point| self.survey.share_of_point(rival, point) > 0.5;
        let mut gains = [self.small_gains(rival); PLAYOUTS as usize];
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
    fn small_gains(&self, rival: Color) -> usize {
        self.gain_from_dame(rival) + OPEN_BORDER * self.borders.unsettled.components().count()
    }

    fn gain_from_dame(&self, rival: Color) -> usize {
        let dame = self.borders.dame.len();
        match self.counting {
            // Filling dame can force a defence inside territory, also where none was foreseen.
            Counting::Territory => {
                let holder = rival.opponent();
                let foreseen =
                    self.undecided.territory[holder].len() + self.forced_captures(holder);
                foreseen.max(usize::from(dame >= 3))
            }
            // Whoever starts on an odd number of them gets one more.
            _ => dame % 2,
        }
    }

    /// How many chains of `holder`'s would be in atari once the dame are filled, and would have to
    /// spend a move on the dead stones beside them.
    fn forced_captures(&self, holder: Color) -> usize {
        let is_pressed = |chain: &PointSet| {
            let liberties = self.position.board().liberties(chain);
            liberties.intersects(&self.borders.dame)
                && (liberties - self.borders.dame).len() <= 1
                && chain.adjacent().intersects(&self.score.dead)
        };
        self.score.living[holder].components().filter(is_pressed).count()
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
