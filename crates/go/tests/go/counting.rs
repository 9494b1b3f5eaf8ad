use hoshi_go::{ByColor, Ending, Point, PointSet, Preset, Score, ScoreError, Settings, Undecided};

use crate::diagram::Diagram;

/// `x` and `o` are dead.
fn ending(diagram: Diagram) -> Ending {
    let mut ending = Ending::new(diagram.board());
    ending.dead = diagram.points("xo");
    ending
}

fn count(ending: &Ending, preset: Preset) -> Result<Score, ScoreError> {
    Score::count(ending, &Settings::builder().preset(preset).build().unwrap())
}

fn totals(score: &Score) -> (f64, f64) {
    (score.tally.black.total().to_f64(), score.tally.white.total().to_f64())
}

/// Both players' territory is the points drawn with `marks`.
#[track_caller]
fn check(diagram: Diagram, preset: Preset, marks: &str) -> Score {
    let score = count(&ending(diagram), preset).unwrap();
    assert_eq!(score.territory.black | score.territory.white, diagram.points(marks));
    score
}

#[test]
fn the_primers_example_is_35_to_47_and_a_half() {
    let mut ending = ending(Diagram(
        "....XO....
         ....XO....
         ....XO..x.
         ....XO....
         ....XO....
         ....XO....
         ...XXO....
         ...XOO....
         ..XXO.....
         ..XXOOOOO.",
    ));
    ending.captures = ByColor { black: 1, white: 3 };
    let score = count(&ending, Preset::Traditional).unwrap();
    assert_eq!((score.territory.black.len(), score.territory.white.len()), (34, 38));
    assert_eq!(totals(&score), (35.0, 47.5));
    assert_eq!(score.to_string(), "W+12.5");
}

/// One eye each, drawn `?`, and a shared liberty.
const SEKI: Diagram = Diagram(
    "?X.O?OX++
     XXXOOOX++
     OOOXXXX++
     ++OOX++++
     +++OX++++",
);

#[test]
fn area_counting_splits_shared_points_and_ignores_prisoners() {
    let mut ending = ending(SEKI);
    ending.captures.black = 10;
    let score = count(&ending, Preset::Club).unwrap();
    assert_eq!(score.tally.black.shared.to_f64(), 0.5);
    assert_eq!(totals(&score), (27.5, 17.5 + 7.5));
}

#[test]
fn eyes_in_seki_count_only_where_the_rules_say() {
    check(SEKI, Preset::Club, "+?");
    check(SEKI, Preset::Traditional, "+?");
    check(SEKI, Preset::Japanese, "+");
}

#[test]
fn the_stones_in_seki_are_named_under_every_preset() {
    let stones = SEKI.board().chains_at(&SEKI.points("?").adjacent());
    for &preset in Preset::ALL {
        assert_eq!(count(&ending(SEKI), preset).unwrap().seki, stones);
    }
}

#[test]
fn a_false_eye_that_must_be_filled_is_no_territory() {
    let false_eye = Diagram(
        "++++X?X.O++
         ++++XXOOO++
         ++++XOO++++",
    );
    check(false_eye, Preset::Club, "+?");
    check(false_eye, Preset::Traditional, "+");
    assert_eq!(check(false_eye, Preset::Japanese, "+").seki, PointSet::EMPTY);
}

#[test]
fn a_false_eye_between_two_true_ones_need_not_be_filled() {
    let diagram = Diagram(
        "+XX+XX+
         XXXXOXX
         OOOOOOO
         +++++++",
    );
    assert_eq!(check(diagram, Preset::Japanese, "+").seki, PointSet::EMPTY);
}

#[test]
fn unfilled_neutral_points_do_not_make_a_seki() {
    let diagram = Diagram(
        "+X..O+
         XX..OO
         +X..O+",
    );
    assert_eq!(check(diagram, Preset::Japanese, "+").seki, PointSet::EMPTY);
}

#[test]
fn one_forced_connection_forces_the_next() {
    let diagram = Diagram(
        "+++X?XX?XO++
         +++XXOXXOO++
         +++XOOOOO+++",
    );
    assert_eq!(check(diagram, Preset::Japanese, "+").seki, PointSet::EMPTY);
}

#[test]
fn a_connection_that_either_of_two_neutral_points_forces_is_no_territory() {
    let diagram = Diagram(
        "++XO+++++
         ++XO+++++
         ++XOO++++
         ++X.OO+++
         ++XO?OOOO
         ++X.OXXXX
         ++XXXX+++
         +++++++++
         +++++++++",
    );
    check(diagram, Preset::Club, "+?");
    check(diagram, Preset::Traditional, "+");
    check(diagram, Preset::Japanese, "+");
    assert_eq!(Undecided::of(&diagram.board(), &PointSet::EMPTY), Undecided::default());
}

