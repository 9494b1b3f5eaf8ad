//! `hoshi serve`.

use std::time::Duration;

use anyhow::{Context, Result};
use hoshi_match::Match;
use hoshi_moderation::{Moderation, Webhook};
use hoshi_rules::Rules;
use hoshi_server::Key;
use hoshi_store::{Redis, StoreError};
use tokio::sync::watch;
use tonic::service::Routes;

use crate::host::{self, Host, Offer};

const RETRY_REDIS_AFTER: Duration = Duration::from_secs(1);
/// A service with no presence to judge only wants dead connections gone.
const SILENCE_LIMIT: Duration = Duration::from_secs(60);

#[derive(clap::Subcommand)]
pub enum Service {
    /// The stateless rules validator
    #[command(
        mut_arg("listen", |arg| arg.default_value("127.0.0.1:50052")),
        mut_arg("admin_listen", |arg| arg.default_value("127.0.0.1:9465"))
    )]
    Rules {
        #[command(flatten)]
        host: host::Args,
        #[command(flatten)]
        config: hoshi_rules::Config,
    },
    /// Games, clocks and the lobby
    Match {
        #[command(flatten)]
        host: host::Args,
        /// One Redis, or any node of a Redis Cluster
        #[arg(long, env = "HOSHI_REDIS_URL", value_name = "URL", hide_env_values = true)]
        redis_url: String,
        /// The rules service, which proposes dead stones
        #[arg(
            long,
            env = "HOSHI_RULES_URL",
            value_name = "URL",
            default_value = "http://127.0.0.1:50052"
        )]
        rules_url: String,
        #[command(flatten)]
        redis: hoshi_store::Options,
        #[command(flatten)]
        config: Box<hoshi_match::Config>,
    },
    /// Complaints, sanctions and the moderators' page
    #[command(
        mut_arg("listen", |arg| arg.default_value("127.0.0.1:50053")),
        mut_arg("admin_listen", |arg| arg.default_value("127.0.0.1:9466"))
    )]
    Moderation {
        #[command(flatten)]
        host: host::Args,
        /// One Redis, or any node of a Redis Cluster
        #[arg(long, env = "HOSHI_REDIS_URL", value_name = "URL", hide_env_values = true)]
        redis_url: String,
        /// The match service, which gives evidence and enforces sanctions
        #[arg(long, env = "HOSHI_MATCH_URL", value_name = "URL")]
        match_url: String,
        #[command(flatten)]
        redis: hoshi_store::Options,
        #[command(flatten)]
        config: Box<hoshi_moderation::Config>,
    },
}

pub fn run(service: Service) -> Result<()> {
    match service {
        Service::Rules { host, config } => {
            let key = required_key(&host)?;
            host.run("hoshi-rules", async |host| {
                let offer = Offer {
                    routes: Rules::new(&config).add_to(Routes::default()),
                    services: Rules::SERVICES.to_vec(),
                    assets: Vec::new(),
                    ready: watch::channel(true).1,
                    silence_limit: SILENCE_LIMIT,
                };
                host.open(key, offer)?.await
            })
        }
        Service::Match { host, redis_url, rules_url, redis, config } => {
            let key = required_key(&host)?;
            host.run("hoshi-match", async |host| {
                let Some(matches) =
                    start_match(&host, &config, (&redis_url, &redis), &rules_url, &key, None)
                        .await?
                else {
                    return Ok(());
                };
                let served = host.open(key, Offer::of(&matches, &config))?.await;
                matches.close().await;
                served
            })
        }
        Service::Moderation { host, redis_url, match_url, redis, config } => {
            let key = required_key(&host)?;
            let webhook = config.check()?;
            host.run("hoshi-moderation", async |host| {
                let starting = start_moderation(
                    &host,
                    &config,
                    webhook,
                    (&redis_url, &redis),
                    &match_url,
                    &key,
                    None,
                );
                let Some(moderation) = starting.await? else { return Ok(()) };
                let offer = Offer {
                    routes: moderation.add_to(Routes::default()),
                    services: Moderation::SERVICES.to_vec(),
                    assets: hoshi_moderation::page(),
                    ready: moderation.ready(),
                    silence_limit: SILENCE_LIMIT,
                };
                host.open(key, offer)?.await
            })
        }
    }
}

pub async fn start_match(
    host: &Host<'_>,
    config: &hoshi_match::Config,
    redis: (&str, &hoshi_store::Options),
    rules_url: &str,
    key: &Key,
    patience: Option<Duration>,
) -> Result<Option<Match>> {
    let rules = hoshi_client::channel(rules_url).context("cannot use --rules-url")?;
    on_redis(host, redis, patience, async |redis| {
        Match::start(config, redis, rules.clone(), key.clone(), host.stopping.clone()).await
    })
    .await
}

pub async fn start_moderation(
    host: &Host<'_>,
    config: &hoshi_moderation::Config,
    webhook: Option<Webhook>,
    redis: (&str, &hoshi_store::Options),
    match_url: &str,
    key: &Key,
    patience: Option<Duration>,
) -> Result<Option<Moderation>> {
    let matches = hoshi_client::channel(match_url).context("cannot use --match-url")?;
    on_redis(host, redis, patience, async |redis| {
        let (webhook, draining) = (webhook.clone(), host.stopping.clone());
        Moderation::start(config, webhook, redis, matches.clone(), key.clone(), draining).await
    })
    .await
}

/// Waits for Redis, for ever if there is no `patience`. `None` if told to stop meanwhile.
async fn on_redis<T>(
    host: &Host<'_>,
    (url, options): (&str, &hoshi_store::Options),
    patience: Option<Duration>,
    start: impl AsyncFn(Redis) -> Result<T, StoreError>,
) -> Result<Option<T>> {
    let began = std::time::Instant::now();
    let starting = async {
        loop {
            let attempt = async { start(Redis::connect(url, options).await?).await };
            match attempt.await {
                Err(error @ StoreError::Unavailable(_))
                    if patience.is_none_or(|patience| began.elapsed() < patience) =>
                {
                    tracing::warn!(%error, "waiting for Redis");
                    tokio::time::sleep(RETRY_REDIS_AFTER).await;
                }
                started => return started.context("cannot use the Redis at --redis-url"),
            }
        }
    };
    host.stopping.run_until_cancelled(starting).await.transpose()
}

impl Offer {
    pub fn of(matches: &Match, config: &hoshi_match::Config) -> Self {
        Self {
            routes: matches.add_to(Routes::default()),
            services: Match::SERVICES.to_vec(),
            assets: Vec::new(),
            ready: matches.ready(),
            silence_limit: config.presence_lease(),
        }
    }
}

fn required_key(host: &host::Args) -> Result<Key> {
    host.secret
        .given()?
        .context("tokens cannot be checked: set HOSHI_TOKEN_SECRET, or give --token-secret-file")
}
