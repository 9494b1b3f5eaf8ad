//! How long connections last, and how many there may be.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use hoshi_proto::v1::*;
use hoshi_server::Role;
use tokio::io::copy_bidirectional;
use tokio::net::{TcpListener, TcpStream};

use super::raw::why;
use super::*;

/// A way to a server, and the number of connections that have taken it.
async fn counted(server: &Server) -> (Channel, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let channel = hoshi_client::channel(&listener.local_addr().unwrap().to_string()).unwrap();
    let (count, address) = (Arc::new(AtomicUsize::new(0)), server.address.clone());
    let counter = Arc::clone(&count);
    tokio::spawn(async move {
        loop {
            let (mut near, _) = listener.accept().await.unwrap();
            let mut far = TcpStream::connect(&address).await.unwrap();
            near.set_nodelay(true).and(far.set_nodelay(true)).unwrap();
            counter.fetch_add(1, Ordering::Relaxed);
            tokio::spawn(async move { copy_bidirectional(&mut near, &mut far).await });
        }
    });
    (channel, count)
}

#[tokio::test]
async fn old_connections_are_replaced_with_no_failed_call_and_no_dropped_player() {
    let club = Club::with(1, &["--max-connection-age", "500ms"]).await;
    let mut table = club.table(game(9)).await;
    let (channel, connections) = counted(club.pod()).await;
    let phone = Client::new(channel, &token("kuro", Role::Player)).unwrap();
    let mut watch = table.watch(&phone, "").await;
    watch.snapshot().await;

    eventually("the connection to be replaced three times", async || {
        phone.matches().get_game(GetGameRequest { game_id: table.id.clone() }).await.unwrap();
        (connections.load(Ordering::Relaxed) > 3).then_some(())
    })
    .await;
    table.play(&[at(2, 2), at(6, 6)]).await;
    table.resign(hoshi_go::Color::Black).await.unwrap();

    let events = watch.events_to_the_end().await;
    assert_eq!(move_numbers(&events), [1, 2]);
    for event in events {
        assert_ne!(event.clock.unwrap().black.unwrap().presence(), Presence::Dropped);
    }
}

#[tokio::test]
async fn a_process_asks_for_the_open_files_that_its_connections_need() {
    let mut command = Command::new("sh");
    command.args([
        "-c",
        "ulimit -S -n 40; exec \"$0\" serve rules \"$@\"",
        env!("CARGO_BIN_EXE_hoshi"),
    ]);
    command.env_clear().env("HOSHI_TOKEN_SECRET", SECRET);
    let server = Server::start(command).await;
    let clients: Vec<_> = (0..50).map(|_| server.player("kuro")).collect();
    for client in &clients {
        soon("a connection", ping(client)).await.unwrap();
    }
}

#[tokio::test]
async fn a_connection_too_many_is_told_so_but_may_still_probe_the_health() {
    let server = Server::start(rules(&["--max-connections", "2"])).await;
    let (kuro, shiro, aka) = (server.player("kuro"), server.player("shiro"), server.player("aka"));
    ping(&kuro).await.unwrap();
    ping(&shiro).await.unwrap();

    assert_eq!(why(&ping(&aka).await), Some(Reason::Overloaded));
    assert_eq!(health(server.channel(), "liveness").await.unwrap(), ServingStatus::Serving);
    ping(&server.client("match", Role::Service)).await.unwrap();
    ping(&kuro).await.unwrap();

    drop(shiro);
    eventually("a place to come free", async || ping(&aka).await.ok()).await;
}
