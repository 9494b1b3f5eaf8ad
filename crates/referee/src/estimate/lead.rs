//! Counts an ownership map by the rules of the game.

use hoshi_go::{Board, Color, Counting, Ending, PointSet, Position, Score, Settings};

use super::map::{Map, sign};
use super::ownership::Ownership;

/// What the first move is worth on an empty board: about a fair komi.
const FIRST_MOVE: f32 = 6.0;
/// What the next move is worth in the small endgame, while so many points or more are open.
const ENDGAME_MOVE: (f32, f32) = (0.6, 10.0);
/// The chance that a point stays empty if it is a chain's only liberty inside its own area, by
/// whether that chain has no neutral liberty, one, or more.
const CONNECTION: [f32; 3] = [0.3, 0.5, 0.8];
/// The chance that a point beside a neutral one is not needed for a block.
const BESIDE_DAME: f32 = 0.62;
/// The chance that a neutral point that one player always gets ends as their territory.
const DAME: f32 = 0.3;

/// Black's expected total less White's.
pub(super) fn black_lead(position: &Position, settings: &Settings, ownership: &Ownership) -> f32 {
    let board = position.board();
    let counted = match settings.rules().counting {
        Counting::Territory => {
            let captures = position.captures();
            territory(board, settings, ownership) + captures.black as f32 - captures.white as f32
        }
        _ => ownership.map.values.iter().sum(),
    };
    let open = ownership.open.len() as f32;
    let in_endgame = ENDGAME_MOVE.0 * (open / ENDGAME_MOVE.1).min(1.0);
    let next_move = in_endgame.max(FIRST_MOVE * open / board.size().area() as f32);
    let for_white = (settings.komi() + settings.compensation()).to_f64() as f32;
    counted + sign(position.to_move()) * next_move - for_white
}

/// Black's territory and dead stones, less White's.
fn territory(board: &Board, settings: &Settings, ownership: &Ownership) -> f32 {
    let Ownership { map, dead, areas, .. } = ownership;
    // A lost stone is worth a prisoner and a point, and a living one nothing.
    let stones = |color| {
        let stones = board.stones(color);
        map.sum(&stones) - sign(color) * stones.len() as f32
    };
    let mut ending = Ending::new(*board);
    ending.dead = *dead;
    // False eyes and eyes in seki are surrounded, but the rules leave them out.
    let worthless = Score::count(&ending, settings).map_or(PointSet::EMPTY, |score| {
        (areas.enclosed.black | areas.enclosed.white)
            - score.territory.black
            - score.territory.white
    });
    let stays_empty = chances_to_stay_empty(board, ownership);
    let empty = (board.empty() - worthless).iter().map(|at| map.get(at) * stays_empty.get(at));
    empty.sum::<f32>() + stones(Color::Black) + stones(Color::White) - map.sum(&(*dead & worthless))
}

/// For each point, the chance that its owner will not have to play on it.
fn chances_to_stay_empty(board: &Board, ownership: &Ownership) -> Map {
    let Ownership { map, dead, dame, .. } = ownership;
    let beside_dame = dame.adjacent();
    let mut chances = Map::from_fn(board.size(), |at| match dame.contains(at) {
        true => DAME * map.get(at) * map.get(at),
        false if beside_dame.contains(at) => BESIDE_DAME,
        false => 1.0,
    });
    let cleared = board.without(dead);
    for chain in Color::BOTH.into_iter().flat_map(|color| cleared.stones(color).components()) {
        let liberties = cleared.liberties(&chain);
        let inside = liberties - *dame;
        if inside.len() == 1 {
            let chance = CONNECTION[(liberties.len() - 1).min(CONNECTION.len() - 1)];
            chances.set(&inside, chances.sum(&inside) * chance);
        }
    }
    chances
}
