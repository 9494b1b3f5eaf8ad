//! When a player who runs out of time or abandons keeps the win that a proposal gave them.

use hoshi_go::{Color, Move, Score};

use super::{Game, Refused};

/// What an earlier proposal does for a player who has left.
pub(super) enum Protection {
    /// The forfeit stands.
    None,
    /// The proposal has yet to arrive.
    Undecided,
    /// The player wins by this count. If a stone has been played since, they still lose should the
    /// server be sure that they lose the board as it now stands.
    Won { score: Box<Score>, board_changed: bool },
}

impl Game {
    /// Looks at the last counting if `color` has not moved since, or else at their run of passes.
    pub(super) fn protection(&self, color: Color) -> Result<Protection, Refused> {
        let (move_count, proposal) = match (&self.resumption, &self.pass_run) {
            (Some(resumption), _) if !resumption.has_moved[color] => {
                (resumption.move_count, &resumption.proposal)
            }
            (_, Some(run)) if run.passer == color => (run.last, &run.proposal),
            _ => return Ok(Protection::None),
        };
        let Some(proposal) = proposal else { return Ok(Protection::Undecided) };
        let score = self.score_after(move_count, proposal.dead)?;

        let (before, since) =
            self.position.moves().split_at_checked(move_count).ok_or(Refused::Inconsistent)?;
        let stones =
            |moves: &[(Color, Move)]| moves.iter().filter(|(_, it)| *it != Move::Pass).count();
        let percent = self.terms.policy.protected_from_percent as usize;
        let is_well_along = stones(before) * 100 >= self.terms.settings.size().area() * percent;
        let is_credible =
            proposal.sure_winner == Some(color) || (is_well_along && !proposal.doubted);
        Ok(if score.winner() == Some(color) && is_credible {
            Protection::Won { score: Box::new(score), board_changed: stones(since) > 0 }
        } else {
            Protection::None
        })
    }
}
