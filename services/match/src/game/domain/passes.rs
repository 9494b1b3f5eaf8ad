//! A player who keeps passing while the opponent plays on.
//!
//! After enough such passes the server looks at the board, with the opponent to move. Play does not
//! wait for it, so that games go on while the rules service is down.

use hoshi_go::{Color, Move};

use super::state::PassRun;
use super::{Game, Proposal, Refused};

impl Game {
    /// The position on which a run of passes needs the server's view.
    pub(super) fn unjudged_passes(&self) -> Option<usize> {
        let run = self.pass_run.as_ref()?;
        run.proposal.is_none().then_some(run.judged)
    }

    /// Brings the run of passes up to date with the moves.
    pub(super) fn follow_passes(&mut self) {
        let Some((passer, last)) = self.find_pass_run() else {
            self.pass_run = None;
            return;
        };
        if self.pass_run.as_ref().is_none_or(|run| run.last != last) {
            let judged = self.unjudged_passes().unwrap_or(last);
            self.pass_run = Some(Box::new(PassRun { passer, last, judged, proposal: None }));
        }
    }

    /// Keeps the proposal if it is for the last pass. Otherwise that pass is judged next.
    pub(super) fn take_pass_proposal(&mut self, proposal: &Proposal) -> Result<(), Refused> {
        let run = self.pass_run.as_mut().ok_or(Refused::Inconsistent)?;
        run.proposal = (run.judged == run.last).then(|| proposal.clone());
        run.judged = run.last;
        Ok(())
    }

    /// The player whose latest moves are enough passes, each but the last answered by a stone, and
    /// the number of their last pass.
    fn find_pass_run(&self) -> Option<(Color, usize)> {
        let (passer, moves, last) = match self.recent_moves() {
            [.., (_, Move::Pass), (_, Move::Pass)] => return None,
            all @ [.., (passer, Move::Pass)] => (*passer, all, self.move_count()),
            [earlier @ .., _] => (earlier.last()?.0, earlier, self.move_count() - 1),
            [] => return None,
        };
        let needed = self.terms.policy.passes_to_count as usize;
        let own = moves.iter().rev().step_by(2).take(needed);
        (own.take_while(|(_, played)| *played == Move::Pass).count() == needed)
            .then_some((passer, last))
    }
}
