//! Times a search in two clubs, one with ten times the players of the other.

use std::time::Instant;

use anyhow::{Result, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use hoshi_client::{Client, retry};
use hoshi_proto::v1::{SearchPlayersRequest, UpdateProfileRequest};
use serde_json::{Value, json};

use crate::club::Club;

const PLAYERS: [usize; 2] = [100_000, 1_000_000];
const SYLLABLES: [&str; 16] = [
    "ka", "ku", "ro", "shi", "mi", "to", "na", "yu", "ha", "se", "ri", "mo", "ta", "ko", "ya", "ne",
];
const PAGE: usize = 20;
const ROUNDS: usize = 500;
const CALLS_AT_ONCE: usize = 128;

pub async fn measure() -> Result<Value> {
    let clubs = [Club::start(&[]).await?, Club::start(&[]).await?];
    let backends = [clubs[0].backend()?, clubs[1].backend()?];
    for (backend, players) in backends.iter().zip(PLAYERS) {
        fill(backend, players).await?;
    }

    println!("{:<16} {:>9} players {:>9} players  ratio", "median", PLAYERS[0], PLAYERS[1]);
    let mut worst: f64 = 0.0;
    for (what, found) in [("a full page", PAGE), ("one id", 1), ("nobody", 0)] {
        let mut times = [Vec::new(), Vec::new()];
        // In turn, so that whatever else the machine does falls on both.
        for round in 0..ROUNDS {
            let query = match found {
                PAGE => word(round, 2),
                1 => id(round * 199),
                _ => word(round, 2) + "x",
            };
            for (backend, times) in backends.iter().zip(&mut times) {
                let (request, began) = (
                    SearchPlayersRequest {
                        query: query.clone(),
                        page_size: PAGE as i32,
                        ..Default::default()
                    },
                    Instant::now(),
                );
                let players = backend.players().search_players(request).await?.into_inner().players;
                times.push(began.elapsed());
                ensure!(players.len() == found, "{query} found {}", players.len());
            }
        }
        let [small, large] = times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
        let ratio = large.div_duration_f64(small);
        println!("{what:<16} {small:>17.2?} {large:>17.2?}  {ratio:.2}");
        worst = worst.max(ratio);
    }
    Ok(json!({ "players": PLAYERS, "worst_ratio": worst }))
}

/// Gives each player a name of two words.
async fn fill(backend: &Client, players: usize) -> Result<()> {
    eprintln!("naming {players} players");
    let name = async |number: usize| {
        let display_name = Some(format!("{} {}", word(number, 3), word(number / 7, 4)));
        let (player, request) = (
            backend.acting_for(&id(number)),
            UpdateProfileRequest { display_name, ..Default::default() },
        );
        retry(|| async { player.players().update_profile(request.clone()).await }).await?;
        anyhow::Ok(())
    };
    stream::iter(0..players).map(Ok).try_for_each_concurrent(CALLS_AT_ONCE, name).await
}

fn id(number: usize) -> String {
    format!("p{number:07}")
}

fn word(number: usize, syllables: usize) -> String {
    (0..syllables).map(|place| SYLLABLES[(number >> (4 * place)) % SYLLABLES.len()]).collect()
}
