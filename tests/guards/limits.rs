//! Calls and streams, by one caller and by all.

use std::cell::Cell;
use std::time::Duration;

use hoshi_proto::Refusal;
use hoshi_proto::v1::*;
use hoshi_server::Role;
use tokio::task::JoinSet;
use tonic::Code;

use super::raw::{bearer, stalled, why};
use super::*;

/// Calls until one is refused. Returns how many were not, and the refusal.
async fn exhaust(client: &Client) -> (u32, Status) {
    for answered in 0..1000 {
        if let Err(status) = ping(client).await {
            return (answered, status);
        }
    }
    panic!("no call was refused");
}

/// Keeps a call in flight. A refusal is passed over, since the test's own calls take room too.
fn occupy(calls: &mut JoinSet<()>, server: &Server, rpc: &'static str, player: &str, start: &[u8]) {
    let (channel, caller) = (server.channel(), [bearer(&token(player, Role::Player))]);
    let start = start.to_vec();
    calls.spawn(async move {
        loop {
            let _ = raw::call(&channel, rpc, &caller, stalled(start.clone())).await;
        }
    });
}

#[tokio::test]
async fn a_player_who_calls_too_often_is_told_when_to_return_and_holds_up_nobody_else() {
    let server = Server::start(rules(&["--max-player-rate", "1", "--max-backend-rate", "2"])).await;
    let kuro = server.player("kuro");
    let (answered, status) = exhaust(&kuro).await;
    let refused = Refusal::from_status(&status).unwrap();
    assert!(answered >= 4, "{answered}");
    assert_eq!((status.code(), refused.reason), (Code::ResourceExhausted, Reason::RateLimited));
    assert!(refused.retry_after.unwrap() <= Duration::from_secs(1));

    // One attempt may be refused. Having waited as it was asked, the next is not.
    let attempts = Cell::new(0);
    let attempt = || async {
        attempts.set(attempts.get() + 1);
        kuro.rules().list_rulesets(ListRulesetsRequest::default()).await
    };
    hoshi_client::retry(attempt).await.unwrap();
    assert!(attempts.get() <= 2, "{attempts:?}");

    let backend = server.backend();
    for (client, burst) in [
        (backend.acting_for("aka"), 4),
        (backend.acting_for("ao"), 4),
        (backend, 8),
        (server.player("shiro"), 4),
    ] {
        assert!(exhaust(&client).await.0 >= burst);
    }
    let service = server.client("match", Role::Service);
    for _ in 0..30 {
        ping(&service).await.unwrap();
    }
}

#[tokio::test]
async fn one_players_slow_calls_cannot_fill_the_process() {
    let flags = ["--max-player-rate", "1", "--max-calls", "40", "--request-read-timeout", "1h"];
    let server = Server::start(rules(&flags)).await;
    let mut calls = JoinSet::new();
    let (channel, kuro) = (server.channel(), [bearer(&token("kuro", Role::Player))]);
    for _ in 0..5 {
        let (channel, kuro) = (channel.clone(), kuro.clone());
        let rpc = "hoshi.v1.RulesService/ValidateMove";
        calls.spawn(async move { raw::call(&channel, rpc, &kuro, stalled(vec![0])).await });
    }
    let refused = calls.join_next().await.unwrap().unwrap();
    assert_eq!(why(&refused), Some(Reason::RateLimited));
    assert!(refused.unwrap_err().message().contains("4 calls in flight"));
    ping(&server.player("shiro")).await.unwrap();
}

