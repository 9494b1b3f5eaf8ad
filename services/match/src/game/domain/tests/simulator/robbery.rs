//! A loser who tries everything legal against a winner who has left, judged by the real referee.
//!
//! The loser may first put stones into the winner's territory, which the winner answers by passing.
//! The winner leaves as soon as a proposal names them, or before any proposal if the board is as it
//! ended. From then on only the loser acts.

use std::cell::RefCell;
use std::collections::HashMap;

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IteratorRandom;

use super::super::*;

/// What the loser does to a counting.
#[derive(Clone, Copy, Debug)]
enum Trick {
    Wait,
    PlayOn,
    PlayOnBeforeTheProposal,
    MarkAndAccept,
    MarkAndUnmark,
}

/// The attempts on one ending.
pub struct Robber {
    winner: Color,
    /// How many of the possible stones are tried at each turn.
    stones: usize,
    random: StdRng,
    /// The referee's answers by the moves that it was shown, since most attempts share boards.
    proposals: RefCell<HashMap<Vec<(Color, Move)>, Proposal>>,
    tally: Tally,
}

#[derive(Debug, Default)]
pub struct Tally {
    pub attempts: usize,
    /// Invasions that turned the proposal, so that the winner had no reason to leave.
    pub stayed: usize,
    /// The last moves of each attempt that the winner did not win, and its result.
    pub robberies: Vec<String>,
    /// The same, where the winner had stayed to pass at three stones, and after a fourth the referee
    /// was sure that the board was lost. That ending was no longer settled, and the rules let it be lost.
    pub overturned: Vec<String>,
    /// The times that the loser passed in mid-game and left, and those of them that they won.
    pub walks: usize,
    pub walks_won: usize,
}

impl Robber {
    /// `None` unless the ending is settled: it has a winner, and no open border.
    pub fn try_everything(ending: &Table, stones: usize) -> Option<(Color, Tally)> {
        let (random, proposals) = (StdRng::seed_from_u64(0), RefCell::default());
        let mut robber = Self { winner: Black, stones, random, proposals, tally: Tally::default() };
        let mut counted = ending.clone();
        counted.play(&[PASS, PASS]);
        robber.referee(&mut counted);
        let proposal = counted.game.scoring()?.proposal.clone()?;
        let score = counted.game.score(proposal.dead).unwrap();
        robber.winner = score.winner().filter(|_| proposal.unsettled.is_empty())?;

        robber.pass_and_cheat(ending, true);
        robber.pass_in_mid_game(ending);
        let mut start = ending.clone();
        if start.game.position.to_move() == robber.winner {
            start.play(&[PASS]);
        }
        for first in robber.some_stones(&start, score.territory[robber.winner]) {
            robber.invade(start.clone(), first, score.territory[robber.winner]);
        }
        Some((robber.winner, robber.tally))
    }

    /// Plays up to three stones. After each, and the winner's pass, the loser tries passing too.
    fn invade(&mut self, mut table: Table, first: Move, territory: PointSet) {
        let mut stone = Some(first);
        while let Some(played) = stone {
            table.play(&[played]);
            if table.game.timing().is_none() {
                return;
            }
            let mut unanswered = table.clone();
            unanswered.play(&[PASS]);
            if unanswered.game.pass_run.is_some() {
                return self.refuse_to_pass(unanswered);
            }
            self.pass_and_cheat(&table, false);
            table = unanswered;
            stone = self.some_stones(&table, territory).pop();
        }
    }

    /// Both pass, and the loser tries each trick on the counting.
    fn pass_and_cheat(&mut self, table: &Table, is_untouched: bool) {
        let mut passed = table.clone();
        passed.play(&[PASS, PASS]);
        let mut proposed = passed.clone();
        self.referee(&mut proposed);
        if !is_untouched && !self.is_named(&proposed, proposed.marks()) {
            self.tally.stayed += 1;
            return;
        }
        proposed.accept(self.winner).unwrap();
        let loser = self.winner.opponent();
        let stones = self.some_stones(&passed, passed.game.terms.settings.size().points());

        use Trick::*;
        for trick in [Wait, PlayOn, PlayOnBeforeTheProposal, MarkAndAccept, MarkAndUnmark] {
            let mut table = proposed.clone();
            match trick {
                Wait => {}
                PlayOn => table.play_on(loser),
                PlayOnBeforeTheProposal => {
                    table = passed.clone();
                    table.play_on(loser);
                }
                MarkAndAccept => {
                    self.mark_in_own_favour(&mut table);
                    let _ = table.accept(loser);
                }
                MarkAndUnmark => {
                    self.mark_in_own_favour(&mut table);
                    let dead = proposed.marks();
                    let alive = table.marks() - dead;
                    table.act(loser, Action::Mark { dead, alive, revision: None }).unwrap();
                }
            }
            if table.game.scoring().is_some() {
                table.wait(table.game.terms.scoring_time());
            }
            self.finish(&table, &stones);
        }
    }

    /// Halfway through the game the loser passes three times, while the winner plays the stones
    /// that they did play.
    fn pass_in_mid_game(&mut self, ending: &Table) {
        let moves = ending.game.position.moves();
        let (played, later) = moves.split_at(moves.len() / 2);
        let mut table = Table::new(Terms::clone(&ending.game.terms));
        played.iter().for_each(|&(_, played)| table.play(&[played]));
        for &(_, stone) in later.iter().filter(|it| it.0 == self.winner && it.1 != PASS) {
            if table.game.position.to_move() != self.winner && table.try_play(PASS).is_err() {
                return;
            }
            let _ = table.try_play(stone);
            if table.game.pass_run.is_some() {
                return self.walk_away(table);
            }
        }
    }

