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
async fn nginx_is_known_for_a_proxy_though_it_adds_no_header() {
    let club = Club::with(1, &["--presence-lease", "2s"]).await;
    let table = running_game(&club).await;
    let frame = |kind: u8, flags: u8, stream: u8, payload: &[u8]| {
        let length = (payload.len() as u32).to_be_bytes();
        [&length[1..], &[kind, flags, 0, 0, 0, stream], payload].concat()
    };
    // HPACK's literals, whose lengths here take one byte, or two from 127 on.
    let text = |text: &str| match text.len() as u8 {
        length @ ..127 => [&[length], text.as_bytes()].concat(),
        length => [&[127, length - 127], text.as_bytes()].concat(),
    };
    let headers = [
        (":method", "POST"),
        (":scheme", "http"),
        (":path", "/hoshi.v1.MatchService/WatchGame"),
        ("content-type", "application/grpc"),
        ("authorization", &format!("Bearer {}", token("kuro", Role::Player))),
    ];
    let headers = headers.map(|(name, value)| [vec![0], text(name), text(value)].concat());
    let sent = [
        b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".to_vec(),
        // The settings that nginx 1.22 sends.
        frame(4, 0, 0, &[0, 1, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 4, 0x7f, 0xff, 0xff, 0xff]),
        frame(1, 4, 1, &headers.concat()),
        frame(0, 1, 1, &framed(&table.watch_request("").encode_to_vec())),
    ];
    let mut nginx = TcpStream::connect(&club.pod().address).await.unwrap();
    nginx.write_all(&sent.concat()).await.unwrap();

    // It answers pings until the second frame of headers, which ends the stream.
    let mut ends = 0;
    let reading = async {
        while ends < 2 {
            let mut head = [0; 9];
            nginx.read_exact(&mut head).await.unwrap();
            let mut payload = vec![0; u32::from_be_bytes([0, head[0], head[1], head[2]]) as usize];
            nginx.read_exact(&mut payload).await.unwrap();
            match head[3] {
                1 => ends += 1,
                6 => nginx.write_all(&frame(6, 1, 0, &payload)).await.unwrap(),
                _ => {}
            }
        }
    };
    soon("the stream's end", reading).await;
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

#[tokio::test]
async fn closing_one_proxied_stream_of_two_on_different_pods_leaves_the_player_present() {
    let club = Club::with(2, &["--presence-lease", "10m"]).await;
    let table = running_game(&club).await;
    let closed = proxied_stream(&club.pods[0], &table).await;
    let mut kept = proxied_stream(&club.pods[1], &table).await;
    soon("a snapshot", kept.message()).await.unwrap();
    let before = table.until("the streams", black_is(Present)).await.sequence;
    drop(closed);
    let is_back = |game: &Game| game.sequence > before && black_is(Present)(game);
    table.until("the other stream to count", is_back).await;
}

#[tokio::test]
async fn a_crash_of_the_pod_that_holds_a_proxied_stream_is_not_charged_to_the_player() {
    let mut club = Club::with(2, &["--presence-lease", "10m"]).await;
    let table = running_game(&club).await;
    let _stream = proxied_stream(&club.pods[1], &table).await;
    table.until("the stream", black_is(Present)).await;
    let held = async || club.redis.query::<Vec<String>>(&["KEYS", "*:streams"]).await.pop();
    eventually("the pod to record the stream", held).await;
    club.pods[1].process.kill();
    let lost = table.until("the pod's death", black_is(Dropped)).await;
    assert_eq!(lost.clock.unwrap().hold(), Hold::ServerLost);
}