#[test]
fn a_connection_that_one_neutral_point_decides_counts_but_is_undecided() {
    let diagram = Diagram(
        "++XOO++++
         ++X.OO+++
         ++XO?OOOO
         ++XOOXXXX
         ++XXXX+++",
    );
    check(diagram, Preset::Japanese, "+?");
    let undecided = Undecided::of(&diagram.board(), &PointSet::EMPTY);
    assert_eq!(undecided.territory, ByColor { black: PointSet::EMPTY, white: diagram.points("?") });
    assert_eq!(undecided.neutral, diagram.points("."));
}

#[test]
fn a_group_whose_area_is_still_open_is_not_in_seki() {
    // Black has one eye, and room on the left that White can still enter along the bottom.
    let diagram = Diagram(
        "X+XO+++
         XXXO+++
         ..XO+++
         ..XO+++
         ...O+++
         ...O+++",
    );
    assert_eq!(check(diagram, Preset::Japanese, "+").seki, PointSet::EMPTY);
    let no_eye = Diagram("..XO++ ..XO++ ...O++ ...O++");
    assert_eq!(check(no_eye, Preset::Japanese, "+").seki, PointSet::EMPTY);
}

#[test]
fn a_dead_stone_on_a_false_eye_also_costs_the_point_that_captures_it() {
    let diagram = Diagram(
        "++++?oXXO++
         +++XXXOOO++
         +++XOOO++++",
    );
    check(diagram, Preset::Japanese, "+");
}

#[test]
fn false_eyes_around_a_ring_are_two_eyes() {
    let diagram = Diagram(
        "+XXXXXX
         XOOOOOX
         XO+O+OX
         XOOOOOX
         XXXXXX+",
    );
    assert_eq!(check(diagram, Preset::Japanese, "+").seki, PointSet::EMPTY);
}

#[test]
fn eyes_joined_only_by_neutral_points_belong_to_one_group() {
    let diagram = Diagram(
        "+X...X+
         XX...XX
         .......
         OOOOOOO
         +++++++",
    );
    assert_eq!(check(diagram, Preset::Japanese, "+").seki, PointSet::EMPTY);
}

#[test]
fn nobody_connects_through_a_bamboo_joint() {
    let diagram = Diagram(
        "?XO+++OX?
         XXOOOOOXX
         XXXOO.XXX
         XXX...XXX
         OOOOOOOOO
         +++++++++",
    );
    let black = diagram.points("X");
    assert_eq!(check(diagram, Preset::Japanese, "+").seki, black);
}

#[test]
fn a_space_behind_a_one_point_jump_is_an_eye() {
    let diagram = Diagram(
        "+X..X.O++
         XX....O++
         XXXXX.O++",
    );
    assert_eq!(check(diagram, Preset::Japanese, "+").seki, PointSet::EMPTY);
}

#[test]
fn a_lone_eye_space_lives_if_its_owner_can_divide_it() {
    let lives = |rows| count(&ending(Diagram(rows)), Preset::Japanese).unwrap().seki.is_empty();
    assert!(lives("...XO... XXXXO..."), "straight three");
    assert!(!lives("..XO... ..XO... XXXO..."), "square four");
    assert!(!lives(".o.XO... XXXXO..."), "the vital point is taken");
    assert!(lives("oooo.XO... XXXXXXO..."), "the capture leaves a straight four");
    assert!(!lives("oooXO... oo.XO... XXXXO..."), "the capture leaves a bulky five");
}

#[test]
fn one_stone_marks_its_chain_dead_and_the_points_under_it_count() {
    let diagram = Diagram(
        "....XO..
         .oO.XO..
         ....XO..",
    );
    let score = count(&ending(diagram), Preset::Japanese).unwrap();
    assert_eq!(score.dead.len(), 2);
    assert_eq!(totals(&score), (12.0 + 2.0, 6.0 + 6.5));
}

#[test]
fn proving_moves_are_given_back_under_territory_counting_only() {
    let plain = ending(SEKI);
    let mut proved = plain;
    proved.proving_moves.black = 2;
    for (preset, gain) in [(Preset::Japanese, 2.0), (Preset::Club, 0.0)] {
        let lead = |ending| count(ending, preset).unwrap().black_lead();
        assert_eq!((lead(&proved) - lead(&plain)).to_f64(), gain);
    }
}

#[test]
fn compensation_is_a_line_of_its_own_and_equal_totals_draw() {
    let settings = Settings::builder().preset(Preset::Chinese).handicap(4).komi(6.0);
    let score = Score::count(&ending(SEKI), &settings.build().unwrap()).unwrap();
    assert_eq!(score.tally.white.compensation.to_f64(), 4.0);
    assert_eq!((score.winner(), score.to_string().as_str()), (None, "0"));
}

#[test]
fn dead_marks_need_a_stone_and_rules_that_lift_stones() {
    let mut ending = ending(Diagram("x. .O"));
    assert_eq!(count(&ending, Preset::TrompTaylor), Err(ScoreError::NothingIsDead));
    ending.dead.insert(Point::new(1, 0));
    assert_eq!(count(&ending, Preset::Club), Err(ScoreError::NoStone(Point::new(1, 0))));
}
