//! The corpus' finished games, with their known dead stones.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use hoshi_go::{Color, Move, PointSet, Position, Repetition, Settings};
use hoshi_sgf::{Record, parse_point};

/// One game, with its labels.
pub struct Ending {
    pub name: String,
    pub path: PathBuf,
    pub source: String,
    /// Every fourth file of a source was kept out of the tuning for unfinished boards.
    pub held_out: bool,
    pub position: Position,
    pub settings: Settings,
    /// By the recorded result, if there is one.
    pub winner: Option<Color>,
    /// By the recorded result, if that is a count.
    pub black_lead: Option<f64>,
    dead: PointSet,
    either: PointSet,
}

impl Ending {
    /// Whether these are the dead stones, apart from those that may be called either way.
    pub fn accepts(&self, dead: &PointSet) -> bool {
        *dead - self.either == self.dead - self.either
    }

    /// How many moves the game has up to its last stone.
    pub fn length(&self) -> usize {
        let last = self.position.moves().iter().rposition(|&(_, played)| played != Move::Pass);
        last.map_or(0, |index| index + 1)
    }

    /// The stones on the board after so many `moves` that were neither captured nor dead at the end.
    pub fn survivors(&self, moves: usize) -> anyhow::Result<PointSet> {
        let mut position = self.position.after(moves);
        let mut stones = position.board().occupied() - self.dead;
        for &(color, played) in self.position.moves().iter().skip(moves) {
            stones -= position.play_as(color, played)?;
        }
        Ok(stones)
    }

    /// Whether a chain is dead, unless it may be called either way.
    pub fn is_dead(&self, chain: &PointSet) -> Option<bool> {
        (!chain.intersects(&self.either)).then(|| chain.intersects(&self.dead))
    }
}

/// The games of one of the corpus' folders: `endings` or `beginners`.
pub fn load(folder: &str) -> anyhow::Result<Vec<Ending>> {
    let folder = crate::corpus()?.join(folder);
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
    let winner = Color::BOTH.into_iter().find(|color| result.starts_with(color.initial()));
    let margin = result.get(2..).and_then(|margin| margin.parse::<f64>().ok());
    Ok(Ending {
        name: name.to_owned(),
        source: source.to_owned(),
        held_out: number.is_none_or(|number| number % 4 == 0),
        path,
        position: replay.position,
        settings,
        winner,
        black_lead: margin.map(|it| if winner == Some(Color::White) { -it } else { it }),
        dead: points(dead)?,
        either: points(either)?,
    })
}

/// Reads a list of SGF points, in which `-` is none.
pub fn points(list: &str) -> anyhow::Result<PointSet> {
    let point = |text| parse_point(text).with_context(|| format!("{text:?} is not a point"));
    list.split(' ').filter(|&text| text != "-").map(point).collect()
}
