//! Starting the services that keep their state in Redis.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use hoshi_client::Peers;
use hoshi_match::Match;
use hoshi_moderation::{Moderation, Webhook};
use hoshi_server::{Intervals, Key};
use hoshi_store::{Options, Redis, StoreError};
use tokio_util::sync::CancellationToken;

const RETRY_REDIS_AFTER: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[group(id = "start")]
pub struct Args {
    #[command(flatten)]
    redis: Options,
    #[command(flatten)]
    intervals: Intervals,
}

/// Starts a service once Redis answers. It gives `None` if the process is told to stop meanwhile.
pub struct Starter<'a> {
    pub args: &'a Args,
    pub redis_url: &'a str,
    pub key: &'a Key,
    pub stopping: CancellationToken,
    /// How long to wait for Redis. `None` is for ever.
    pub patience: Option<Duration>,
}

impl Starter<'_> {
    /// Starts the match service, which asks `rules` for dead stones.
    pub async fn matches(
        &self,
        config: &hoshi_match::Config,
        rules: Peers,
    ) -> Result<Option<Match>> {
        let start = async |redis| {
            let (key, draining) = (self.key.clone(), self.stopping.clone());
            Match::start(config, self.args.intervals, redis, rules.clone(), key, draining).await
        };
        let options = self.args.redis.for_service("match").with_channels();
        self.on_redis(&options.batching(config.batch_wait), start).await
    }

    /// Starts the moderation service, which asks `matches` for evidence and to enforce sanctions.
    pub async fn moderation(
        &self,
        config: &hoshi_moderation::Config,
        webhook: Option<Webhook>,
        matches: Peers,
    ) -> Result<Option<Moderation>> {
        let start = async |redis| {
            let (intervals, webhook) = (self.args.intervals, webhook.clone());
            let (key, draining) = (self.key.clone(), self.stopping.clone());
            Moderation::start(config, intervals, webhook, redis, matches.clone(), key, draining)
                .await
        };
        self.on_redis(&self.args.redis.for_service("moderation"), start).await
    }

    async fn on_redis<T>(
        &self,
        options: &Options,
        start: impl AsyncFn(Redis) -> Result<T, StoreError>,
    ) -> Result<Option<T>> {
        let began = Instant::now();
        let starting = async {
            loop {
                let attempt = async { start(Redis::connect(self.redis_url, options).await?).await };
                match attempt.await {
                    Err(error @ StoreError::Unavailable(_))
                        if self.patience.is_none_or(|patience| began.elapsed() < patience) =>
                    {
                        tracing::warn!(%error, "waiting for Redis");
                        tokio::time::sleep(RETRY_REDIS_AFTER).await;
                    }
                    started => return started.context("cannot use the Redis at --redis-url"),
                }
            }
        };
        self.stopping.run_until_cancelled(starting).await.transpose()
    }
}
