//! `hoshi sgf render`.

use std::collections::HashSet;
use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hoshi_rules::Picture;
use serde::Serialize;

use super::{GameFile, Report, estimate, score};

#[derive(clap::Args)]
pub struct Options {
    /// Put the pictures in this folder, which is made if need be
    #[arg(long, short, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Draw the position after this many moves
    #[arg(long = "move", value_name = "N")]
    moves: Option<usize>,
    /// Mark dead stones and territory, as `score` judges them
    #[arg(long)]
    score: bool,
    /// Mark who will own each point, as `estimate` judges it
    #[arg(long, conflicts_with = "score")]
    estimate: bool,
    /// Leave out the letters and numbers
    #[arg(long)]
    no_coordinates: bool,
}

pub struct Renderer<'a> {
    options: &'a Options,
    /// This run's inputs and pictures so far, by their real paths.
    taken: HashSet<PathBuf>,
}

#[derive(Serialize)]
pub struct Rendered {
    picture: String,
}

impl<'a> Renderer<'a> {
    pub fn new(options: &'a Options, inputs: &[PathBuf]) -> Self {
        Self { options, taken: inputs.iter().flat_map(fs::canonicalize).collect() }
    }

    pub fn report(&mut self, file: &mut GameFile) -> Result<Rendered> {
        let svg = self.picture(file)?.to_string();
        let mut target = file.path.with_extension("svg");
        if let Some(folder) = &self.options.out_dir {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {}", folder.display()))?;
            target = folder.join(target.file_name().unwrap_or_default());
        }
        self.save(&target, &svg).with_context(|| format!("cannot write {}", target.display()))?;
        Ok(Rendered { picture: target.to_string_lossy().into_owned() })
    }

    fn picture(&self, file: &mut GameFile) -> Result<Picture> {
        if let Some(moves) = self.options.moves {
            file.stop_after(moves)?;
        }
        let replay = file.final_position()?;
        let mut picture = Picture::of(&replay.position);
        picture.coordinates = !self.options.no_coordinates;
        if self.options.score {
            let score = score::judge(file, &replay)?.score;
            (picture.dead, picture.territory) = (score.dead, score.territory);
        }
        if self.options.estimate {
            picture.ownership = estimate::judge(file, &replay)?.ownership;
        }
        Ok(picture)
    }

    /// Replaces nothing but a picture from an earlier run.
    fn save(&mut self, target: &Path, svg: &str) -> Result<()> {
        if let Ok(existing) = fs::canonicalize(target) {
            ensure!(
                !self.taken.contains(&existing),
                "it is one of the files given, or the picture of another"
            );
            ensure!(is_picture(&existing), "it exists, and Hoshi did not draw it (see --out-dir)");
        }
        write_whole(target, svg)?;
        self.taken.insert(fs::canonicalize(target)?);
        Ok(())
    }
}

fn is_picture(path: &Path) -> bool {
    let mut start = [0; Picture::SIGNATURE.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == Picture::SIGNATURE.as_bytes()
}

/// The file appears whole or not at all.
fn write_whole(target: &Path, text: &str) -> io::Result<()> {
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    // A temporary file is private by default; a picture is as open as the umask allows.
    let mut draft = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder.unwrap_or(Path::new(".")))?;
    draft.write_all(text.as_bytes())?;
    draft.persist(target)?;
    Ok(())
}

impl Report for Rendered {
    fn lines(&self) -> Vec<String> {
        vec![format!("drawn in {}", self.picture)]
    }
}
