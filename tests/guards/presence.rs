//! The presence of players whom the server's pings do not reach.

use hoshi_client::GameWatch;
use hoshi_proto::v1::Presence::{Dropped, Present};
use hoshi_proto::v1::*;
use hoshi_server::Role;
use prost::Message;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tonic::{Code, Request};

use super::raw::framed;
use super::*;

async fn running_game(club: &Club) -> Table {
    let mut table = club.table(game(9)).await;
    table.play(&[at(2, 2), at(6, 6)]).await;
    table
}

fn black_is(presence: Presence) -> impl Fn(&Game) -> bool {
    move |game| game.clock.unwrap().black.unwrap().presence() == presence
}

/// Opens Black's stream by gRPC-Web over HTTP/1.1, and then says nothing more.
async fn web_stream(club: &Club, table: &Table) -> TcpStream {
    let body = framed(&table.watch_request("").encode_to_vec());
    let head = format!(
        "POST /hoshi.v1.MatchService/WatchGame HTTP/1.1\r\nhost: club\r\nconnection: close\r\n\
         content-type: application/grpc-web+proto\r\nauthorization: Bearer {}\r\n\
         content-length: {}\r\n\r\n",
        token("kuro", Role::Player),
        body.len()
    );
    let mut stream = TcpStream::connect(&club.pod().address).await.unwrap();
    stream.write_all(&[head.as_bytes(), &body].concat()).await.unwrap();
    stream
}

#[tokio::test]
async fn a_silent_player_on_http_1_drops_and_has_their_clock_held() {
    let club = Club::with(1, &["--presence-lease", "1s"]).await;
    let table = running_game(&club).await;
    let mut silent = web_stream(&club, &table).await;
    let dropped = table.until("the drop", black_is(Dropped)).await;
    assert_eq!(dropped.clock.unwrap().hold(), Hold::Dropped);

    let mut answer = Vec::new();
    soon("the stream's end", silent.read_to_end(&mut answer)).await.unwrap();
    assert!(String::from_utf8_lossy(&answer).contains("RESUME_STREAM"));
}

#[tokio::test]
async fn closing_such_a_stream_is_a_drop_at_once() {
    let club = Club::with(1, &["--presence-lease", "10m"]).await;
    let table = running_game(&club).await;
    let stream = web_stream(&club, &table).await;
    table.until("the stream", black_is(Present)).await;
    drop(stream);
    table.until("the drop", black_is(Dropped)).await;
}

/// Opens Black's stream over HTTP/2 as a proxy does, which goes on answering pings.
async fn proxied_stream(pod: &Server, table: &Table) -> tonic::Streaming<WatchGameResponse> {
    let mut request = Request::new(table.watch_request(""));
    request.metadata_mut().insert("x-forwarded-proto", "https".parse().unwrap());
    pod.player("kuro").matches().watch_game(request).await.unwrap().into_inner()
}

#[tokio::test]
async fn behind_a_proxy_a_player_who_resumes_stays_present_on_any_pod_and_a_silent_one_drops() {
    let club = Club::with(2, &["--presence-lease", "3s"]).await;
    let table = running_game(&club).await;
    let mut sequences = Vec::new();
    for pod in &club.pods {
        let mut stream = proxied_stream(pod, &table).await;
        let end = async {
            loop {
                stream.message().await?.unwrap();
            }
        };
        let end: Result<(), Status> = soon("the stream's end", end).await;
        assert_eq!(refusal(end), (Code::Unavailable, Reason::ResumeStream));
        let game = table.get().await;
        assert!(black_is(Present)(&game));
        sequences.push(game.sequence);
    }
    assert_eq!(sequences[0], sequences[1], "staying adds nothing to the log");
    table.until("the drop", black_is(Dropped)).await;
}

#[tokio::test]
async fn an_operator_can_say_that_there_is_a_proxy_and_a_resuming_client_misses_nothing() {
    let club = Club::with(1, &["--presence-lease", "1s", "--behind-proxy"]).await;
    let mut table = running_game(&club).await;
    let mut watch = GameWatch::new(club.pod().player("kuro"), table.watch_request(""));
    soon("a snapshot", watch.next()).await.unwrap();
    table.until("the drop of a client that reads no more", black_is(Dropped)).await;

    table.play(&[at(3, 3)]).await;
    let mut events = Vec::new();
    while move_numbers(&events) != [3] {
        let update = soon("the move", watch.next()).await.unwrap().update;
        if let Some(watch_game_response::Update::Event(event)) = update {
            events.push(event);
        }
    }
}

#[tokio::test]
async fn a_player_who_reports_keeps_their_stream() {
    let club = Club::with(1, &["--presence-lease", "3s"]).await;
    let table = running_game(&club).await;
    // White's stream, which opens later, ends when Black's would have.
    let mut black = proxied_stream(club.pod(), &table).await;
    let mut request = Request::new(table.watch_request(""));
    request.metadata_mut().insert("via", "2 edge".parse().unwrap());
    let mut white = table.clients.white.matches().watch_game(request).await.unwrap().into_inner();
    let report = ReportPresenceRequest { game_id: table.id.clone(), gone: false };
    let reporting = eventually("White's stream to end", async || {
        table.clients.black.matches().report_presence(report.clone()).await.unwrap();
        None::<()>
    });
    tokio::select! {
        biased;
        () = async { while black.message().await.is_ok() {} } => panic!("Black's stream ended"),
        () = async { while white.message().await.is_ok() {} } => {}
        () = reporting => {}
    }
}
