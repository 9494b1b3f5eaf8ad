//! Judges the corpus' endings, and compares the dead stones with the known ones and the CPU time
//! with GNU Go's.
//!
//! `--gnugo N` times GNU Go on N of the 19x19 endings, and `--gnugo 0` leaves it out.

mod early;
mod midgame;

use std::collections::BTreeSet;

use anyhow::{Context, bail};
use hoshi_bench::endings::{self, Ending};
use hoshi_bench::figures::{Share, median, rounded};
use hoshi_bench::{gnugo, timed};
use hoshi_go::Size;
use hoshi_referee::dead::{Proposal, propose};
use serde_json::{Map, Value, json};

const GNUGO_SAMPLE: usize = 45;
/// The largest source, which has targets of its own.
const MAIN_SOURCE: &str = "ogs-result";
/// How far through each game the unfinished boards are taken, in percent.
const STAGES: [usize; 3] = [10, 50, 85];

struct Trial<'a> {
    ending: &'a Ending,
    proposal: Proposal,
    cpu_ms: f64,
    /// If it is in GNU Go's sample: whether that was right, and its CPU time.
    gnugo: Option<(bool, f64)>,
}

impl Trial<'_> {
    fn is_right(&self) -> bool {
        self.ending.accepts(&self.proposal.dead)
    }
}

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let sample = match &arguments[..] {
        [] => GNUGO_SAMPLE,
        [flag, count] if flag == "--gnugo" => count.parse().context("--gnugo takes a count")?,
        _ => bail!("usage: scripts/bench dead-stones [--gnugo POSITIONS]"),
    };
    let endings = endings::load("endings")?;
    let beginners = endings::load("beginners")?;
    let trials = judge(&endings, sample)?;
    let figures = json!({
        "sources": accuracy(&trials, true),
        "beginners": accuracy(&judge(&beginners, 0)?, false),
        "passed_too_soon": early::robberies(&beginners)?,
        "midgame": midgame::losses(&beginners)?,
        "chain_confidence": calibration(&trials),
        "unfinished": unfinished(&endings)?,
        "cpu": cpu(&trials)?,
    });
    println!("{figures}");
    Ok(())
}

/// GNU Go's sample is spread evenly, so that a busy spell of the machine falls on both.
fn judge(endings: &[Ending], sample: usize) -> anyhow::Result<Vec<Trial<'_>>> {
    let full_size = endings.iter().filter(|ending| is_full_size(ending)).count();
    let sample = sample.min(full_size);
    let mut seen = 0;
    let mut trials = Vec::new();
    for ending in endings {
        let (proposal, cpu_ms) = timed(|| propose(&ending.position, &ending.settings, &|| false));
        let mut gnugo = None;
        if is_full_size(ending) {
            seen += 1;
            if seen * sample % full_size < sample {
                let (dead, ms) = gnugo::judge(ending).with_context(|| ending.name.clone())?;
                gnugo = Some((ending.accepts(&dead), ms));
            }
        }
        trials.push(Trial { ending, proposal: proposal.context("cancelled")?, cpu_ms, gnugo });
    }
    Ok(trials)
}

/// A row for each source, and with `sums` one for all but the main source.
fn accuracy(trials: &[Trial], sums: bool) -> Value {
    println!(
        "\n{:<16}{:>18}{:>18}{:>18}{:>18}{:>18}",
        "", "whole board right", "tuned on", "held out", "sure of winner", "right when sure"
    );
    let mut figures = Map::new();
    let mut row = |name: &str, belongs: &dyn Fn(&str) -> bool| {
        let all = || trials.iter().filter(|trial| belongs(&trial.ending.source));
        let part = |held_out| all().filter(move |trial| trial.ending.held_out == held_out);
        let decided = || all().filter(|trial| trial.ending.winner.is_some());
        let when_sure = decided().filter(|trial| trial.proposal.sure);
        let shares = [
            ("right", Share::of(all().map(Trial::is_right))),
            ("tuned_on", Share::of(part(false).map(Trial::is_right))),
            ("held_out", Share::of(part(true).map(Trial::is_right))),
            ("sure", Share::of(decided().map(|trial| trial.proposal.sure))),
            (
                "right_when_sure",
                Share::of(
                    when_sure.map(|trial| trial.proposal.score.winner() == trial.ending.winner),
                ),
            ),
        ];
        println!("{name:<16}{}", shares.map(|(_, share)| format!("{share:>18}")).concat());
        figures
            .insert(name.into(), shares.iter().map(|&(key, share)| (key, share.json())).collect());
    };
    let sources: BTreeSet<&str> = trials.iter().map(|trial| &*trial.ending.source).collect();
    for name in sources {
        row(name, &|source| source == name);
    }
    if sums {
        row("other-sources", &|source| source != MAIN_SOURCE);
    }

    let wrong = trials.iter().filter(|trial| !trial.is_right() && !trial.ending.held_out);
    let names: Vec<&str> = wrong.map(|trial| &*trial.ending.name).collect();
    println!("wrong among those tuned on: {}", names.join(" "));
    figures.into()
}

