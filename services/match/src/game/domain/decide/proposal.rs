//! Decides what the server's view of a board does to the game that asked for it.

use hoshi_go::{Counting, PointSet};

use super::{Decision, Step};
use crate::game::domain::count::Proven;
use crate::game::domain::protection::Protection;
use crate::game::domain::{Event, Forfeit, Outcome, Phase, Proposal};

impl Decision<'_> {
    /// Takes the proposal that the game wants, and ignores any other.
    pub(super) fn propose(
        &mut self,
        move_count: usize,
        last_move: Option<u32>,
        proposal: &Proposal,
    ) -> Step {
        let game = &*self.game;
        if game.wanted_proposal() != Some(move_count)
            || game.sequence_of_move(move_count) != last_move
        {
            return Ok(());
        }
        // It comes from another process, so nothing in it is taken on trust.
        let judged = game.position.after(move_count);
        let dead = match judged.rules().counting {
            Counting::AreaAsItStands => PointSet::EMPTY,
            _ => judged.board().chains_at(&proposal.dead) - Proven::on(&judged).alive,
        };
        let unsettled = proposal.unsettled & judged.board().size().points();
        let proposal = Box::new(Proposal { dead, unsettled, ..*proposal });

        match &game.phase {
            Phase::Scoring(scoring) => {
                let unedited = scoring.edits.black + scoring.edits.white == 0;
                let adopted = unedited && dead != scoring.dead;
                return self.emit(Event::Proposed { proposal, adopted });
            }
            Phase::Judging(None) => return self.finish_by_count(dead),
            _ if game.unjudged_counting().is_some() => {
                self.emit(Event::Proposed { proposal, adopted: false })?
            }
            _ if game.unjudged_passes().is_some() => self.judge_passes(move_count, proposal)?,
            &Phase::Judging(Some(forfeit)) => return self.judge_forfeit(forfeit, &proposal),
            Phase::Playing(_) | Phase::Finished(_) => {}
        }
        // A forfeit may have been waiting for this view of an earlier board.
        match self.game.phase {
            Phase::Judging(Some(forfeit)) => self.forfeit(forfeit),
            _ => Ok(()),
        }
    }

    /// Counts the board after a run of passes, if the server is sure that the passer has won it.
    fn judge_passes(&mut self, move_count: usize, proposal: Box<Proposal>) -> Step {
        let passer = self.game.pass_run.as_ref().map(|run| run.passer);
        let score = self.game.score_after(move_count, proposal.dead)?;
        if proposal.sure_winner == passer && score.winner() == passer {
            self.finish_with(score)
        } else {
            self.emit(Event::PassesJudged(proposal))
        }
    }

    /// Ends the game of a protected player, given the server's view of the board as it now stands.
    fn judge_forfeit(&mut self, forfeit: Forfeit, proposal: &Proposal) -> Step {
        let surely_loses = proposal.sure_winner == Some(forfeit.loser.opponent());
        match self.game.protection(forfeit.loser)? {
            Protection::Won { score, .. } if !surely_loses => self.finish_with(*score),
            _ => self.emit(Event::Finished(Outcome::Forfeit(forfeit))),
        }
    }
}
