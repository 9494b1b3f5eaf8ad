//! Puts the service together.

use std::sync::Arc;
use std::time::Duration;

use hoshi_client::Peers;
use hoshi_proto::v1::audit_service_server::{self, AuditServiceServer};
use hoshi_proto::v1::challenge_service_server::{self, ChallengeServiceServer};
use hoshi_proto::v1::enforcement_service_server::{self, EnforcementServiceServer};
use hoshi_proto::v1::feed_service_server::{self, FeedServiceServer};
use hoshi_proto::v1::lobby_service_server::{self, LobbyServiceServer};
use hoshi_proto::v1::match_service_server::{self, MatchServiceServer};
use hoshi_proto::v1::operator_service_server::{self, OperatorServiceServer};
use hoshi_proto::v1::pairing_service_server::{self, PairingServiceServer};
use hoshi_proto::v1::player_service_server::{self, PlayerServiceServer};
use hoshi_server::{Intervals, Key};
use hoshi_store::{Redis, Shards, StoreError, Subscriber};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;

use crate::Config;
use crate::audit::Audit;
use crate::club::{Club, Handle};
use crate::feed::Listeners;
use crate::game::store::GameStore;
use crate::game::watch::Rooms;
use crate::game::{GameId, Games, Proposer};
use crate::headroom::Headroom;
use crate::player::RatingLocks;
use crate::timers::Timers;

/// Presence that is not given up by then is found by the other pods.
const CLOSE_LIMIT: Duration = Duration::from_secs(5);

/// The running service. Its background work stops when it is dropped.
pub struct Match {
    club: Arc<Club>,
    ready: watch::Receiver<bool>,
    _background: JoinSet<()>,
}

impl Match {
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

    /// Starts the timers and the subscription. Streams end once `draining` is cancelled.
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
            tracing::warn!(
                stored = shards.count(),
                asked = config.shards,
                "keeping the stored shard count"
            );
        }
        let (wanting_proposal, wanted) = mpsc::channel(Proposer::QUEUE);
        let store = GameStore::open(redis.clone(), shards).await?;
        let games = Arc::new(Games::new(store, config.cached_games as usize, wanting_proposal));
        let audit = Audit::new(redis.clone(), shards);
        let subscriber = Subscriber::new(redis, shards);
        let rooms =
            Rooms::new(Arc::clone(&games), Arc::clone(&subscriber), intervals.heartbeat, draining);
        let club = Arc::new(Club {
            config: config.clone(),
            intervals,
            rooms: Arc::new(rooms),
            games: Arc::clone(&games),
            listeners: Listeners::new(shards),
            rating_locks: RatingLocks::new(),
            headroom: Headroom::default(),
            audit,
        });
        let (report, ready) = watch::channel(true);
        let timers = Arc::new(Timers::new(Arc::clone(&club), report));

        let mut background = JoinSet::new();
        background.spawn(Proposer::new(games, rules, key).run(wanted));
        background.spawn(crate::gauges::report(Arc::clone(&club)));
        for shard in shards.all() {
            background.spawn(Arc::clone(&timers).run(shard));
            subscriber.join(shard, Listeners::CHANNEL);
        }
        let told = Arc::clone(&club);
        background.spawn(subscriber.run(move |channel, delivery| match GameId::parse(channel) {
            Some(id) => told.rooms.deliver(id, delivery),
            None if channel == Listeners::CHANNEL => told.listeners.deliver(delivery),
            None => {}
        }));
        background.spawn(Arc::clone(&club).watch_headroom());
        if let Some(keep) = config.keep_games {
            background.spawn(Arc::clone(&club).erase_games_older_than(keep));
        }
        Ok(Self { club, ready, _background: background })
    }

    pub fn add_to(&self, routes: Routes) -> Routes {
        let club = || Handle(Arc::clone(&self.club));
        routes
            .add_service(MatchServiceServer::new(club()))
            .add_service(LobbyServiceServer::new(club()))
            .add_service(ChallengeServiceServer::new(club()))
            .add_service(PairingServiceServer::new(club()))
            .add_service(PlayerServiceServer::new(club()))
            .add_service(FeedServiceServer::new(club()))
            .add_service(EnforcementServiceServer::new(club()))
            .add_service(OperatorServiceServer::new(club()))
            .add_service(AuditServiceServer::new(self.club.audit.clone()))
    }

    /// Whether Redis takes writes.
    pub fn ready(&self) -> watch::Receiver<bool> {
        self.ready.clone()
    }

    /// Holds the clocks of the players whose streams ended with this pod, then stops.
    pub async fn close(self) {
        if tokio::time::timeout(CLOSE_LIMIT, self.club.rooms.close()).await.is_err() {
            tracing::warn!("stopping before every player's presence is handed over");
        }
    }
}
