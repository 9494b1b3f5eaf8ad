//! Requests that are too long, too slow, or not what the RPC takes.

use hoshi_proto::v1::*;
use hoshi_server::Role;
use prost::Message;
use tonic::Code;

use super::raw::{bearer, framed, stalled, whole, why};
use super::*;

const VALIDATE: &str = "hoshi.v1.RulesService/ValidateMove";

/// A message of exactly this length, all of it in a field that no request has.
fn padding(bytes: usize) -> Vec<u8> {
    let mut message = vec![0xfa, 0x07];
    prost::encode_length_delimiter(bytes - 5, &mut message).unwrap();
    message.resize(bytes, b'.');
    message
}

#[tokio::test]
async fn a_message_may_fill_its_limit_and_a_longer_one_is_refused_before_it_is_sent() {
    let folder = TempDir::new().unwrap();
    let server = whole_club(&folder, &["--request-read-timeout", "1h"]).await;
    let (channel, kuro) = (server.channel(), [bearer(&token("kuro", Role::Player))]);
    for (rpc, most) in [
        ("hoshi.v1.LobbyService/ListGames", 64 << 10),
        ("hoshi.v1.RulesService/ListRulesets", 1 << 20),
    ] {
        let full = raw::call(&channel, rpc, &kuro, whole(framed(&padding(most)))).await;
        assert_eq!(why(&full), None, "{rpc}");
        let only_prefix = stalled(framed(&padding(most + 1))[..5].to_vec());
        let over = raw::call(&channel, rpc, &kuro, only_prefix).await;
        assert_eq!(why(&over), Some(Reason::MessageTooLarge), "{rpc}");
    }
}

#[tokio::test]
async fn a_body_that_is_not_one_readable_message_is_the_callers_fault() {
    let server = Server::start(rules(&[])).await;
    let (channel, kuro) = (server.channel(), [bearer(&token("kuro", Role::Player))]);
    let request = ValidateMoveRequest { next_move: Some(at(3, 3).into()), ..Default::default() };
    let good = framed(&request.encode_to_vec());
    for (body, words) in [
        (Vec::new(), "missing"),
        (good[..3].to_vec(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        (good.repeat(2), "one message"),
        ([&[1], &good[1..]].concat(), "compressed"),
        (framed(&[0xff; 20]), "Protobuf"),
        (framed(&[0x08, 0x01]), "ValidateMoveRequest."),
    ] {
        let answer = raw::call(&channel, VALIDATE, &kuro, whole(body)).await;
        assert_eq!(why(&answer), Some(Reason::MalformedMessage), "{words}");
        let status = answer.unwrap_err();
        assert!(
            status.code() == Code::InvalidArgument && status.message().contains(words),
            "{status}"
        );
    }

    // A client that could compress need not.
    let [kuro] = kuro;
    let headers = [kuro, ("grpc-encoding", "gzip".to_owned())];
    assert_eq!(why(&raw::call(&channel, VALIDATE, &headers, whole(good)).await), None);
}

#[tokio::test]
async fn a_body_that_never_arrives_gives_up_its_slot() {
    let server =
        Server::start(rules(&["--request-read-timeout", "200ms", "--max-calls", "4"])).await;
    let (channel, kuro) = (server.channel(), [bearer(&token("kuro", Role::Player))]);
    for rpc in [VALIDATE; 5].into_iter().chain(["grpc.health.v1.Health/Check"]) {
        let status = raw::call(&channel, rpc, &kuro, stalled(vec![0])).await.unwrap_err();
        assert!(status.message().contains("within 200ms"), "{status}");
    }
}

#[tokio::test]
async fn the_server_keeps_a_callers_deadline_and_lets_a_browser_read_the_reason() {
    let server = Server::start(rules(&["--request-read-timeout", "1h"])).await;
    let call = async |headers: &str, length| {
        let request = format!(
            "POST /{VALIDATE} HTTP/1.1\r\nhost: club\r\nconnection: close\r\n\
             origin: http://localhost\r\ncontent-type: application/grpc-web+proto\r\n\
             {headers}content-length: {length}\r\n\r\n"
        );
        soon("an answer", http(&server.address, request.as_bytes())).await
    };
    let hurried =
        format!("authorization: Bearer {}\r\ngrpc-timeout: 50m\r\n", token("kuro", Role::Player));
    let answer = call(&hurried, 5).await;
    assert!(answer.contains("grpc-status: 4\r\n"), "{answer}");

    let answer = call("", 0).await;
    assert!(answer.contains("hoshi-reason: TOKEN_MISSING"), "{answer}");
    let exposed = answer.lines().find(|line| line.starts_with("access-control-expose-headers"));
    assert!(exposed.unwrap().contains("hoshi-reason"), "{answer}");
}
