//! One caller's share of CPU time, of the rules service's threads, and of memory.

use std::cell::Cell;

use futures_util::future::join_all;
use hoshi_proto::Refusal;
use hoshi_proto::v1::*;
use hoshi_server::Role;
use tonic::transport::Endpoint;

use super::raw::why;
use super::*;

/// Far more work than most calls, in a few bytes.
fn judging() -> ProposeDeadStonesRequest {
    let moves = (0..25).map(|x| at(x, x * 7 % 25).into()).collect();
    ProposeDeadStonesRequest { settings: Some(square(25)), moves, ..Default::default() }
}

#[tokio::test]
async fn heavy_calls_within_the_rate_are_throttled_and_logged_and_their_caller_can_still_move() {
    let folder = TempDir::new().unwrap();
    let mut server = whole_club(&folder, &["--max-player-rate", "50"]).await;
    let created = server.backend().matches().create_game(game(9)).await.unwrap().into_inner();
    let (kuro, shiro) = (server.player("kuro"), server.player("shiro"));
    let mut table = Table::new(&created.game.unwrap(), kuro.clone(), shiro.clone());

    // Each takes long to decode, and is then refused. There are fewer than a burst of calls.
    let heavy = ListLegalMovesRequest { moves: vec![PASS.into(); 100_000], ..Default::default() };
    let call = async || kuro.rules().list_legal_moves(heavy.clone()).await;
    let mut refused = None;
    for _ in 0..40 {
        let answers = join_all((0..4).map(|_| call())).await;
        refused = answers.into_iter().find(|answer| why(answer) == Some(Reason::RateLimited));
        if refused.is_some() {
            break;
        }
    }
    let refusal = Refusal::from_status(&refused.expect("a refusal").unwrap_err()).unwrap();
    assert!(refusal.message.contains("CPU time") && refusal.retry_after.is_some(), "{refusal}");
    server.process.says(r#""message":"a caller is throttled","caller":"kuro""#).await;
    ping(&shiro).await.unwrap();
    table.play(&[at(2, 2)]).await;
}

#[tokio::test]
async fn a_throttled_reporter_is_not_named_in_the_log() {
    let folder = TempDir::new().unwrap();
    let mut server = whole_club(&folder, &["--max-player-rate", "1"]).await;
    let reporter = server.player("whistler");
    eventually("a refusal", async || {
        why(&reporter.complaints().list_complaints(ListComplaintsRequest::default()).await)
    })
    .await;
    server.process.says("a caller is throttled").await;
    assert!(!server.process.output().contains("whistler"));
}

#[tokio::test]
async fn one_players_heavy_calls_shut_nobody_else_out_of_a_pool() {
    let server = Server::start(rules(&["--rules-threads", "1", "--rules-queue", "4"])).await;
    let (greedy, other, shed) = (server.player("kuro"), server.player("shiro"), Cell::new(false));
    let flood = join_all((0..8).map(|_| async {
        loop {
            let answer = greedy.rules().propose_dead_stones(judging()).await;
            shed.set(shed.get() || why(&answer) == Some(Reason::Overloaded));
        }
    }));
    let trivial = async {
        eventually("the flood to be shed", async || shed.get().then_some(())).await;
        for _ in 0..3 {
            let request =
                ProposeDeadStonesRequest { settings: Some(square(2)), ..Default::default() };
            other.rules().propose_dead_stones(request).await.unwrap();
        }
    };
    tokio::select! { _ = flood => {}, () = trivial => {} }
}

#[tokio::test]
async fn unread_streams_and_replies_hold_bounded_memory_and_reading_them_makes_room() {
    let club = Club::start().await;
    let table = club.table(game(9)).await;
    let start = table.get().await.cursor;
    for _ in 0..50 {
        let (game_id, text) = (table.id.clone(), "碁".repeat(500));
        let request = SendChatMessageRequest { game_id, text, ..Default::default() };
        table.clients.black.matches().send_chat_message(request).await.unwrap();
    }
    // With so small a window, nearly all of a reply stays with the server until it is read.
    let endpoint = Endpoint::from_shared(format!("http://{}", club.pod().address)).unwrap();
    let channel = endpoint.initial_stream_window_size(1024).connect_lazy();
    let aka = token("aka", Role::Player);
    let slow = Client::new(channel.clone(), &aka).unwrap();

    // Each has 75 kB waiting, so 4 MiB is spent long before the limit of 200 streams.
    let watch = async || slow.matches().watch_game(table.watch_request(&start)).await;
    let mut unread = Vec::new();
    let refused = loop {
        match watch().await {
            Ok(stream) => unread.push(stream),
            refused => break reason(refused),
        }
    };
    assert_eq!(refused, Reason::RateLimited, "after {} streams", unread.len());
    table.watch(&club.pod().player("ao"), "").await.snapshot().await;
    drop(unread);
    eventually("room for a stream", async || watch().await.ok()).await;

    let request = ListChatMessagesRequest { game_id: table.id.clone(), ..Default::default() };
    let body = raw::framed(&prost::Message::encode_to_vec(&request));
    let mut unread = Vec::new();
    while unread.len() < 100 {
        let call = http::Request::post("/hoshi.v1.MatchService/ListChatMessages")
            .header("content-type", "application/grpc")
            .header("authorization", format!("Bearer {aka}"));
        let call = call.body(raw::whole(body.clone())).unwrap();
        unread.push(tower::ServiceExt::oneshot(channel.clone(), call).await.unwrap());
    }
    assert_eq!(unread[99].headers().get("hoshi-reason").unwrap(), "RATE_LIMITED");
}
