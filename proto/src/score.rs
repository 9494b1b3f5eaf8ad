//! Conversions for `score.proto`.

use hoshi_go::{ByColor, Point, PointSet, Score, ScoreError, Size, Tally};

use crate::v1::{self, Reason};
use crate::{Refusal, field, points};

impl v1::Score {
    pub fn new(score: &Score, size: Size) -> Self {
        Self {
            black: Some((&score.tally.black).into()),
            white: Some((&score.tally.white).into()),
            winner: v1::Color::number(score.winner()),
            margin: score.margin().to_f64(),
            text: score.to_string(),
            dead: points(&score.dead),
            ownership: ownership(size, &score.living, &score.territory),
        }
    }
}

/// The rows of `Score.ownership`.
pub fn ownership(
    size: Size,
    living: &ByColor<PointSet>,
    territory: &ByColor<PointSet>,
) -> Vec<String> {
    let layers =
        [('X', living.black), ('O', living.white), ('b', territory.black), ('w', territory.white)];
    let owner =
        |point| layers.iter().find(|(_, set)| set.contains(point)).map_or('.', |layer| layer.0);
    (0..size.height())
        .map(|y| (0..size.width()).map(|x| owner(Point::new(x, y))).collect())
        .collect()
}

impl From<&Tally> for v1::Tally {
    fn from(tally: &Tally) -> Self {
        Self {
            total: tally.total().to_f64(),
            stones: tally.stones.to_f64(),
            territory: tally.territory.to_f64(),
            shared: tally.shared.to_f64(),
            captures: tally.captures.to_f64(),
            dead_stones: tally.dead_stones.to_f64(),
            proving_moves: tally.proving_moves.to_f64(),
            komi: tally.komi.to_f64(),
            compensation: tally.compensation.to_f64(),
        }
    }
}

impl From<ScoreError> for Refusal {
    fn from(error: ScoreError) -> Self {
        match error {
            ScoreError::NoStone(_) => Self::new(Reason::NoStone, error),
            _ => field::invalid("dead", error),
        }
    }
}
