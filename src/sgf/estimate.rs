//! `hoshi sgf estimate`.

use anyhow::{Context, Result};
use hoshi_go::{Color, Point};
use hoshi_referee::estimate::Estimate;
use hoshi_sgf::Replay;
use serde::Serialize;

use super::{GameFile, Report, diagram, score};

/// The diagram gives a point to a player from this much ownership.
const LIKELY: f64 = 0.4;

/// The fields are those of `EstimateScore`'s answer.
#[derive(Serialize)]
pub struct Estimated {
    black_lead: f64,
    ownership: Vec<f64>,
    #[serde(skip)]
    lines: Vec<String>,
}

/// Estimates the position after so many `moves`, or else the final one.
pub fn report(file: &mut GameFile, moves: Option<usize>) -> Result<Estimated> {
    if let Some(moves) = moves {
        file.stop_after(moves)?;
    }
    let replay = file.final_position()?;
    let (black_lead, ownership) = judge(file, &replay)?.rounded();

    let board = replay.position.board();
    let width = usize::from(board.size().width());
    let symbol = |point: Point| {
        let owned = ownership[usize::from(point.y) * width + usize::from(point.x)];
        match (board.get(point), owned >= LIKELY, owned <= -LIKELY) {
            (Some(Color::Black), _, true) => 'x',
            (Some(Color::Black), ..) => 'X',
            (Some(Color::White), true, _) => 'o',
            (Some(Color::White), ..) => 'O',
            (None, true, _) => 'b',
            (None, _, true) => 'w',
            (None, ..) => '.',
        }
    };
    let mut lines = vec![match black_lead {
        0.0 => "the game is even".to_owned(),
        ..0.0 => format!("White leads by about {}", -black_lead),
        _ => format!("Black leads by about {black_lead}"),
    }];
    lines.extend(diagram::grid(board.size(), symbol));
    Ok(Estimated { black_lead, ownership, lines })
}

/// The referee's estimate for the end of `replay`.
pub fn judge(file: &mut GameFile, replay: &Replay) -> Result<Estimate> {
    hoshi_rules::estimate(&replay.position, &score::settings(file)?, replay.captures, &|| false)
        .context("the position cannot be estimated")
}

impl Report for Estimated {
    fn lines(&self) -> Vec<String> {
        self.lines.clone()
    }
}
