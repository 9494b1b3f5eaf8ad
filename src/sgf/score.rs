//! `hoshi sgf score`.

use anyhow::{Context, Result};
use hoshi_go::{Color, HalfPoints, Settings, Tally};
use hoshi_referee::dead::Proposal;
use hoshi_sgf::{Replay, point_text};
use serde::Serialize;

use super::{GameFile, Report, diagram};

#[derive(Serialize)]
pub struct Scored {
    dead: Vec<String>,
    result: String,
    #[serde(skip)]
    lines: Vec<String>,
}

pub fn report(file: &mut GameFile) -> Result<Scored> {
    let replay = file.final_position()?;
    let proposal = judge(file, &replay)?;
    let score = &proposal.score;

    let doubt = if proposal.sure { "" } else { " (not sure of the winner)" };
    let mut lines = vec![format!("{score}{doubt}")];
    lines.extend(Color::BOTH.map(|color| format!("  {color} {}", sum(&score.tally[color]))));
    if !proposal.unsettled.is_empty() {
        lines.push(format!("  Points still unsettled: {}", proposal.unsettled.len()));
    }
    lines.extend(diagram::board(replay.position.board(), &proposal.dead));
    let dead = proposal.dead.iter().map(point_text).collect();
    Ok(Scored { dead, result: score.to_string(), lines })
}

/// The referee's proposal for the end of `replay`.
pub fn judge(file: &mut GameFile, replay: &Replay) -> Result<Proposal> {
    hoshi_rules::judge(&replay.position, &settings(file)?, replay.captures, &|| false)
        .context("the position cannot be counted")
}

/// The settings to count by, with a warning for each thing that they have to assume.
pub fn settings(file: &mut GameFile) -> Result<Settings> {
    let (settings, changes) = hoshi_rules::counting_settings(&file.record)?;
    file.warnings.extend(changes);
    if file.preset.is_none() {
        file.warnings.push("no known rules are named: counting by area (see --rules)".into());
    }
    if file.record.komi.is_none() {
        file.warnings.push(format!("no komi is given: counting with {}", settings.komi()));
    }
    Ok(settings)
}

/// Such as `47.5 = 38 territory + 4 captured + 5.5 komi`.
fn sum(tally: &Tally) -> String {
    let lines = [
        (tally.stones, "stones"),
        (tally.territory, "territory"),
        (tally.shared, "shared"),
        (tally.captures, "captured"),
        (tally.dead_stones, "dead"),
        (tally.komi, "komi"),
        (tally.compensation, "for the handicap"),
    ];
    let counted = lines.iter().filter(|(points, _)| *points != HalfPoints::ZERO);
    let terms: Vec<_> = counted.map(|(points, name)| format!("{points} {name}")).collect();
    if terms.is_empty() { "0".into() } else { format!("{} = {}", tally.total(), terms.join(" + ")) }
}

impl Report for Scored {
    fn lines(&self) -> Vec<String> {
        self.lines.clone()
    }
}
