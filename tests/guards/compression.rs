//! Requests that are compressed.

use hoshi_proto::v1::rules_service_client::RulesServiceClient;
use hoshi_proto::v1::*;
use hoshi_server::Role;
use tonic::codec::CompressionEncoding::Gzip;
use tonic::{Code, Request};

use super::raw::{bearer, whole, why};
use super::*;

#[tokio::test]
async fn every_service_takes_gzip() {
    let folder = TempDir::new().unwrap();
    let server = whole_club(&folder, &[]).await;
    let kuro = server.player("kuro");
    let request = ValidateMoveRequest { next_move: Some(at(3, 3).into()), ..Default::default() };
    let judged = kuro.rules().send_compressed(Gzip).validate_move(request).await;
    assert!(judged.unwrap().get_ref().legal);
    server.backend().matches().send_compressed(Gzip).create_game(game(9)).await.unwrap();
    let request = ListComplaintsRequest::default();
    kuro.complaints().send_compressed(Gzip).list_complaints(request).await.unwrap();
    let mut health = HealthClient::new(server.channel()).send_compressed(Gzip);
    health.check(HealthCheckRequest::default()).await.unwrap();
}

#[tokio::test]
async fn gzip_is_bounded_once_inflated_and_other_encodings_are_unimplemented() {
    let server = Server::start(rules(&[])).await;
    let (channel, kuro) = (server.channel(), bearer(&token("kuro", Role::Player)));
    let mut request =
        Request::new(ReadSgfRequest { sgf: vec![b' '; 2 << 20], ..Default::default() });
    request.metadata_mut().insert(kuro.0, kuro.1.parse().unwrap());
    let mut client = RulesServiceClient::new(channel.clone()).send_compressed(Gzip);
    assert_eq!(reason(client.read_sgf(request).await), Reason::MessageTooLarge);

    let send = async |encoding: &str| {
        let headers = [kuro.clone(), ("grpc-encoding", encoding.to_owned())];
        let rpc = "hoshi.v1.RulesService/ListRulesets";
        raw::call(&channel, rpc, &headers, whole(vec![1, 0, 0, 0, 2, 7, 7])).await
    };
    assert_eq!(why(&send("gzip").await), Some(Reason::MalformedMessage));
    let status = send("snappy").await.unwrap_err();
    assert_eq!(status.code(), Code::Unimplemented);
    assert_eq!(status.metadata().get("grpc-accept-encoding").unwrap(), "gzip");
}