    /// The loser leaves, and the winner stays to pass if it is their turn.
    fn walk_away(&mut self, mut table: Table) {
        if table.game.position.to_move() == self.winner {
            let _ = table.try_play(PASS);
        }
        while table.game.outcome().is_none() {
            self.referee(&mut table);
            table.wait(s(1000));
        }
        self.tally.walks += 1;
        let is_won = table.game.outcome().unwrap().winner() != Some(self.winner);
        self.tally.walks_won += usize::from(is_won);
    }

    /// The winner has passed three times running.
    fn refuse_to_pass(&mut self, mut table: Table) {
        self.referee(&mut table);
        let proposed = table.game.pass_run.as_ref().and_then(|run| run.proposal.clone());
        if proposed.is_some_and(|proposal| !self.is_named(&table, proposal.dead)) {
            self.tally.stayed += 1;
            return;
        }
        let stones = self.some_stones(&table, table.game.terms.settings.size().points());
        self.finish(&table, &stones);
    }

    /// Tries a pass and each stone if it is the loser's turn, then lets the game run out, both on
    /// the clock and by abandonment.
    fn finish(&mut self, table: &Table, stones: &[Move]) {
        let loser = self.winner.opponent();
        let may_move = table.game.timing().is_some_and(|timing| timing.color == loser);
        let moves = stones.iter().filter(|_| may_move).chain([&PASS]);
        for (&played, drops) in moves.flat_map(|played| [(played, false), (played, true)]) {
            let mut table = table.clone();
            if drops && table.game.outcome().is_none() {
                table.leave(self.winner);
            }
            let move_count = table.game.move_count();
            let _ = table.act(loser, Action::Play(Play { confirm: true, ..table.next(played) }));
            let _ = table.act(loser, Action::RequestUndo { move_count });
            let _ = table.act(loser, Action::AnswerUndo { move_count, grant: true });
            while table.game.outcome().is_none() {
                table.wait(s(1000));
                self.referee(&mut table);
            }
            self.tally.attempts += 1;
            if table.game.outcome().unwrap().winner() != Some(self.winner) {
                let last = table.game.position.moves().rchunks(9).next().unwrap();
                let position = table.game.position.moves();
                let view = self.proposals.borrow().get(position).map(|view| view.sure_winner);
                let list = match table.game.pass_run.is_some() && view == Some(Some(loser)) {
                    true => &mut self.tally.overturned,
                    false => &mut self.tally.robberies,
                };
                list.push(format!("{last:?} {}", table.result()));
            }
        }
    }

    /// Marks the loser's stones alive, and every chain of the winner's dead that may be.
    fn mark_in_own_favour(&self, table: &mut Table) {
        let (board, loser) = (*table.game.position.board(), self.winner.opponent());
        table.act(loser, marking(board.stones(loser), false)).unwrap();
        for chain in board.stones(self.winner).components().take(10) {
            let _ = table.act(loser, marking(chain, true));
        }
    }

    fn is_named(&self, table: &Table, dead: PointSet) -> bool {
        table.game.score(dead).unwrap().winner() == Some(self.winner)
    }

    fn some_stones(&mut self, table: &Table, within: PointSet) -> Vec<Move> {
        let points = table.game.position.legal_points() & within;
        points.iter().map(Move::Play).choose_multiple(&mut self.random, self.stones)
    }

    /// Answers for the rules service until the game wants nothing more.
    fn referee(&self, table: &mut Table) {
        while let Some(move_count) = table.game.wanted_proposal() {
            let position = table.game.position.after(move_count);
            let mut known = self.proposals.borrow_mut();
            let proposal = known.entry(position.moves().to_vec()).or_insert_with(|| {
                let settings = &table.game.terms.settings;
                let view = hoshi_referee::dead::propose(&position, settings, &|| false).unwrap();
                let sure_winner = view.score.winner().filter(|_| view.sure);
                let doubted = view.score.winner().filter(|_| !view.sure).is_some_and(|winner| {
                    let estimate =
                        hoshi_referee::estimate::estimate(&position, settings, &|| false);
                    let earlier = position.after(doubt::last_stone(position.moves(), winner));
                    let then = hoshi_referee::dead::propose(&earlier, settings, &|| false).unwrap();
                    doubt::is_far_behind(winner, estimate.unwrap().black_lead.into())
                        && doubt::is_open(then.unsettled, settings.size())
                });
                Proposal { dead: view.dead, unsettled: view.unsettled, sure_winner, doubted }
            });
            table.send(answer_to(&table.game, proposal.clone())).unwrap();
        }
    }
}

#[test]
fn no_stone_or_trick_robs_a_winner_who_has_left() {
    for (preset, loser_moves_first) in [(Preset::Club, false), (Preset::Japanese, true)] {
        let mut table = Table::built(under(preset));
        if loser_moves_first {
            table.play(&[at(3, 0)]);
        }
        let (winner, tally) = Robber::try_everything(&table, 49).unwrap();
        assert!(winner == Black && tally.attempts > 100, "{tally:?}");
        assert!(tally.robberies.is_empty() && tally.overturned.is_empty(), "{tally:?}");
    }
}
