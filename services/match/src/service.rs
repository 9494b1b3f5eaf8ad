//! Puts the service together.

use std::sync::Arc;
use std::time::Duration;

use hoshi_proto::v1::lobby_service_server::{self, LobbyServiceServer};
use hoshi_proto::v1::match_service_server::{self, MatchServiceServer};
use hoshi_proto::v1::operator_service_server::{self, OperatorServiceServer};
use hoshi_server::Key;
use hoshi_store::{Redis, Shards, StoreError};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;
use tonic::transport::Channel;

use crate::Config;
use crate::game::api::MatchApi;
use crate::game::store::GameStore;
use crate::game::watch::Rooms;
use crate::game::{Games, Proposer};
use crate::lobby::{Lobby, LobbyApi};
use crate::operator::OperatorApi;
use crate::timers::Timers;

/// Presence that is not given up by then is found by the other pods.
const CLOSE_LIMIT: Duration = Duration::from_secs(5);

/// The running service. Its background work stops when it is dropped.
pub struct Match {
    config: Config,
    games: Arc<Games>,
    lobby: Arc<Lobby>,
    rooms: Arc<Rooms>,
    ready: watch::Receiver<bool>,
    _background: JoinSet<()>,
}

impl Match {
    pub const SERVICES: &[&str] = &[
        match_service_server::SERVICE_NAME,
        lobby_service_server::SERVICE_NAME,
        operator_service_server::SERVICE_NAME,
    ];

    /// Starts the timers and the subscription. Streams end once `draining` is cancelled.
    pub async fn start(
        config: &Config,
        redis: Redis,
        rules: Channel,
        key: Key,
        draining: CancellationToken,
    ) -> Result<Self, StoreError> {
        let shards = Shards::open(&redis, "match", config.shards).await?;
        if shards.count() != config.shards {
            tracing::warn!(
                stored = shards.count(),
                asked = config.shards,
                "keeping the stored shard count"
            );
        }
        let (wanting_proposal, wanted) = mpsc::channel(Proposer::QUEUE);
        let store = GameStore::open(redis.clone(), shards).await?;
        let games = Arc::new(Games::new(store, config.cached_games as usize, wanting_proposal));
        let lobby = Arc::new(Lobby::new(Arc::clone(&games), config.max_open_games));
        let rooms = Arc::new(Rooms::new(Arc::clone(&games), config.heartbeat.into(), draining));
        let (report, ready) = watch::channel(true);
        let timers = Arc::new(Timers::new(
            Arc::clone(&games),
            Arc::clone(&lobby),
            Arc::clone(&rooms),
            report,
        ));

        let mut background = JoinSet::new();
        background.spawn(Proposer::new(Arc::clone(&games), rules, key).run(wanted));
        for shard in shards.all() {
            background.spawn(Arc::clone(&timers).run(shard));
        }
        let (channels, listeners) = (games.store.channels(), Arc::clone(&rooms));
        background.spawn(async move {
            match redis.subscribe(&channels, move |delivery| listeners.deliver(delivery)).await {}
        });
        Ok(Self { config: config.clone(), games, lobby, rooms, ready, _background: background })
    }

    pub fn add_to(&self, routes: Routes) -> Routes {
        let matches = MatchApi {
            games: Arc::clone(&self.games),
            rooms: Arc::clone(&self.rooms),
            lobby: Arc::clone(&self.lobby),
            policy: self.config.policy,
            default_move_time: self.config.default_move_time,
        };
        let lobby = LobbyApi { lobby: Arc::clone(&self.lobby), games: Arc::clone(&self.games) };
        routes
            .add_service(MatchServiceServer::new(matches))
            .add_service(LobbyServiceServer::new(lobby))
            .add_service(OperatorServiceServer::new(OperatorApi { games: Arc::clone(&self.games) }))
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
