use super::*;

const CAPTURE: [Move; 4] = [at(0, 3), at(2, 3), at(1, 2), at(1, 4)];

/// [`ENDING`] at the third resumption, with Black to move.
fn final_play_out(preset: Preset) -> Table {
    let mut table = Table::counting(under(preset));
    for _ in 0..2 {
        table.play_on(White);
        assert!(!table.game.is_final_play_out());
        table.play(&[PASS, PASS]);
        table.propose(&[INVADER], Some(Black));
    }
    table.play_on(White);
    assert!(table.game.is_final_play_out());
    table
}

fn play_while_white_passes(table: &mut Table, moves: &[Move]) {
    moves.iter().for_each(|&played| table.play(&[played, PASS]));
}

#[test]
fn a_pass_that_leaves_dead_stones_standing_is_refused_with_their_names() {
    let mut table = final_play_out(Preset::Club);
    assert_eq!(table.try_play(PASS), Err(Refused::DeadStonesStanding(stones(&[INVADER]))));
    table.play(&[at(3, 0), at(0, 0)]);
    assert_eq!(table.try_play(PASS), Err(Refused::DeadStonesStanding(stones(&[INVADER, (0, 0)]))));
}

#[test]
fn a_confirmed_pass_lets_them_count_as_alive() {
    let mut table = final_play_out(Preset::Club);
    table.submit(Play { confirm: true, ..table.next(PASS) }).unwrap();
    table.play(&[PASS]);
    assert_eq!(table.result(), "W+8.5");
}

#[test]
fn capturing_dead_stones_costs_nothing_by_area_or_territory() {
    for preset in [Preset::Club, Preset::Traditional, Preset::Japanese] {
        let mut table = final_play_out(preset);
        play_while_white_passes(&mut table, &CAPTURE);
        table.play(&[PASS]);
        assert_eq!(table.result(), "B+5.5", "{preset:?}");
    }
}

#[test]
fn stones_inside_unconditional_territory_are_lifted_uncaptured() {
    for preset in [Preset::Club, Preset::Traditional] {
        let mut table = final_play_out(preset);
        table.play(&[at(0, 1), at(0, 0), at(1, 1), PASS]);
        play_while_white_passes(&mut table, &CAPTURE);
        table.play(&[PASS]);
        let Some(Outcome::Count(score)) = table.game.outcome() else { panic!("not counted") };
        assert_eq!((score.dead, score.to_string().as_str()), (stones(&[(0, 0)]), "B+5.5"));
    }
}

#[test]
fn filling_a_neutral_point_earns_nothing_under_territory_counting() {
    let mut table = final_play_out(Preset::Traditional);
    play_while_white_passes(&mut table, &[at(3, 0)]);
    play_while_white_passes(&mut table, &CAPTURE);
    table.play(&[PASS]);
    assert_eq!(table.result(), "B+5.5");
}

#[test]
fn a_counting_that_runs_out_of_time_is_a_resumption_too() {
    let mut table = Table::counting(club());
    for resumptions in 1..=3 {
        table.mark(White, INVADER, false).unwrap();
        table.wait(s(180));
        assert_eq!(table.game.resumptions(), resumptions);
        if resumptions < 3 {
            table.play(&[PASS, PASS]);
            table.propose(&[INVADER], None);
        }
    }
    assert!(table.game.is_final_play_out());
}

#[test]
fn a_winner_who_has_left_is_protected_in_the_final_play_out_too() {
    final_play_out(Preset::Traditional).ends_after(s(32), "B+5.5");
}

#[test]
fn with_no_proposal_yet_a_pass_is_refused_while_any_stone_may_be_dead() {
    let mut table = Table::counting(under(Preset::Club));
    for _ in 0..2 {
        table.play_on(White);
        table.play(&[PASS, PASS]);
    }
    table.play_on(White);
    let refused = table.try_play(PASS);
    let named = stones(&[INVADER]);
    assert!(matches!(refused, Err(Refused::DeadStonesStanding(all)) if named.is_subset(&all)));
}
