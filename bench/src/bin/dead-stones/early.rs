//! Beginners' games cut a few stones short, which stand for players who pass too soon.

use std::collections::HashMap;
use std::fs;

use anyhow::{Context, bail};
use hoshi_bench::endings::{Ending, points};
use hoshi_bench::figures::Share;
use hoshi_referee::dead::propose;
use serde_json::{Map, Value, json};

struct Outcome {
    held_out: bool,
    /// Whether a stone was lifted that lives whoever moves.
    robbed: bool,
    /// Whether a stone was left that dies whoever moves, if there is one.
    left: Option<bool>,
}

/// Prints and returns how often the referee lifts living stones, and how often it leaves dead ones.
pub fn robberies(beginners: &[Ending]) -> anyhow::Result<Value> {
    let index = hoshi_bench::corpus()?.join("beginners/early.tsv");
    let table = fs::read_to_string(&index).with_context(|| index.display().to_string())?;
    let games = beginners.iter().map(|ending| (&*ending.name, ending)).collect();
    let row = |line| judge(&games, line).with_context(|| format!("in the row {line:?}"));
    let outcomes: Vec<Outcome> = table.lines().skip(1).map(row).collect::<anyhow::Result<_>>()?;

    println!("\n{:<16}{:>18}{:>18}", "passed too soon", "robbed", "dead left");
    let mut figures = Map::new();
    for (name, part) in [("all", None), ("tuned_on", Some(false)), ("held_out", Some(true))] {
        let part = || outcomes.iter().filter(|it| part.is_none_or(|part| it.held_out == part));
        let robbed = Share::of(part().map(|it| it.robbed));
        let left = Share::of(part().filter_map(|it| it.left));
        println!("{name:<16}{robbed:>18}{left:>18}");
        figures.insert(name.into(), json!({ "robbed": robbed.json(), "dead_left": left.json() }));
    }
    Ok(figures.into())
}

fn judge(games: &HashMap<&str, &Ending>, line: &str) -> anyhow::Result<Outcome> {
    let [name, moves, must_die, may_die] = line.split('\t').collect::<Vec<_>>()[..] else {
        bail!("there should be four columns");
    };
    let game = games.get(name).context("expected.tsv has no such game")?;
    let position = game.position.after(moves.parse()?);
    let dead = propose(&position, &game.settings, &|| false).context("cancelled")?.dead;
    let must_die = points(must_die)?;
    Ok(Outcome {
        held_out: game.held_out,
        robbed: !dead.is_subset(&(must_die | points(may_die)?)),
        left: (!must_die.is_empty()).then(|| !must_die.is_subset(&dead)),
    })
}
