//! Keeps on the board the groups that may live.
//!
//! The marking favours a tidy board, and where the players passed too soon, the tidiest board is
//! one without the group whose border is still open. So each group that it would lift must also be
//! lost in play, with its owner to move.

use hoshi_go::{Board, Color, PointSet, Position};

use super::areas::{self, Areas};
use super::groups::Group;
use super::{is_barely_begun, study};

/// A group that the survey lost less often than this is lifted only if reading shows it dead.
const SELDOM_LOST: f32 = 0.3;
/// Below this, a group that has not been read out is read before it is lifted.
const MOSTLY_LOST: f32 = 0.5;
/// The same as [`SELDOM_LOST`], for a group outside the opponent's territory.
const LOST_IN_THE_OPEN: f32 = 0.7;
/// A group that is nearest to so many empty points stays, unless it was lost this often.
const ELBOW_ROOM: (usize, f32) = (12, 0.8);
/// In a vast area, a colour's stones stay however often they were lost if together they have elbow
/// room, and it is at least one point in so many of the board.
const POINTS_PER_ROOM: usize = 7;
/// On a board that is barely begun, every group stays unless it was lost this often.
const LOST_IN_THE_OPENING: f32 = 0.9;
/// A group lives if less of it than this is taken when its owner starts.
const SAVED: f32 = 0.2;
/// Players lift so few stones from closed territory even if a move could still save them.
pub(super) const FEW_STONES: usize = 3;
/// The moves of one reading, and how many groups of one position get one.
const READING: (usize, usize) = (12_000, 4);

/// Checks the markings of one position, one after another.
pub(super) struct Sparing<'a> {
    position: &'a Position,
    /// The groups that were read here, with the share of each that is lost when its owner starts.
    readings: Vec<(PointSet, f32)>,
}

impl<'a> Sparing<'a> {
    pub(super) fn new(position: &'a Position) -> Self {
        Self { position, readings: Vec::new() }
    }

    /// Spares those of the `dead` groups that may live, and says whether there were any. `None` if
    /// cancelled.
    pub(super) fn spare(
        &mut self,
        groups: &mut [Group],
        dead: &PointSet,
        cancelled: &dyn Fn() -> bool,
    ) -> Option<bool> {
        let board = self.position.board();
        let cleared = board.without(dead);
        let enclosed = Areas::of(&cleared, &cleared.empty()).enclosed;
        let mut any = false;
        for group in groups.iter_mut().filter(|it| it.stones.intersects(dead) && !it.is_spared) {
            let is_enclosed = group.stones.is_subset(&enclosed[group.color.opponent()]);
            let is_stray =
                is_enclosed && group.stones.len() <= FEW_STONES && group.loss >= MOSTLY_LOST;
            group.is_spared = lacks_evidence(group, is_enclosed, board, &cleared)
                || (!is_stray && self.is_saved(group, cancelled)?);
            any |= group.is_spared;
        }
        // This comes last, since an area is often vast only until its first group is spared.
        Some(any || spare_in_vast_area(groups, board, &cleared))
    }

    /// Whether reading finds that the group lives when its owner starts.
    fn is_saved(&mut self, group: &Group, cancelled: &dyn Fn() -> bool) -> Option<bool> {
        let earlier = self.readings.iter().find(|(stones, _)| *stones == group.stones);
        if let Some(loss) = group.outlook.map(|it| it.defended).or(earlier.map(|it| it.1)) {
            return Some(loss < SAVED);
        }
        // With no reading to go by, the survey decides.
        if group.loss >= MOSTLY_LOST || self.readings.len() == READING.1 {
            return Some(group.loss < MOSTLY_LOST);
        }
        let mut reading = study::capture(self.position, group, group.color);
        reading.deepen(READING.0, cancelled)?;
        self.readings.push((group.stones, reading.success()));
        Some(reading.success() < SAVED)
    }
}

/// Whether the survey lost the group too seldom for where it stands.
fn lacks_evidence(group: &Group, is_enclosed: bool, board: &Board, cleared: &Board) -> bool {
    let is_doubted = match group.outlook {
        Some(outlook) => group.loss < SELDOM_LOST && outlook.defended < 0.5,
        None => group.loss < if is_enclosed { SELDOM_LOST } else { LOST_IN_THE_OPEN },
    };
    let room = || elbow_room(&group.stones, group.color, board, cleared);
    is_doubted
        || (group.loss < LOST_IN_THE_OPENING && is_barely_begun(board))
        || (group.loss < ELBOW_ROOM.1 && room() >= ELBOW_ROOM.0)
}

/// Spares the lifted groups of a vast area that may live, and says whether there were any. Playouts
/// defend scattered stones badly, and can lose a whole colour on an open board with one voice.
fn spare_in_vast_area(groups: &mut [Group], board: &Board, cleared: &Board) -> bool {
    let vast = areas::vast(cleared);
    let ample = ELBOW_ROOM.0.max(board.size().area() / POINTS_PER_ROOM);
    let mut any = false;
    for group in groups.iter_mut().filter(|it| it.stones.intersects(&vast) && !it.is_spared) {
        let lifted = board.stones(group.color) & vast;
        let is_doubted = group.stones.len() > FEW_STONES && group.loss < ELBOW_ROOM.1;
        group.is_spared = is_doubted || elbow_room(&lifted, group.color, board, cleared) >= ample;
        any |= group.is_spared;
    }
    any
}

/// The empty points, up to four steps away, that are nearer to these stones of `color` than to any
/// living stone of the opponent's.
fn elbow_room(stones: &PointSet, color: Color, board: &Board, cleared: &Board) -> usize {
    let rivals = cleared.stones(color.opponent());
    (stones.nearer_than(&rivals, &cleared.empty(), 4) & board.empty()).len()
}
