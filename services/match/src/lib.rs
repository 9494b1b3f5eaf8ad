//! The match service: games, their clocks and the club around them, on Redis.
//!
//! Each feature is a struct that owns its keys and holds the features that it uses. This file lists
//! the modules in layers and wires the features together. A module imports only from the layers
//! below its own, which `tests/layers.rs` checks against this list. To reach a layer above, it
//! leaves a job in the outbox. `docs/adding-a-feature.md` walks through a new one.

// Layer: the ways in, for calls and for work that falls due.
mod api;
mod config;
mod jobs;

// Layer: what follows from a game's end.
mod results;

// Layer: removing what other features keep.
mod erasure;

// Layer: features that use others.
mod afterword;
mod challenge;
mod notifications;
mod pairing;

// Layer: the one way to a new game.
mod seating;

// Layer: features that need nothing but their own data and the games.
mod audit;
mod feed;
mod history;
mod lobby;
mod player;

// Layer: one game, from its first move to its summary.
mod game;

// Layer: keys, uptime and the outbox.
mod shard;

// Layer: values that know only the ones below.
mod presence;

// Layer: values that every layer uses.
mod clock;
mod locks;
mod request;
mod stored;

use std::sync::Arc;
use std::time::Duration;

use hoshi_client::Peers;
use hoshi_proto::v1::*;
use hoshi_server::{Intervals, Key};
use hoshi_store::{Redis, Shards, StoreError, Subscriber};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;

pub use crate::config::Config;
use crate::game::watch::Rooms;

/// Presence that is not given up by then is found by the other pods.
const CLOSE_LIMIT: Duration = Duration::from_secs(5);

/// The running service. Its background work stops when it is dropped.
pub struct Match {
    routes: Routes,
    rooms: Arc<Rooms>,
    ready: watch::Receiver<bool>,
    _background: JoinSet<()>,
}

impl Match {
    /// The gRPC services that it offers.
    pub const SERVICES: &[&str] = &[
        match_service_server::SERVICE_NAME,
        lobby_service_server::SERVICE_NAME,
        challenge_service_server::SERVICE_NAME,
        pairing_service_server::SERVICE_NAME,
        player_service_server::SERVICE_NAME,
        feed_service_server::SERVICE_NAME,
        enforcement_service_server::SERVICE_NAME,
        operator_service_server::SERVICE_NAME,
        audit_service_server::SERVICE_NAME,
    ];

