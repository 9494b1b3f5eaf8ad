//! What a game takes in Redis, and whether the club gives back what its games took.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use redis::AsyncCommands;
use serde_json::{Value, json};

use super::load::{faultless, load, prepare};
use crate::attack;
use crate::club::Club;

const GAMES: u64 = 500;
const WAVES: usize = 4;
const WAVE: &str = "live --users 2000 --youngest 20 --oldest 20 --time 1s";
const GRACE: Duration = Duration::from_secs(1);

pub async fn measure() -> Result<Value> {
    let (live, finished, waves) = (live().await?, finished().await?, waves().await?);
    Ok(json!({"live_at_200": live, "finished_at_250": finished, "club_mib_after_each_wave": waves}))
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

/// Every game is resigned after its last move, and has both afterwords.
async fn finished() -> Result<Value> {
    let club =
        Club::start(&["--compact-after", &humantime::format_duration(GRACE).to_string()]).await?;
    // The time ends before any user can begin a second game.
    let line = format!("live --users {GAMES} --youngest 250 --oldest 250 --time 1ns --every 1ns");
    let report = load(&club, &line).await?;
    ensure!(report.games_checked == GAMES, "{} games were played", report.games_checked);
    ensure!(club.drain(GRACE * 5, GRACE * 60).await?, "the games were not compacted");
    bytes_a_game(&club).await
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

/// `MEMORY USAGE` of every key, summed by the kind of key.
async fn bytes_a_game(club: &Club) -> Result<Value> {
    let mut redis = club.redis.connection.clone();
    let keys: Vec<String> = redis.keys("hoshi:match:{*").await?;
    let mut kinds = BTreeMap::<String, u64>::new();
    for key in &keys {
        let kind = match key.split(':').skip(3).collect::<Vec<_>>()[..] {
            ["game", _, part] => format!("game:{part}"),
            [kind] => format!("shard:{kind}"),
            [kind, ..] => format!("player:{kind}"),
            [] => continue,
        };
        let mut usage = redis::cmd("MEMORY");
        usage.arg("USAGE").arg(key).arg("SAMPLES").arg(0);
        *kinds.entry(kind).or_default() +=
            usage.query_async::<Option<u64>>(&mut redis).await?.unwrap_or(0);
    }
    kinds.values_mut().for_each(|bytes| *bytes /= GAMES);
    let own: u64 =
        kinds.iter().filter(|(kind, _)| kind.starts_with("game:")).map(|(_, bytes)| bytes).sum();
    ensure!(own > 0, "no key of a game was found");
    Ok(json!({"own_keys": own, "all_keys": kinds.values().sum::<u64>(), "kinds": kinds}))
}
