//! Estimates the corpus' counted 19x19 games ten moves before their end, and compares the error and
//! the CPU time with those of GNU Go's `estimate_score`.
//!
//! `--gnugo 0` leaves GNU Go out, and with it the comparison.

use anyhow::{Context, bail};
use hoshi_bench::endings::{self, Ending};
use hoshi_bench::figures::{median, rounded};
use hoshi_bench::{gnugo, timed};
use hoshi_go::Size;
use hoshi_referee::estimate::estimate;
use serde_json::{Map, Value, json};

/// The stones still to be played, at the stage that is compared with GNU Go.
const MOVES_LEFT: usize = 10;
/// The earlier stages, for Hoshi alone.
const EARLIER: [usize; 2] = [30, 100];

/// One engine's estimate of one game.
struct Trial {
    held_out: bool,
    /// In points, from the recorded result.
    error: f64,
    cpu_ms: f64,
}

fn main() -> anyhow::Result<()> {
    let with_gnugo = match std::env::args().skip(1).collect::<Vec<_>>().join(" ").as_str() {
        "" => true,
        "--gnugo 0" => false,
        _ => bail!("usage: scripts/bench estimate [--gnugo 0]"),
    };
    let mut games = endings::load("endings")?;
    games.retain(|game| game.settings.size() == Size::STANDARD && game.black_lead.is_some());

    // The engines take turns, so that a busy spell of the machine falls on both.
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for game in &games {
        ours.push(trial(game, MOVES_LEFT, hoshi)?);
        if with_gnugo {
            theirs.push(trial(game, MOVES_LEFT, gnugo::estimate)?);
        }
    }
    println!(
        "{} games; medians\n{:<22}{:>8}{:>10}{:>10}{:>10}",
        games.len(),
        "",
        "error",
        "tuned on",
        "held out",
        "CPU ms"
    );
    let mut figures = Map::new();
    figures.insert("games".into(), games.len().into());
    figures.insert("hoshi".into(), row("Hoshi, 10 moves left", &ours)?);
    if with_gnugo {
        figures.insert("gnugo".into(), row("GNU Go, 10 moves left", &theirs)?);
    }
    for left in EARLIER {
        let trials: anyhow::Result<Vec<_>> =
            games.iter().map(|it| trial(it, left, hoshi)).collect();
        figures
            .insert(format!("hoshi_{left}"), row(&format!("Hoshi, {left} moves left"), &trials?)?);
    }
    let cpu = |trials: &[Trial]| median(trials.iter().map(|trial| trial.cpu_ms));
    if let (Some(ours), Some(theirs)) = (cpu(&ours), cpu(&theirs)) {
        println!("Our median CPU time is 1/{:.0} of GNU Go's (target 1/10)", theirs / ours);
        figures.insert("gnugo_cpu_over_ours".into(), rounded(theirs / ours).into());
    }
    println!("{}", Value::from(figures));
    Ok(())
}

/// Black's lead after so many moves, and the milliseconds spent.
fn hoshi(game: &Ending, moves: usize) -> anyhow::Result<(f64, f64)> {
    let position = game.position.after(moves);
    let (estimate, ms) = timed(|| estimate(&position, &game.settings, &|| false));
    Ok((estimate.context("cancelled")?.rounded().0, ms))
}

fn trial(
    game: &Ending,
    moves_left: usize,
    engine: fn(&Ending, usize) -> anyhow::Result<(f64, f64)>,
) -> anyhow::Result<Trial> {
    let moves = game.length().saturating_sub(moves_left);
    let (lead, cpu_ms) = engine(game, moves).with_context(|| game.name.clone())?;
    let error = (lead - game.black_lead.context("the game was not counted")?).abs();
    Ok(Trial { held_out: game.held_out, error, cpu_ms })
}

/// Prints and returns the medians.
fn row(name: &str, trials: &[Trial]) -> anyhow::Result<Value> {
    let error = |part: Option<bool>| {
        let part = trials.iter().filter(|trial| part.is_none_or(|part| trial.held_out == part));
        median(part.map(|trial| trial.error)).map(rounded).context("there are too few games")
    };
    let (all, tuned_on, held_out) = (error(None)?, error(Some(false))?, error(Some(true))?);
    let cpu_ms = median(trials.iter().map(|trial| trial.cpu_ms)).map_or(0.0, rounded);
    println!("{name:<22}{all:>8.2}{tuned_on:>10.2}{held_out:>10.2}{cpu_ms:>10.1}");
    Ok(json!({ "error": all, "tuned_on": tuned_on, "held_out": held_out, "cpu_ms": cpu_ms }))
}
