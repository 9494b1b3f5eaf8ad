//! The corpus' finished games, with their known dead stones.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use hoshi_go::{Color, PointSet, Position, Repetition, Settings};
use hoshi_sgf::{Record, parse_point};

pub struct Ending {
    pub name: String,
    pub path: PathBuf,
    pub source: String,
    /// Every third file of a source was kept out of the referee's tuning.
    pub held_out: bool,
    pub position: Position,
    pub settings: Settings,
    /// By the recorded result, if there is one.
    pub winner: Option<Color>,
    dead: PointSet,
    either: PointSet,
}

impl Ending {
    /// Whether these are the dead stones, apart from those that may be called either way.
    pub fn accepts(&self, dead: &PointSet) -> bool {
        *dead - self.either == self.dead - self.either
    }

    /// Whether a chain is dead, unless it may be called either way.
    pub fn is_dead(&self, chain: &PointSet) -> Option<bool> {
        (!chain.intersects(&self.either)).then(|| chain.intersects(&self.dead))
    }
}

pub fn load(corpus: &Path) -> anyhow::Result<Vec<Ending>> {
    let folder = corpus.join("endings");
    let index = folder.join("expected.tsv");
    let table = fs::read_to_string(&index).with_context(|| index.display().to_string())?;
    let row = |line| read(&folder, line).with_context(|| format!("in the row {line:?}"));
    table.lines().skip(1).map(row).collect()
}

fn read(folder: &Path, line: &str) -> anyhow::Result<Ending> {
    let [name, source, _, _, dead, either, result] = line.split('\t').collect::<Vec<_>>()[..]
    else {
        bail!("there should be seven columns");
    };
    let path = folder.join(name);
    let record = Record::read(&fs::read(&path)?)?;
    let settings = record.settings()?;
    let mut rules = settings.rules();
    let mut replay = record.replay(rules)?;
    if replay.illegal.is_some() {
        // Not every server enforces the superko of the rules that it names.
        rules.repetition = Repetition::SimpleKo;
        replay = record.replay(rules)?;
    }
    ensure!(replay.illegal.is_none(), "the record holds an illegal move");
    let number = path.file_stem().and_then(|stem| stem.to_str()?.parse::<u32>().ok());
    Ok(Ending {
        name: name.to_owned(),
        source: source.to_owned(),
        held_out: number.is_none_or(|number| number % 3 == 0),
        path,
        position: replay.position,
        settings,
        winner: Color::BOTH.into_iter().find(|color| result.starts_with(color.initial())),
        dead: points(dead)?,
        either: points(either)?,
    })
}

fn points(list: &str) -> anyhow::Result<PointSet> {
    let point = |text| parse_point(text).with_context(|| format!("{text:?} is not a point"));
    list.split(' ').filter(|&text| text != "-").map(point).collect()
}
