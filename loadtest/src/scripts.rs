//! The games that users play: generated from a seed, or read from SGF files.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use hoshi_go::{Move, Point, Position, Settings, Size};
use hoshi_sgf::{Record, Step};
use rand::rngs::StdRng;
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};

const GENERATED: usize = 64;
const MOST_READ: usize = 2000;
const MOST_ENTRIES: usize = 100_000;
/// With fewer moves a game would be aborted, not won.
const SHORTEST: usize = 4;
/// The club's lowest move cap, less the two passes.
const LONGEST: usize = 397;

/// An even game under the club's rules, with no passes.
pub struct Script(Position);

/// Never empty.
pub struct Scripts(Vec<Script>);

impl Script {
    pub fn size(&self) -> Size {
        self.0.board().size()
    }

    pub fn len(&self) -> usize {
        self.0.moves().len()
    }

    /// The move that follows `count` moves. After the last, both players pass.
    pub fn next(&self, count: usize) -> Move {
        self.0.moves().get(count).map_or(Move::Pass, |&(_, played)| played)
    }

    pub fn rows_after(&self, count: usize) -> Vec<String> {
        self.0.after(count.min(self.len())).board().rows()
    }

    /// Half the moves answer the last one closely, so that there are fights and captures.
    fn generate(random: &mut StdRng, settings: &Settings, length: usize) -> Self {
        let mut position = Position::start(settings);
        let mut last = None;
        for _ in 0..length {
            let (board, mover) = (position.board(), position.to_move());
            let fills_eye = |&at: &Point| {
                board.size().neighbors(at).all(|beside| board.get(beside) == Some(mover))
            };
            let open: Vec<_> = position.legal_points().iter().filter(|at| !fills_eye(at)).collect();
            let close = last.filter(|_| random.random()).and_then(|last| {
                board.size().neighbors(last).filter(|at| open.contains(at)).choose(random)
            });
            last = close.or_else(|| open.into_iter().choose(random));
            if last.is_none_or(|at| position.play(Move::Play(at)).is_err()) {
                break;
            }
        }
        Self(position)
    }

    /// As much of a record as can be played so.
    fn from_record(record: &Record) -> Option<Self> {
        let mut position = Position::start(&Settings::builder().size(record.size).build().ok()?);
        for step in record.steps.iter().take(LONGEST) {
            let Step::Turn(turn) = step else { break };
            if turn.color != position.to_move()
                || turn.played == Move::Pass
                || position.play(turn.played).is_err()
            {
                break;
            }
        }
        (position.moves().len() >= SHORTEST).then_some(Self(position))
    }
}

impl Scripts {
    pub fn generate(seed: u64, length: usize) -> Result<Self> {
        let (mut random, settings) = (StdRng::seed_from_u64(seed), Settings::builder().build()?);
        Ok(Self((0..GENERATED).map(|_| Script::generate(&mut random, &settings, length)).collect()))
    }

    /// Passes over files that are unreadable as SGF, or begin with stones on the board.
    pub fn read(root: &Path) -> Result<Self> {
        let (mut folders, mut files, mut entries) = (vec![root.to_owned()], Vec::new(), 0);
        while let Some(folder) = folders.pop() {
            let listing = fs::read_dir(&folder)
                .with_context(|| format!("cannot read the folder {}", folder.display()))?;
            for entry in listing.take(MOST_ENTRIES - entries) {
                let entry = entry?;
                entries += 1;
                if entry.file_type()?.is_dir() {
                    folders.push(entry.path());
                } else if entry.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("sgf"))
                {
                    files.push(entry.path());
                }
            }
        }
        files.sort();
        let read = |file| Script::from_record(&Record::read(&fs::read(file).ok()?).ok()?);
        let scripts: Vec<_> = files.iter().filter_map(read).take(MOST_READ).collect();
        ensure!(!scripts.is_empty(), "{} has no SGF file of an even game", root.display());
        Ok(Self(scripts))
    }

    pub fn pick(&self, number: usize) -> &Script {
        &self.0[number % self.0.len()]
    }
}
