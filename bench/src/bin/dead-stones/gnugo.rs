//! GNU Go's `final_status_list dead`, and the CPU time that it takes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, bail};
use hoshi_go::{Point, PointSet, Size};

use crate::endings::Ending;

const COLUMNS: &str = "ABCDEFGHJKLMNOPQRST";
/// Debian keeps games off the usual `PATH`.
const DEBIAN: &str = "/usr/games/gnugo";

/// The dead stones, and the milliseconds spent on finding them: not on starting or loading.
pub fn judge(ending: &Ending) -> anyhow::Result<(PointSet, f64)> {
    let mut engine = Engine::start(&ending.path)?;
    let before: f64 = engine.ask("cputime")?.parse()?;
    let dead = engine.ask("final_status_list dead")?;
    let after: f64 = engine.ask("cputime")?.parse()?;
    let size = ending.position.board().size();
    let stone = |text| point(text, size).with_context(|| format!("GNU Go named {text:?}"));
    let dead = dead.split_whitespace().map(stone).collect::<anyhow::Result<_>>()?;
    Ok((dead, (after - before) * 1000.0))
}

fn point(vertex: &str, size: Size) -> Option<Point> {
    let (column, row) = vertex.split_at_checked(1)?;
    let x = u8::try_from(COLUMNS.find(column)?).ok()?;
    Some(Point::new(x, size.height().checked_sub(row.parse().ok()?)?))
}

struct Engine {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Engine {
    fn start(record: &Path) -> anyhow::Result<Self> {
        let mut process = Command::new(if Path::new(DEBIAN).exists() { DEBIAN } else { "gnugo" })
            .args(["--mode", "gtp", "--infile"])
            .arg(record)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start gnugo: install it, or pass --gnugo 0")?;
        let input = process.stdin.take().context("GNU Go has no input")?;
        let output = BufReader::new(process.stdout.take().context("GNU Go has no output")?);
        Ok(Self { process, input, output })
    }

    fn ask(&mut self, command: &str) -> anyhow::Result<String> {
        writeln!(self.input, "{command}")?;
        let mut answer = String::new();
        while !answer.ends_with("\n\n") {
            if self.output.read_line(&mut answer)? == 0 {
                bail!("GNU Go stopped during {command:?}");
            }
        }
        let text = answer.strip_prefix('=').map(|text| text.trim().to_owned());
        text.with_context(|| format!("GNU Go answered {command:?} with {answer:?}"))
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // Both fail only if it has gone already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