/// How often a chain's verdict is right, by the confidence claimed for it.
fn calibration(trials: &[Trial]) -> Value {
    println!("\n{:<16}{:>20}", "confidence", "chains right");
    let bands = [("0.5 to 0.9", 0.5..0.9), ("0.9 to 0.99", 0.9..0.99), ("0.99 to 1", 0.99..2.0)];
    let band = |(name, range): (&'static str, std::ops::Range<f32>)| {
        let share = Share::of(trials.iter().flat_map(|trial| {
            let chains = trial.proposal.chains.iter();
            chains
                .filter(|chain| range.contains(&chain.confidence))
                .filter_map(|chain| Some(trial.ending.is_dead(&chain.stones)? == chain.dead))
        }));
        println!("{name:<16}{share:>20}");
        (name, share.json())
    };
    bands.into_iter().map(band).collect()
}

/// How often the referee is sure of a game that was cut short, and then names its later winner.
fn unfinished(endings: &[Ending]) -> anyhow::Result<Value> {
    println!("\n{:<16}{:>18}{:>18}", "stopped at", "sure of winner", "who later won");
    let mut figures = Map::new();
    for percent in STAGES {
        let mut verdicts = Vec::new();
        for ending in endings.iter().filter(|ending| ending.source == MAIN_SOURCE) {
            let early = ending.position.after(ending.position.moves().len() * percent / 100);
            let proposal = propose(&early, &ending.settings, &|| false).context("cancelled")?;
            verdicts.push(proposal.sure.then(|| proposal.score.winner() == ending.winner));
        }
        let sure = Share::of(verdicts.iter().map(Option::is_some));
        let right = Share::of(verdicts.into_iter().flatten());
        println!("{:<16}{sure:>18}{right:>18}", format!("{percent}% of moves"));
        figures.insert(percent.to_string(), json!({ "sure": sure.json(), "won": right.json() }));
    }
    Ok(figures.into())
}

fn cpu(trials: &[Trial]) -> anyhow::Result<Value> {
    let full_size = trials.iter().filter(|trial| is_full_size(trial.ending));
    let ours = median(full_size.map(|trial| trial.cpu_ms)).context("there is no 19x19 ending")?;
    let worst = trials.iter().map(|trial| trial.cpu_ms).fold(0.0, f64::max);
    println!(
        "\nHoshi: median {ours:.1} ms of CPU on 19x19, and {worst:.1} ms at worst on any board"
    );
    let mut figures = json!({ "median_19x19_ms": rounded(ours), "worst_ms": rounded(worst) });

    let sample = || trials.iter().filter_map(|trial| trial.gnugo);
    if let Some(theirs) = median(sample().map(|(_, ms)| ms)) {
        let right = Share::of(sample().map(|(right, _)| right));
        println!("GNU Go: median {theirs:.0} ms on a sample of 19x19, and right on {right}");
        println!(
            "Our median is 1/{:.0} of its median (target 1/50), our worst 1/{:.1} (target 1/4)",
            theirs / ours,
            theirs / worst
        );
        figures["gnugo"] = json!({
            "median_19x19_ms": rounded(theirs),
            "right": right.json(),
            "over_our_median": rounded(theirs / ours),
            "over_our_worst": rounded(theirs / worst),
        });
    }
    Ok(figures)
}

fn is_full_size(ending: &Ending) -> bool {
    ending.position.board().size() == Size::STANDARD
}
