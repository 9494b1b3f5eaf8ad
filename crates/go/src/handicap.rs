//! The fixed handicap layouts of the Go Text Protocol, version 2, section 4.1.1.

use crate::size::corner_lines;
use crate::{Point, PointSet, Size};

/// The most stones that have a fixed layout on this board: 0, 4 or 9.
pub(crate) fn most_fixed_stones(size: Size) -> u8 {
    match size.width() {
        lines if lines != size.height() || lines < 7 => 0,
        lines if lines == 7 || lines % 2 == 0 => 4,
        _ => 9,
    }
}

/// Where the stones go, if the board has a layout for that many.
pub(crate) fn fixed_layout(size: Size, stones: u8) -> Option<PointSet> {
    if !(2..=most_fixed_stones(size)).contains(&stones) {
        return None;
    }
    let [near, far] = corner_lines(size.width())?;
    let middle = size.width() / 2;
    let corners = [(near, far), (far, near), (near, near), (far, far)];
    let sides = [(near, middle), (far, middle), (middle, far), (middle, near)];

    let centre = (stones > 4 && stones % 2 == 1).then_some((middle, middle));
    let outer = usize::from(stones) - usize::from(centre.is_some());
    let points = corners.into_iter().chain(sides).take(outer).chain(centre);
    Some(points.map(|(x, y)| Point::new(x, y)).collect())
}
