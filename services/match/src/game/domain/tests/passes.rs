//! A loser who will not pass.

use super::*;

/// Stones inside Black's territory in [`ENDING`].
const PESTS: [(u8, u8); 5] = [(0, 0), (1, 1), (0, 4), (2, 2), (0, 2)];

/// Black has passed so many times, and White has answered all but the last pass with a pest.
fn after_passes(terms: Terms, passes: usize) -> Table {
    let mut table = Table::built(terms);
    table.play(&[PASS]);
    PESTS[..passes - 1].iter().for_each(|&(x, y)| table.play(&[at(x, y), PASS]));
    table
}

fn pests_die(table: &mut Table, sure_winner: Option<Color>) {
    table.propose(&[&PESTS[..], &[INVADER]].concat(), sure_winner);
}

#[test]
fn a_sure_winner_is_counted_at_their_third_pass() {
    assert_eq!(after_passes(club(), 2).game.wanted_proposal(), None);
    let mut table = after_passes(club(), 3);
    assert_eq!(table.game.wanted_proposal(), Some(table.game.move_count()));
    pests_die(&mut table, Some(Black));
    assert_eq!(table.result(), "B+5.5");
}

#[test]
fn the_number_of_passes_is_a_setting() {
    let terms = Terms { policy: Policy { passes_to_count: 5, ..Policy::CLUB }, ..club() };
    let asks = |passes| after_passes(terms.clone(), passes).game.wanted_proposal().is_some();
    assert_eq!([4, 5].map(asks), [false, true]);
}

#[test]
fn quick_moves_do_not_outrun_the_count() {
    let mut table = after_passes(club(), 5);
    assert_eq!(table.game.wanted_proposal(), Some(table.game.move_count() - 4));
    pests_die(&mut table, Some(Black));
    let Some(Outcome::Count(score)) = table.game.outcome() else { panic!("not counted") };
    assert_eq!(score.dead, stones(&[INVADER, PESTS[0], PESTS[1]]));
}

#[test]
fn play_goes_on_unless_the_passer_has_surely_won_and_each_further_pass_asks_again() {
    for sure_winner in [None, Some(White)] {
        let mut table = after_passes(club(), 3);
        table.propose(&[], sure_winner);
        table.play(&[at(0, 4)]);
        assert_eq!(table.game.wanted_proposal(), None);
        table.play(&[PASS]);
        pests_die(&mut table, Some(Black));
        assert_eq!(table.result(), "B+5.5");
    }
}

#[test]
fn a_stone_of_the_passers_or_a_counting_ends_the_run() {
    let mut table = after_passes(club(), 3);
    table.play(&[at(0, 4), at(2, 2), at(0, 2), PASS, at(1, 0)]);
    assert_eq!(table.game.wanted_proposal(), None);
    table.ends_after(s(32), "W+T");

    let mut table = after_passes(club(), 3);
    table.play(&[PASS]);
    pests_die(&mut table, Some(Black));
    table.play_on(White);
    table.play(&[PASS]);
    assert_eq!((table.game.wanted_proposal(), table.result().as_str()), (None, ""));
}

#[test]
fn an_unsure_winner_who_leaves_is_protected_as_if_both_had_passed() {
    for (sure_winner, result) in [(None, "B+5.5"), (Some(White), "W+T")] {
        let mut table = after_passes(club(), 3);
        pests_die(&mut table, None);
        table.play(&[at(0, 4)]);
        table.wait(s(32));
        table.propose(&[], sure_winner);
        assert_eq!(table.result(), result);
    }
}

#[test]
fn a_passer_whom_the_proposal_does_not_favour_or_who_passed_twice_loses_on_time() {
    let mut behind = after_passes(club(), 3);
    behind.propose(&[], None);
    for mut table in [behind, after_passes(club(), 2)] {
        table.play(&[at(0, 4)]);
        table.ends_after(s(32), "W+T");
    }
}

#[test]
fn a_flag_waits_for_every_proposal_that_is_still_to_come() {
    let mut table = after_passes(club(), 4);
    table.play(&[at(2, 2)]);
    table.wait(s(1000));
    for moves_ago in [3, 1, 0] {
        assert_eq!(table.game.wanted_proposal(), Some(table.game.move_count() - moves_ago));
        pests_die(&mut table, None);
    }
    assert_eq!(table.result(), "B+5.5");
}

#[test]
fn a_proposal_for_a_board_that_was_undone_is_ignored() {
    let mut table = after_passes(club(), 3);
    let dead = stones(&[INVADER, PESTS[0], PESTS[1]]);
    let sure = Proposal { dead, sure_winner: Some(Black), ..Proposal::default() };
    let (stale, move_count) = (answer_to(&table.game, sure), table.game.move_count() - 2);
    table.act(White, Action::RequestUndo { move_count }).unwrap();
    table.act(Black, Action::AnswerUndo { move_count, grant: true }).unwrap();
    assert_eq!(table.game.wanted_proposal(), None);
    table.play(&[at(3, 0)]);
    table.submit(Play { position_id: Some(table.game.position_id), ..table.next(PASS) }).unwrap();
    assert_eq!(table.send(stale), NOTHING);
    assert_eq!(table.game.wanted_proposal(), Some(move_count + 2));
}
