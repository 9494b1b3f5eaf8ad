//! What a game's board is worth, and what can be proved about its stones.

use hoshi_go::{ByColor, Color, Ending, Move, PointSet, Position, Score, UnconditionalLife};

use super::{Game, Refused};

/// The stones whose fate no play can change.
pub(super) struct Proven {
    pub alive: PointSet,
    pub dead: PointSet,
}

impl Proven {
    pub(super) fn on(position: &Position) -> Self {
        let board = position.board();
        let life =
            ByColor::from_fn(|color| UnconditionalLife::of(board, color, position.rules().suicide));
        let alive = life.black.stones | life.white.stones;
        let enclosed = |color: Color| life[color].territory & board.stones(color.opponent());
        Self { alive, dead: (enclosed(Color::Black) | enclosed(Color::White)) - alive }
    }
}

impl Game {
    /// The count of the board with `dead` lifted.
    pub fn score(&self, dead: PointSet) -> Result<Score, Refused> {
        self.count(&self.position, dead, self.proving_moves(self.move_count())?)
    }

    /// The count of the board as it was after `move_count` moves, with `dead` lifted.
    pub(super) fn score_after(&self, move_count: usize, dead: PointSet) -> Result<Score, Refused> {
        self.count(&self.position.after(move_count), dead, self.proving_moves(move_count)?)
    }

    /// The count that the server proposed before play last went on. Until the proposal has
    /// arrived, the count with only the provably dead stones lifted.
    fn score_before_resumption(&self) -> Result<Score, Refused> {
        let resumption = self.resumption.as_ref().ok_or(Refused::Inconsistent)?;
        let counted = self.position.after(resumption.move_count);
        let proposed = resumption.proposal.as_ref().map(|proposal| proposal.dead);
        self.count(
            &counted,
            proposed.unwrap_or_else(|| Proven::on(&counted).dead),
            ByColor::default(),
        )
    }

    /// In the final play-out: the opponent's stones that the proposal gave to `color`, and that
    /// would count as alive if play ended now.
    pub(super) fn left_standing(&self, color: Color) -> Result<PointSet, Refused> {
        let theirs = self.position.board().stones(color.opponent());
        if self.resumption.as_ref().is_some_and(|resumption| resumption.proposal.is_none()) {
            // Until the proposal comes, any stone whose fate is not proven may be a dead one.
            let proven = Proven::on(&self.position);
            return Ok(theirs - proven.alive - proven.dead);
        }
        let proposed = self.score_before_resumption()?;
        let counted = self.position.after(self.move_count() - self.recent_moves().len());
        let were_dead = proposed.dead & counted.board().stones(color.opponent());
        Ok((theirs & (were_dead | proposed.territory[color])) - Proven::on(&self.position).dead)
    }

    /// A stone played inside either territory costs its player a point, as filled territory or as
    /// a prisoner, and one played on a neutral point does not. Giving the first kind back makes
    /// the play-out free and leaves nothing to gain from the second.
    ///
    /// This gives each player's stones of the first kind in the final play-out, among the game's
    /// first `move_count` moves.
    fn proving_moves(&self, move_count: usize) -> Result<ByColor<u32>, Refused> {
        let mut moves = ByColor::default();
        if !self.is_final_play_out() {
            return Ok(moves);
        }
        let proposed = self.score_before_resumption()?;
        let inside = proposed.territory.black | proposed.territory.white;
        let later = self.move_count() - move_count;
        for &(color, played) in self.recent_moves().iter().rev().skip(later) {
            moves[color] +=
                u32::from(matches!(played, Move::Play(point) if inside.contains(point)));
        }
        Ok(moves)
    }

    fn count(
        &self,
        position: &Position,
        dead: PointSet,
        proving_moves: ByColor<u32>,
    ) -> Result<Score, Refused> {
        let mut ending = Ending::new(*position.board());
        ending.dead = dead;
        ending.captures = position.captures();
        ending.proving_moves = proving_moves;
        Score::count(&ending, &self.terms.settings).map_err(|_| Refused::Inconsistent)
    }
}