#[tokio::test]
async fn under_overload_new_games_are_refused_first_and_moves_last() {
    let club = Club::with(1, &["--max-calls", "4", "--request-read-timeout", "1h"]).await;
    let (pod, mut table) = (club.pod(), club.table(game(9)).await);
    let (kuro, mut calls) = (pod.player("kuro"), JoinSet::new());
    let mut occupy = || occupy(&mut calls, pod, "hoshi.v1.MatchService/PlayMove", "aka", &[0]);
    let is_shed =
        |answer: Result<(), Status>| (why(&answer) == Some(Reason::Overloaded)).then_some(());
    let create = async || pod.backend().matches().create_game(game(9)).await.map(drop);
    let list = async || kuro.lobby().list_games(ListGamesRequest::default()).await.map(drop);

    occupy();
    occupy();
    eventually("new games to be shed", async || is_shed(create().await)).await;
    let challenge = kuro.challenges().create_challenge(CreateChallengeRequest::default()).await;
    let status = challenge.unwrap_err();
    assert!(Refusal::from_status(&status).unwrap().retry_after.is_some(), "{status}");
    assert_eq!(
        reason(kuro.pairing().start_seek(StartSeekRequest::default()).await),
        Reason::Overloaded
    );
    list().await.unwrap();

    occupy();
    eventually("lists to be shed", async || is_shed(list().await)).await;
    table.play(&[at(2, 2), at(6, 6)]).await;

    occupy();
    let off_board = table.request(at(20, 20));
    let play = async || kuro.matches().play_move(off_board.clone()).await.map(drop);
    eventually("moves to be shed", async || is_shed(play().await)).await;
    assert_eq!(health(pod.channel(), "liveness").await.unwrap(), ServingStatus::Serving);

    calls.shutdown().await;
    eventually("room to come back", async || create().await.ok()).await;
}

#[tokio::test]
async fn a_long_message_takes_the_room_of_many_calls() {
    let server = Server::start(rules(&["--max-calls", "16", "--request-read-timeout", "1h"])).await;
    let mut calls = JoinSet::new();
    occupy(&mut calls, &server, "hoshi.v1.RulesService/ReadSgf", "aka", &[0, 0, 0x10, 0, 0]);
    let kuro = server.player("kuro");
    let refused = eventually("a refusal", async || why(&ping(&kuro).await)).await;
    assert_eq!(refused, Reason::Overloaded);
}

#[tokio::test]
async fn streams_are_limited_by_player_and_by_process_and_closing_one_makes_room() {
    let club = Club::with(1, &["--max-player-streams", "2", "--max-streams", "6"]).await;
    let (pod, table) = (club.pod(), club.table(game(9)).await);
    let watch = async |client: &Client| client.matches().watch_game(table.watch_request("")).await;
    let (kuro, backend) = (pod.player("kuro"), pod.backend());

    let first = watch(&kuro).await.unwrap();
    let feed = kuro.feed().watch_feed(WatchFeedRequest::default()).await.unwrap();
    for client in [&kuro, &backend.acting_for("kuro")] {
        assert_eq!(refusal(watch(client).await), (Code::ResourceExhausted, Reason::TooManyStreams));
    }
    let mut others = vec![watch(&backend.acting_for("shiro")).await.unwrap()];
    for _ in 0..3 {
        others.push(watch(&backend).await.unwrap());
    }
    assert_eq!(reason(watch(&backend).await), Reason::Overloaded);
    assert_eq!(pod.metric("hoshi_streams", "").await, 6.0);

    drop(first);
    let again = eventually("room for a stream", async || watch(&kuro).await.ok()).await;
    drop((again, feed, others));
    let is_idle = async || (pod.metric("hoshi_streams", "").await == 0.0).then_some(());
    eventually("every stream to be counted out", is_idle).await;
}

#[tokio::test]
async fn a_service_with_no_streams_refuses_a_limit_on_them() {
    for flag in ["--max-player-streams", "--max-streams"] {
        refuses_to_start(rules(&[flag, "5"]), "has no use for the setting").await;
    }
    let mut shared = rules(&[]);
    shared.env("HOSHI_MAX_PLAYER_STREAMS", "5").env("HOSHI_BEHIND_PROXY", "true");
    ping(&Server::start(shared).await.player("kuro")).await.unwrap();
}

#[tokio::test]
async fn a_connection_that_is_full_of_streams_refuses_more_and_still_takes_moves() {
    let club = Club::start().await;
    let (table, backend) = (club.table(game(9)).await, club.pod().backend());
    let watch = async || backend.matches().watch_game(table.watch_request("")).await;
    let streams = futures_util::future::try_join_all((0..1800).map(|_| watch())).await.unwrap();
    assert_eq!(reason(watch().await), Reason::TooManyStreams);
    backend.acting_for("kuro").matches().play_move(table.request(at(2, 2))).await.unwrap();
    drop(streams);
    eventually("room for a stream", async || watch().await.ok()).await;
}
