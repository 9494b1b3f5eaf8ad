//! Benchmarks. Each run has a fresh server and a fresh Redis, and fails on any fault.

mod claim;
mod latency;
mod lists;
mod memory;
mod ratios;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use clap::{Parser, value_parser};

use crate::attack;
use crate::club::Club;
use crate::plan;
use crate::report::Report;
use crate::roles::Role;
use crate::run::Run;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Name {
    /// A move's CPU and latency against the baseline's
    Move,
    /// A move's CPU with many games against few, and late in a game against early
    Scale,
    /// Redis's memory for a game, and the club's as games come and go
    Memory,
    /// Latency against load
    Latency,
    /// A page of each list and feed, in a club and in one ten times as large
    Lists,
    /// Claiming a case with 10,000 open and with 100,000
    Claim,
}

#[derive(clap::Args)]
pub struct Args {
    name: Name,
    /// For `move` and `scale`: how many interleaved runs of each kind to take the median of
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u32).range(1..=25))]
    rounds: u32,
    /// For `lists`: the games in the smaller club
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u32).range(1000..=100_000))]
    games: u32,
    /// For `latency`: write the plot here
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

pub async fn run(args: &Args) -> Result<()> {
    let figures = match args.name {
        Name::Move => ratios::against_baseline(args.rounds).await?,
        Name::Scale => ratios::against_itself(args.rounds).await?,
        Name::Memory => memory::measure().await?,
        Name::Latency => latency::measure(args.plot.as_deref()).await?,
        Name::Lists => lists::measure(args.games as usize).await?,
        Name::Claim => claim::measure().await?,
    };
    println!("{figures}");
    Ok(())
}

/// `line` is a scenario and its flags, where the scenario may also be `baseline`.
async fn load_fresh(line: &str) -> Result<Report> {
    let is_baseline = line.starts_with("baseline");
    let club = if is_baseline { Club::start_baseline().await? } else { Club::start(&[]).await? };
    // A process that has just started pays for its first pages of memory.
    load(&club, if is_baseline { "baseline --time 1s" } else { "live --time 1s --oldest 20" })
        .await?;
    load(&club, line).await
}

async fn load(club: &Club, line: &str) -> Result<Report> {
    let run = prepare(club, line)?;
    faultless(attack::bare(&run, club).await?).with_context(|| line.to_owned())
}

fn prepare(club: &Club, line: &str) -> Result<Arc<Run>> {
    // Long clocks keep games still while others get ready.
    let words = format!("bench {} --move-time 10m", line.replace("baseline", "unwatched"));
    let mut plan = plan::Args::try_parse_from(words.split_whitespace())?.resolve()?;
    if line.starts_with("baseline") {
        plan.cast = vec![(Role::Bare, plan.users())];
    }
    Run::new(plan, &club.target())
}

fn faultless(report: Report) -> Result<Report> {
    if !report.faults.is_empty() {
        bail!("the run had faults:\n{report}");
    }
    Ok(report)
}
