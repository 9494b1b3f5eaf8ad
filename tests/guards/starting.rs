//! A process that starts while Redis is down.

use hoshi_proto::v1::*;
use rustix::process::Signal;

use super::*;

/// Returns once the process has found that Redis is down.
async fn waiting(service: &str, peer_flag: &str, redis: &RedisServer) -> Server {
    let [address, admin_address, peer] = [(); 3].map(|()| format!("127.0.0.1:{}", free_port()));
    let mut command = serve(service);
    command.args(redis.flags()).args([peer_flag, &peer]);
    command.args(["--listen", &address, "--admin-listen", &admin_address]);
    let mut process = Process::spawn(command);
    process.says("waiting for Redis").await;
    Server { process, address, admin_address }
}

#[tokio::test]
async fn services_are_alive_but_unready_until_redis_comes() {
    let mut redis = RedisServer::with(RedisSetup::default()).await;
    redis.process.kill();
    let mut matches = waiting("match", "--rules-url", &redis).await;
    let mut moderation = waiting("moderation", "--match-url", &redis).await;
    let (kuro, reporter) = (matches.player("kuro"), moderation.player("kuro"));
    let games = async || kuro.lobby().list_games(ListGamesRequest::default()).await;
    let complaints =
        async || reporter.complaints().list_complaints(ListComplaintsRequest::default()).await;

    assert_eq!(reason(games().await), Reason::StoreUnavailable);
    assert_eq!(reason(complaints().await), Reason::StoreUnavailable);
    for server in [&matches, &moderation] {
        for channel in [server.channel(), hoshi_client::channel(&server.admin_address).unwrap()] {
            assert_eq!(health(channel.clone(), "liveness").await.unwrap(), ServingStatus::Serving);
            assert_eq!(health(channel, "").await.unwrap(), ServingStatus::NotServing);
        }
        assert_eq!(
            server.metric("rpc_server_call_duration_seconds_count", "UNAVAILABLE").await,
            1.0
        );
        assert!(!server.process.output().contains("listening"));
    }

    redis.restart().await;
    for server in [&mut matches, &mut moderation] {
        server.process.says("listening").await;
        let is_ready =
            async || health(server.channel(), "").await.unwrap() == ServingStatus::Serving;
        eventually("readiness", async || is_ready().await.then_some(())).await;
    }
    games().await.unwrap();
    complaints().await.unwrap();
}

#[tokio::test]
async fn a_waiting_process_stops_when_told_to_or_when_the_redis_that_comes_is_unsuitable() {
    let mut redis = RedisServer::with(RedisSetup::default()).await;
    redis.process.kill();
    let mut told = waiting("match", "--rules-url", &redis).await;
    told.process.signal(Signal::TERM);
    assert!(told.process.exit().await.success());

    redis.url = redis.url.replace("://", "://nobody:wrong@");
    let mut misled = waiting("match", "--rules-url", &redis).await;
    redis.restart().await;
    misled.process.says("another password").await;
    assert_eq!(misled.process.exit().await.code(), Some(1));
}