    /// Builds every feature, from the lowest layer up, and starts the background work. Streams end
    /// once `draining` is cancelled.
    pub async fn start(
        config: &Config,
        intervals: Intervals,
        redis: Redis,
        rules: Peers,
        key: Key,
        draining: CancellationToken,
    ) -> Result<Self, StoreError> {
        let shards = Shards::open(&redis, "match", config.shards).await?;
        if shards.count() != config.shards {
            let (stored, asked) = (shards.count(), config.shards);
            tracing::warn!(stored, asked, "keeping the stored shard count");
        }
        let store = Arc::new(shard::Store::open(redis.clone(), shards).await?);
        let subscriber = Subscriber::new(redis.clone(), shards);

        let (want_proposal, wanted) = mpsc::channel(game::Proposer::QUEUE);
        let games = Arc::new(game::Games::new(store.clone(), config.cached_games, want_proposal));
        let heartbeat = intervals.heartbeat;
        let rooms =
            Arc::new(Rooms::new(games.clone(), subscriber.clone(), heartbeat, draining.clone()));

        let audit = audit::Audit::new(redis.clone(), shards);
        let feed = Arc::new(feed::Feed {
            store: store.clone(),
            retention: config.feed_retention,
            listeners: feed::Listeners::new(shards),
        });
        let history = Arc::new(history::History { store: store.clone(), games: games.clone() });
        let lobby = Arc::new(lobby::Lobby { store: store.clone(), games: games.clone() });
        let players = Arc::new(player::Players::new(store.clone(), config.players));
        let restrictions = Arc::new(player::Restrictions { store: store.clone() });

        let seating = Arc::new(seating::Seating {
            config: config.seating,
            store: store.clone(),
            players: players.clone(),
            games: games.clone(),
            lobby: lobby.clone(),
            restrictions: restrictions.clone(),
            headroom: seating::Headroom::default(),
        });
        let afterwords = Arc::new(afterword::Afterwords {
            config: config.afterwords,
            store: store.clone(),
            games: games.clone(),
            players: players.clone(),
            restrictions: restrictions.clone(),
            feed: feed.clone(),
        });
        let challenges = Arc::new(challenge::Challenges {
            config: config.challenges,
            store: store.clone(),
            games: games.clone(),
            feed: feed.clone(),
            history: history.clone(),
            seating: seating.clone(),
            locks: locks::Locks::default(),
        });
        let pairing = Arc::new(pairing::Pairing {
            config: config.pairing,
            live_move_time: config.default_move_time,
            policy: config.policy,
            store: store.clone(),
            players: players.clone(),
            lobby: lobby.clone(),
            history: history.clone(),
            seating: seating.clone(),
        });
        let erasure = Arc::new(erasure::Erasure {
            store: store.clone(),
            games: games.clone(),
            history: history.clone(),
            challenges: challenges.clone(),
        });
        let results = results::Results {
            compact_after: config.compact_after,
            store: store.clone(),
            games: games.clone(),
            players: players.clone(),
            lobby: lobby.clone(),
            history: history.clone(),
            afterwords: afterwords.clone(),
            erasure: erasure.clone(),
            notifications: notifications::Notifications {
                absence_delay: config.absence_notice_after,
                store: store.clone(),
                games: games.clone(),
                feed: feed.clone(),
            },
        };

        let handlers = jobs::Handlers {
            results,
            afterwords: afterwords.clone(),
            challenges: challenges.clone(),
            pairing: pairing.clone(),
        };
        let worker = jobs::Worker { store: store.clone(), games: games.clone(), handlers };
        let (report_ready, ready) = watch::channel(true);
        let scheduler = Arc::new(jobs::Scheduler::new(worker, rooms.clone(), report_ready));
        let mut background = JoinSet::new();
        for shard in shards.all() {
            background.spawn(scheduler.clone().run(shard));
            subscriber.join(shard, feed::Listeners::CHANNEL);
        }
        let (watched, told) = (rooms.clone(), feed.clone());
        background.spawn(subscriber.run(move |channel, delivery| match channel.parse() {
            Ok(id) => watched.deliver(id, delivery),
            Err(()) if channel == feed::Listeners::CHANNEL => told.listeners.deliver(delivery),
            Err(()) => {}
        }));
        background.spawn(game::Proposer::new(games.clone(), rules, key).run(wanted));
        background.spawn(jobs::gauges::report(store.clone(), intervals.gauge_interval));
        background.spawn(seating.headroom.clone().watch(redis));
        if let Some(age) = config.keep_games {
            background.spawn(erasure.run(age));
        }

        let defaults = api::Defaults { move_time: config.default_move_time, policy: config.policy };
        let access = || api::GameAccess { games: games.clone(), players: players.clone() };
        let matches = api::MatchApi {
            defaults,
            access: access(),
            rooms: rooms.clone(),
            seating,
            restrictions: restrictions.clone(),
            audit: audit.clone(),
        };
        let lobby = api::LobbyApi { access: access(), lobby, history };
        let challenges = api::ChallengeApi { defaults, access: access(), challenges };
        let enforcement = api::EnforcementApi {
            access: access(),
            restrictions,
            afterwords: afterwords.clone(),
            feed: feed.clone(),
        };
        let feed = api::FeedApi {
            heartbeat,
            draining,
            access: access(),
            feed,
            afterwords: afterwords.clone(),
        };
        let players = api::PlayerApi { access: access(), players: players.clone(), afterwords };
        let operator = api::OperatorApi { store, audit: audit.clone() };
        let routes = Routes::new(match_service_server::MatchServiceServer::new(matches))
            .add_service(lobby_service_server::LobbyServiceServer::new(lobby))
            .add_service(challenge_service_server::ChallengeServiceServer::new(challenges))
            .add_service(pairing_service_server::PairingServiceServer::new(api::PairingApi(
                pairing,
            )))
            .add_service(player_service_server::PlayerServiceServer::new(players))
            .add_service(feed_service_server::FeedServiceServer::new(feed))
            .add_service(enforcement_service_server::EnforcementServiceServer::new(enforcement))
            .add_service(operator_service_server::OperatorServiceServer::new(operator))
            .add_service(audit_service_server::AuditServiceServer::new(audit));
        Ok(Self { routes, rooms, ready, _background: background })
    }

    /// The routes of its gRPC services, to which those of others can be added.
    pub fn routes(&self) -> Routes {
        self.routes.clone()
    }

    /// Whether Redis takes writes.
    pub fn ready(&self) -> watch::Receiver<bool> {
        self.ready.clone()
    }

    /// Holds the clocks of the players whose streams ended with this pod, then stops.
    pub async fn close(self) {
        if tokio::time::timeout(CLOSE_LIMIT, self.rooms.close()).await.is_err() {
            tracing::warn!("stopping before every player's presence is handed over");
        }
    }
}
