//! One file, read and played through.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use hoshi_go::{Illegal, Move, Preset, Repetition, Rules};
use hoshi_sgf::{Encoding, Limit, Record, Replay, Step};

use super::diagram;

/// Each costs another replay.
const MAX_FAULTS: usize = 100;

pub struct GameFile<'a> {
    pub path: &'a Path,
    pub record: Record,
    pub rules: Rules,
    /// The preset that the file or the command line names.
    pub preset: Option<Preset>,
    pub warnings: Vec<String>,
}

impl<'a> GameFile<'a> {
    /// Reads a file. The `chosen` rules and the `encoding` overrule what the file itself says.
    pub fn read(
        path: &'a Path,
        chosen: Option<Preset>,
        encoding: Option<Encoding>,
    ) -> Result<Self> {
        ensure!(!path.is_dir(), "it is a folder: name its files, as in FOLDER/*.sgf");
        let mut bytes = Vec::new();
        // One byte over is enough for the reader to refuse a file, however large it is.
        File::open(path)
            .and_then(|file| file.take(Limit::Bytes.most() as u64 + 1).read_to_end(&mut bytes))
            .context("cannot read it")?;
        let mut record = Record::read_as(&bytes, encoding)?;
        let preset = chosen.or(record.preset);
        let rules =
            hoshi_rules::choose_rules(&mut record, chosen.map(|preset| (preset, preset.rules())));
        let warnings = record.warnings.iter().map(ToString::to_string).collect();
        Ok(Self { path, record, rules, preset, warnings })
    }

    /// The end of the main line. The players went on after any illegal move, so this does too.
    pub fn final_position(&mut self) -> Result<Replay> {
        let replay = self.record.replay(self.rules)?;
        let Some(illegal) = replay.illegal else { return Ok(replay) };
        self.warnings.push(format!(
            "{}; play went on, leaving out any stone that cannot be placed",
            diagram::fault(&illegal, self.record.size)
        ));

        let (mut record, mut lenient) = (self.record.clone(), self.rules);
        (lenient.repetition, lenient.suicide) = (Repetition::SimpleKo, true);
        for _ in 0..=MAX_FAULTS {
            let replay = record.replay(lenient)?;
            let Some(illegal) = replay.illegal else { return Ok(replay) };
            let index = steps_within(&record, illegal.number - 1);
            let pass = Step::Turn((illegal.color, Move::Pass).into());
            if illegal.reason == Illegal::Ko {
                // A pass before it lifts the ban.
                record.steps.insert(index, pass);
            } else {
                record.steps[index] = pass;
            }
        }
        bail!("more than {MAX_FAULTS} of its moves are illegal")
    }

    /// Drops all that comes after this many moves.
    pub fn stop_after(&mut self, moves: usize) -> Result<()> {
        let recorded = self.record.moves().count();
        ensure!(moves <= recorded, "there is no move {moves}: the record has {recorded}");
        self.record.steps.truncate(steps_within(&self.record, moves));
        Ok(())
    }
}

/// How many steps come before the move that follows the first `moves`.
fn steps_within(record: &Record, moves: usize) -> usize {
    let mut turns =
        record.steps.iter().enumerate().filter(|(_, step)| matches!(step, Step::Turn(_)));
    turns.nth(moves).map_or(record.steps.len(), |(index, _)| index)
}
