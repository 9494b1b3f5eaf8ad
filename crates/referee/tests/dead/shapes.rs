//! Life and death. Dead stones are drawn in lower case.

use crate::diagram::assert_dead_as_drawn;

#[test]
fn stray_stones_in_territory_are_dead() {
    assert_dead_as_drawn(
        "....XO...
         .o..XO.x.
         ..X.XO.x.
         ....XO.O.
         ..X.XO...
         ....XOO..
         o.X.XO.x.
         ....XO.O.
         ....XO...",
    );
}

#[test]
fn two_eyes_live_and_one_does_not() {
    assert_dead_as_drawn(
        ".X.XO....
         XXXXO....
         OOOOO....
         .........
         OOOO.....
         xxxO.....
         .xxO.....",
    );
}

#[test]
fn a_false_eye_does_not_make_a_second() {
    assert_dead_as_drawn(
        ".x.xO..
         xxxOO..
         OOOO...
         .......",
    );
}

#[test]
fn a_straight_four_lives() {
    assert_dead_as_drawn(
        "OX....XO.
         OXXXXXXO.
         OOOOOOOO.
         .........
         .........",
    );
}

#[test]
fn a_square_four_is_dead() {
    assert_dead_as_drawn(
        "..xO...
         ..xO...
         xxxO...
         OOOO...
         .......",
    );
}

#[test]
fn a_stone_on_the_vital_point_of_three_kills() {
    assert_dead_as_drawn(
        "Ox.O.xO..
         OxxxxxO..
         OOOOOOO..
         .........
         .........",
    );
}

#[test]
fn a_bulky_five_nakade_kills() {
    assert_dead_as_drawn(
        "Ox.OOxO..
         OxxO.xO..
         OOxxxxO..
         .OOOOOO..
         .........",
    );
}

#[test]
fn a_bent_four_in_the_corner_is_dead() {
    assert_dead_as_drawn(
        "OOO.xO...
         .xxxxO...
         xxOOOO...
         OOO......
         .........",
    );
}

#[test]
fn three_in_a_row_inside_five_is_seki() {
    assert_dead_as_drawn(
        "OX.OOO.XO..
         OXXXXXXXO..
         OOOOOOOOO..
         ...........
         ...........",
    );
}

#[test]
fn a_seki_stands_while_its_outside_liberties_are_unfilled() {
    assert_dead_as_drawn(
        "OX.OOO.XO..
         OXXXXXXXO..
         O.O.XO..O..
         OOOOOOOOO..
         ...........",
    );
}

#[test]
fn chains_that_share_their_last_two_liberties_are_in_seki() {
    assert_dead_as_drawn(
        "...XO.XO...
         ...XO.XO...
         ...XOOXO...
         ...XXXOO...
         .....XO....",
    );
}

#[test]
fn an_eye_each_and_a_shared_liberty_is_seki() {
    assert_dead_as_drawn(
        ".O.X.XO..
         OOOXXXO..
         XXXOOOO..
         ..XO.....
         ..XO.....
         ..XO.....",
    );
}

#[test]
fn an_eye_beats_no_eye() {
    assert_dead_as_drawn(
        "oo.X.XO..
         oooXXXO..
         XXXOOOO..
         ..XO.....
         ..XO.....
         ..XO.....",
    );
}

#[test]
fn a_seki_that_rests_on_a_false_eye_is_not_filled_in() {
    assert_dead_as_drawn(
        ".O.XO....
         XOXXO....
         .XXOO....
         XXOO.....
         OOO......",
    );
}

#[test]
fn a_group_whose_false_eyes_close_a_ring_lives() {
    assert_dead_as_drawn(
        ".XXXXXX
         XOOOOOX
         XO.O.OX
         XOOOOOX
         XXXXXX.",
    );
}

#[test]
fn a_stone_left_in_a_ko_on_the_border_lives() {
    assert_dead_as_drawn(
        "...XO....
         ...XO....
         ...XO....
         ..XO.O...
         ...XO....
         ...XO....
         ...XO....",
    );
}

#[test]
fn a_stone_in_a_ko_lives_though_the_opponent_has_all_the_forcing_moves() {
    assert_dead_as_drawn(
        ".X.XO......
         XXXXO......
         .XXO.O.....
         XXXXO......
         .X.XO......",
    );
}

#[test]
fn a_thin_wall_round_a_wide_territory_lives() {
    assert_dead_as_drawn(
        ".X.XXXXXX
         XXXXXXXXX
         XXXXXOOOO
         XXOOO....
         OO.......
         .........
         .........",
    );
}

#[test]
fn a_gap_in_the_border_does_not_save_a_stray_stone() {
    assert_dead_as_drawn(
        ".........
         ....XO...
         ..X.XO.O.
         ....XO...
         .oX.XO.O.
         ....XO...
         ..X.XO.O.
         ....XO...
         ....XO...",
    );
}

#[test]
fn a_wall_that_is_open_at_both_ends_is_not_lifted_to_tidy_the_board() {
    assert_dead_as_drawn(
        ".........
         ....X....
         ...OX.X..
         ...OX....
         ...OOX...
         ...OX.X..
         ...OX....
         ...OX....
         ....X....",
    );
}

#[test]
fn a_group_that_lives_if_its_owner_moves_first_stays() {
    assert_dead_as_drawn(
        "...XO....
         XXXXO.O..
         OOOOO....
         ...O..O..
         .........",
    );
}
