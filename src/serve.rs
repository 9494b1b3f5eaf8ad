//! `hoshi serve`.

use std::future::ready;
use std::time::Duration;

use anyhow::{Context, Result};
use hoshi_client::Peers;
use hoshi_match::Match;
use hoshi_moderation::{Moderation, Webhook};
use hoshi_rules::Rules;
use hoshi_server::{Key, Started};
use hoshi_store::{Redis, StoreError};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;

use crate::host::{self, Offer};

const RETRY_REDIS_AFTER: Duration = Duration::from_secs(1);
/// A service with no presence to judge only wants dead connections gone.
const SILENCE_LIMIT: Duration = Duration::from_secs(60);

#[derive(clap::Subcommand)]
pub enum Service {
    /// The stateless rules validator
    #[command(
        mut_arg("listen", |arg| arg.default_value("127.0.0.1:50052")),
        mut_arg("admin_listen", |arg| arg.default_value("127.0.0.1:9465")),
        mut_arg("threads", |arg| arg.default_value("0"))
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
        /// The rules service, which proposes dead stones. Calls are spread over its name's addresses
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
        /// The match service, which gives evidence and enforces sanctions. Calls are spread over
        /// its name's addresses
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
                    services: Rules::SERVICES.to_vec(),
                    assets: Vec::new(),
                    silence_limit: SILENCE_LIMIT,
                };
                let routes = Rules::new(&config).add_to(Routes::default());
                let started = Started { routes, ready: watch::channel(true).1 };
                host.open(&key, offer, ready(Some(started)))?.await
            })
        }
        Service::Match { host, redis_url, rules_url, redis, config } => {
            let key = required_key(&host)?;
            host.run("hoshi-match", async |host| {
                let rules = host.peers(&rules_url).context("cannot use --rules-url")?;
                let (stopping, redis) = (host.stopping.clone(), (&*redis_url, &redis));
                let starting = start_match(&stopping, &config, redis, rules, &key, None);
                let serving = host.serve_from_start(&key, Offer::of(&config), starting, started);
                if let Some(matches) = serving.await? {
                    matches.close().await;
                }
                Ok(())
            })
        }
        Service::Moderation { host, redis_url, match_url, redis, config } => {
            let key = required_key(&host)?;
            let webhook = config.check()?;
            host.run("hoshi-moderation", async |host| {
                let matches = host.peers(&match_url).context("cannot use --match-url")?;
                let (stopping, redis) = (host.stopping.clone(), (&*redis_url, &redis));
                let starting =
                    start_moderation(&stopping, &config, webhook, redis, matches, &key, None);
                let offer = Offer {
                    services: Moderation::SERVICES.to_vec(),
                    assets: hoshi_moderation::page(),
                    silence_limit: SILENCE_LIMIT,
                };
                let started = |moderation: &Moderation| Started {
                    routes: moderation.add_to(Routes::default()),
                    ready: moderation.ready(),
                };
                host.serve_from_start(&key, offer, starting, started).await.map(drop)
            })
        }
    }
}

pub async fn start_match(
    stopping: &CancellationToken,
    config: &hoshi_match::Config,
    redis: (&str, &hoshi_store::Options),
    rules: Peers,
    key: &Key,
    patience: Option<Duration>,
) -> Result<Option<Match>> {
    on_redis(stopping, redis, patience, async |redis| {
        Match::start(config, redis, rules.clone(), key.clone(), stopping.clone()).await
    })
    .await
}

pub async fn start_moderation(
    stopping: &CancellationToken,
    config: &hoshi_moderation::Config,
    webhook: Option<Webhook>,
    redis: (&str, &hoshi_store::Options),
    matches: Peers,
    key: &Key,
    patience: Option<Duration>,
) -> Result<Option<Moderation>> {
    on_redis(stopping, redis, patience, async |redis| {
        let (webhook, draining) = (webhook.clone(), stopping.clone());
        Moderation::start(config, webhook, redis, matches.clone(), key.clone(), draining).await
    })
    .await
}

/// Waits for Redis, for ever if there is no `patience`. `None` if told to stop meanwhile.
async fn on_redis<T>(
    stopping: &CancellationToken,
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
    stopping.run_until_cancelled(starting).await.transpose()
}

pub fn started(matches: &Match) -> Started {
    Started { routes: matches.add_to(Routes::default()), ready: matches.ready() }
}

impl Offer {
    pub fn of(config: &hoshi_match::Config) -> Self {
        Self {
            services: Match::SERVICES.to_vec(),
            assets: Vec::new(),
            silence_limit: config.presence_lease(),
        }
    }
}

fn required_key(host: &host::Args) -> Result<Key> {
    host.secret
        .given()?
        .context("tokens cannot be checked: set HOSHI_TOKEN_SECRET, or give --token-secret-file")
}
