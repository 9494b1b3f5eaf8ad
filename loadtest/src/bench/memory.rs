//! What a live game takes in Redis, and whether the club gives back what its games took.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::load::{faultless, load, prepare};
use crate::attack;
use crate::club::Club;

const GAMES: u64 = 500;
const WAVES: usize = 4;
const WAVE: &str = "live --users 2000 --youngest 20 --oldest 20 --time 1s";

pub async fn measure() -> Result<Value> {
    let (live, waves) = (live().await?, waves().await?);
    Ok(json!({"live_at_200": live, "club_mib_after_each_wave": waves}))
}

/// Counted while the games stand at move 200, with both streams open.
async fn live() -> Result<Value> {
    let club = Club::start(&[]).await?;
    let line = format!("live --users {GAMES} --youngest 199 --oldest 199 --time 10s --every 10s");
    let run = prepare(&club, &line)?;
    let counting = async {
        run.opened.wait().await;
        tokio::time::sleep(Duration::from_secs(5)).await;
        bytes_a_game(&club).await
    };
    let (report, bytes) = tokio::try_join!(attack::bare(&run, &club), counting)?;
    faultless(report).map(|_| bytes)
}

async fn waves() -> Result<Vec<u64>> {
    let (club, mut resident) = (Club::start(&[]).await?, Vec::new());
    for _ in 0..WAVES {
        load(&club, WAVE).await?;
        let usage = club.usage_at_rest().await?.context("measuring memory needs Linux")?;
        resident.push(usage.service_bytes >> 20);
    }
    Ok(resident)
}

async fn bytes_a_game(club: &Club) -> Result<Value> {
    let mut kinds = club.bytes_by_kind().await?;
    kinds.values_mut().for_each(|bytes| *bytes /= GAMES);
    let own: u64 =
        kinds.iter().filter(|(kind, _)| kind.starts_with("game:")).map(|(_, bytes)| bytes).sum();
    ensure!(own > 0, "no key of a game was found");
    Ok(json!({"own_keys": own, "all_keys": kinds.values().sum::<u64>(), "kinds": kinds}))
}
