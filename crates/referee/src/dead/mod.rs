//! Which stones are dead at the end of a game.

mod dice;
mod eyes;
mod few;
mod grid;
mod patterns;
mod policy;
mod restraint;
mod survey;

use hoshi_go::{
    ByColor, Color, Counting, Ending, PointSet, Position, Score, Settings, UnconditionalLife,
};

use survey::Survey;

/// The referee's view of a board on which play has stopped.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    /// The stones to lift, as whole chains.
    pub dead: PointSet,
    /// Every chain on the board: Black's, then White's, each from the top left.
    pub chains: Vec<ChainVerdict>,
    /// The empty points of open borders, which still need a move. Plain dame are left out.
    pub unsettled: PointSet,
    /// The count with `dead` lifted.
    pub score: Score,
    /// From 0 to 1: how well `score.winner()` stands up to what is still in doubt.
    pub winner_confidence: f32,
    /// Whether `score.winner()` is safe enough to decide a game that a player has left.
    pub sure: bool,
}

/// The referee's view of one chain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChainVerdict {
    /// Whose it is.
    pub color: Color,
    /// Its stones.
    pub stones: PointSet,
    /// Whether it comes off.
    pub dead: bool,
    /// From 0.5 (a toss-up) to 1: how likely `dead` is to be right.
    pub confidence: f32,
}

/// Judges a position. The same position and settings always give the same proposal.
///
/// `cancelled` is polled before every playout, and the answer is `None` only if it said yes.
pub fn propose(
    position: &Position,
    settings: &Settings,
    cancelled: &dyn Fn() -> bool,
) -> Option<Proposal> {
    let board = position.board();
    let life = ByColor::from_fn(|color| UnconditionalLife::of(board, color, false));
    let safe = life.black.stones | life.white.stones;
    let mut survey = Survey::new(position, &board.size().points());
    survey.run(200, cancelled)?;

    let as_it_stands = settings.rules().counting == Counting::AreaAsItStands;
    let mut chains = Vec::new();
    let mut ending = Ending::new(*board);
    ending.captures = position.captures();
    for color in Color::BOTH {
        for stones in board.stones(color).components() {
            let certain = as_it_stands || stones.intersects(&safe);
            let lost = if certain { 0.0 } else { survey.share(color.opponent(), &stones) };
            let dead = lost > 0.6;
            if dead {
                ending.dead |= stones;
            }
            chains.push(ChainVerdict { color, stones, dead, confidence: lost.max(1.0 - lost) });
        }
    }
    // Only stones are marked, and none if the rules lift none, so the count cannot be refused.
    let score = Score::count(&ending, settings).ok()?;

    let living = score.living;
    let dame = living.black.adjacent() & living.white.adjacent();
    let shared = board.empty() - score.territory.black - score.territory.white;
    let unsettled = (shared - dame).spread(&shared);
    let at_stake = score.winner().map_or(0, |winner| {
        let held = living[winner] | score.territory[winner] | unsettled;
        held.iter().filter(|&point| survey.share(winner, &point.into()) < 0.75).count()
    });
    let margin = score.margin().to_f64() as f32;
    let open = unsettled.len() * 4 > board.size().area();
    let winner_confidence =
        if open { 0.5 } else { margin / (margin + at_stake as f32 * 0.2 + 0.01) };
    let sure = winner_confidence > 0.9;
    Some(Proposal { dead: ending.dead, chains, unsettled, score, winner_confidence, sure })
}
