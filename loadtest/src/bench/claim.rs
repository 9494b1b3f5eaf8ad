//! Times claiming the next case with 10,000 and with 100,000 open, each queue in a Redis of its
//! own. It drives the moderation service's own code, less gRPC and the evidence, whose cost does
//! not depend on the queue and would only flatter the ratio.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use futures_util::{StreamExt, TryStreamExt, stream};
use hoshi_archive::Archive;
use hoshi_moderation::Config;
use hoshi_moderation::bench::{Cases, Evidence, Filing, Moderator};
use hoshi_store::{Options, Redis};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::{Durability, RedisServer};

const SIZES: [usize; 2] = [10_000, 100_000];
/// The queues take turns, so that a busy spell of the machine falls on both. The claims are kept,
/// so later ones have that many held cases ahead of them.
const CLAIMS: usize = 2000;
const MOST_RATIO: f64 = 1.5;
const FILINGS_AT_ONCE: usize = 32;

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    config: Config,
}

struct Queue {
    cases: Cases,
    redis: RedisServer,
    claims_us: Vec<f64>,
    _folder: TempDir,
}

pub async fn measure() -> Result<Value> {
    let config = Flags::try_parse_from(["claim"])?.config;
    let mut queues = Vec::new();
    for size in SIZES {
        queues.push(Queue::fill(size, &config).await?);
    }
    let mut cpu_before_us = Vec::new();
    for queue in &queues {
        cpu_before_us.push(queue.redis_cpu_us().await?);
    }
    for number in 0..CLAIMS {
        for queue in &mut queues {
            queue.claim(number).await?;
        }
    }

    let (mut medians, mut cpus) = ([0.0; 2], [0.0; 2]);
    println!("{:>10}{:>12}{:>16}", "open", "median µs", "Redis CPU µs");
    for (index, queue) in queues.iter_mut().enumerate() {
        queue.claims_us.sort_by(f64::total_cmp);
        medians[index] = queue.claims_us[CLAIMS / 2].round();
        cpus[index] =
            ((queue.redis_cpu_us().await? - cpu_before_us[index]) / CLAIMS as f64).round();
        println!("{:>10}{:>12}{:>16}", SIZES[index], medians[index], cpus[index]);
    }
    let ratio = |[small, large]: [f64; 2]| (large / small * 100.0).round() / 100.0;
    ensure!(ratio(medians) <= MOST_RATIO, "a claim slows by more than {MOST_RATIO} times");
    Ok(json!({
        "open": SIZES,
        "claim_us": medians,
        "redis_cpu_us": cpus,
        "ratio": ratio(medians),
        "redis_cpu_ratio": ratio(cpus),
    }))
}

impl Queue {
    async fn fill(size: usize, config: &Config) -> Result<Self> {
        let redis = RedisServer::start(Durability::None).await?;
        let store = Redis::connect(&redis.url, &Options::default().allowing_data_loss()).await?;
        let folder = TempDir::new()?;
        let url = format!("sqlite:{}", folder.path().join("archive.db").display());
        let archive = Archive::open(&url, &store, "moderation").await?;
        let cases = Cases::open(store, archive, config).await?;
        let file = async |number| {
            let filing = Filing {
                reporter: format!("reporter{number}"),
                accused: format!("accused{}", number % 1000),
                game_id: format!("game{number}"),
                text: "They mocked my last move, and then my resignation.".into(),
                ..Filing::default()
            };
            cases.file(&filing, &Evidence::default(), None).await.map(drop)
        };
        stream::iter(0..size)
            .map(file)
            .buffer_unordered(FILINGS_AT_ONCE)
            .try_collect::<()>()
            .await?;
        Ok(Self { cases, redis, claims_us: Vec::new(), _folder: folder })
    }

    async fn redis_cpu_us(&self) -> Result<f64> {
        let mut connection = self.redis.connection.clone();
        let info: redis::InfoDict =
            redis::cmd("INFO").arg("cpu").query_async(&mut connection).await?;
        let seconds = |name| info.get::<f64>(name).context("INFO has no CPU time");
        Ok((seconds("used_cpu_user")? + seconds("used_cpu_sys")?) * 1e6)
    }

    async fn claim(&mut self, number: usize) -> Result<()> {
        let moderator = Moderator { id: format!("moderator{number}"), ..Moderator::default() };
        let began = Instant::now();
        let claimed = self.cases.claim_next(&moderator, None).await?;
        self.claims_us.push(began.elapsed().as_secs_f64() * 1e6);
        let holder = claimed.context("the queue is empty")?.case.holder().map(str::to_owned);
        ensure!(holder == Some(moderator.id), "the claim did not take");
        Ok(())
    }
}
