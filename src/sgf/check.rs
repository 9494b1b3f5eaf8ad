//! `hoshi sgf check`.

use anyhow::Result;
use hoshi_go::{HalfPoints, PointSet};
use hoshi_proto::v1::Reason;
use hoshi_sgf::Replay;
use serde::Serialize;

use super::{GameFile, Report, diagram};

#[derive(Serialize)]
pub struct Checked {
    width: u8,
    height: u8,
    komi: Option<f64>,
    black_player: Option<String>,
    white_player: Option<String>,
    moves: usize,
    board: String,
    black_captures: u32,
    white_captures: u32,
    illegal: Option<Fault>,
    #[serde(skip)]
    lines: Vec<String>,
}

#[derive(Serialize)]
struct Fault {
    move_number: usize,
    reason: String,
}

pub fn report(file: &mut GameFile) -> Result<Checked> {
    let record = &file.record;
    let replay = record.replay(file.rules)?;
    Ok(Checked {
        width: record.size.width(),
        height: record.size.height(),
        komi: record.komi.map(HalfPoints::to_f64),
        black_player: record.players.black.name.clone(),
        white_player: record.players.white.name.clone(),
        moves: record.moves().count(),
        board: replay.position.board().rows().concat(),
        black_captures: replay.captures.black,
        white_captures: replay.captures.white,
        illegal: replay.illegal.map(|illegal| Fault {
            move_number: illegal.number,
            reason: Reason::from(illegal.reason).wire_name().to_lowercase(),
        }),
        lines: lines(file, &replay),
    })
}

fn lines(file: &GameFile, replay: &Replay) -> Vec<String> {
    let record = &file.record;
    let verdict = match &replay.illegal {
        Some(illegal) => diagram::fault(illegal, record.size),
        None => "every move is legal".to_owned(),
    };
    let rules = file.preset.map_or("simple ko".into(), |preset| format!("{} rules", preset.name()));
    let komi = record.komi.map_or("no komi given".into(), |komi| format!("komi {komi}"));
    let moves = record.moves().count();

    let mut lines = vec![verdict, format!("  {}, {rules}, {komi}, moves: {moves}", record.size)];
    for color in hoshi_go::Color::BOTH {
        let name = record.players[color].name.as_ref().map(|name| format!(" ({name})"));
        let captures = replay.captures[color];
        lines.push(format!("  {color}{} has captured {captures}", name.unwrap_or_default()));
    }
    lines.extend(diagram::board(replay.position.board(), &PointSet::EMPTY));
    lines
}

impl Report for Checked {
    fn lines(&self) -> Vec<String> {
        self.lines.clone()
    }

    fn is_well(&self) -> bool {
        self.illegal.is_none()
    }
}
