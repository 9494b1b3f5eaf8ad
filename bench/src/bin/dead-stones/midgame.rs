//! Beginners' games stopped in the middle, where nothing is settled and the labels are what
//! happened later.

use anyhow::Context;
use hoshi_bench::endings::Ending;
use hoshi_bench::figures::Share;
use hoshi_referee::dead::propose;
use serde_json::{Map, Value, json};

const GAMES: usize = 400;
/// The moves after which each game is stopped, if it has at least [`LEFT`] more.
const STOPS: [usize; 4] = [20, 24, 30, 36];
const LEFT: usize = 6;
/// Fewer stones than this often live or die by a later mistake.
const GROUP: usize = 4;

/// Prints and returns how often the referee lifts stones that went on to live, and how often it is
/// then sure of the winner.
pub fn losses(beginners: &[Ending]) -> anyhow::Result<Value> {
    println!("\n{:<16}{:>18}{:>18}", "stopped at", "survivors lifted", "and sure");
    let games = || beginners.iter().filter(|game| game.source == "ogs-beginners").take(GAMES);
    let mut figures = Map::new();
    for moves in STOPS {
        let mut outcomes = Vec::new();
        for game in games().filter(|game| game.position.moves().len() >= moves + LEFT) {
            let position = game.position.after(moves);
            let proposal = propose(&position, &game.settings, &|| false).context("cancelled")?;
            let is_loss = (proposal.dead & game.survivors(moves)?).len() >= GROUP;
            outcomes.push(is_loss.then_some(proposal.sure));
        }
        let lifted = Share::of(outcomes.iter().map(Option::is_some));
        let sure = Share::of(outcomes.into_iter().flatten());
        println!("{:<16}{lifted:>18}{sure:>18}", format!("move {moves}"));
        figures.insert(moves.to_string(), json!({ "lifted": lifted.json(), "sure": sure.json() }));
    }
    Ok(figures.into())
}
