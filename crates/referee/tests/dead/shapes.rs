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
