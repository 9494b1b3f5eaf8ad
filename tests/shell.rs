//! What every service has: health, reflection, gRPC-Web, languages, logs and telemetry.

use futures_util::stream;
use hoshi_proto::v1::*;
use hoshi_server::Role;
use opentelemetry_proto::tonic::collector::trace::v1::trace_service_server::{
    TraceService, TraceServiceServer,
};
use opentelemetry_proto::tonic::collector::trace::v1::{
    ExportTraceServiceRequest, ExportTraceServiceResponse,
};
use prost::Message;
use rustix::process::Signal;
use tokio::sync::mpsc;
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Status};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tonic_types::StatusExt;

use crate::harness::*;

fn first_move() -> ValidateMoveRequest {
    ValidateMoveRequest { next_move: Some(at(3, 3).into()), ..Default::default() }
}

#[tokio::test]
async fn a_pod_is_unready_but_alive_while_redis_is_down() {
    let mut club = Club::start().await;
    let mut table = club.table(game(9)).await;
    let client = HealthClient::new(club.pod().channel());
    let becomes = async |service: &str, status| {
        let request = HealthCheckRequest { service: service.into() };
        let is = async || {
            client.clone().check(request.clone()).await.unwrap().get_ref().status() == status
        };
        eventually("the health to change", async || is().await.then_some(())).await;
    };
    becomes("hoshi.v1.MatchService", ServingStatus::Serving).await;

    club.redis.process.kill();
    becomes("", ServingStatus::NotServing).await;
    becomes("liveness", ServingStatus::Serving).await;
    assert_eq!(reason(table.try_play(at(0, 0)).await), Reason::StoreUnavailable);

    club.redis.restart().await;
    becomes("", ServingStatus::Serving).await;
    table.play(&[at(0, 0)]).await;
}

#[tokio::test]
async fn both_versions_of_reflection_list_the_services_without_a_token() {
    let server = Server::start(serve("rules")).await;
    macro_rules! listed {
        ($version:ident) => {{
            use tonic_reflection::pb::$version::*;
            let list = server_reflection_request::MessageRequest::ListServices(String::new());
            let request =
                ServerReflectionRequest { message_request: Some(list), ..Default::default() };
            let mut client =
                server_reflection_client::ServerReflectionClient::new(server.channel());
            let mut answers =
                client.server_reflection_info(stream::iter([request])).await.unwrap().into_inner();
            format!("{:?}", answers.message().await.unwrap().unwrap().message_response)
        }};
    }
    for services in [listed!(v1), listed!(v1alpha)] {
        assert!(
            services.contains("hoshi.v1.RulesService") && !services.contains("MatchService"),
            "{services}"
        );
    }
}

#[tokio::test]
async fn a_browser_can_call_by_grpc_web() {
    let server = Server::start(serve("rules")).await;
    let message = first_move().encode_to_vec();
    let call = async |token: &str| {
        let head = format!(
            "POST /hoshi.v1.RulesService/ValidateMove HTTP/1.1\r\nhost: club\r\nconnection: close\r\n\
             origin: http://localhost\r\ncontent-type: application/grpc-web+proto\r\n\
             authorization: Bearer {token}\r\ncontent-length: {}\r\n\r\n\0",
            message.len() + 5
        );
        http(
            &server.address,
            &[head.as_bytes(), &(message.len() as u32).to_be_bytes(), &message].concat(),
        )
        .await
    };

    let answer = call(&token("kuro", Role::Player)).await;
    assert!(answer.contains("access-control-allow-origin: *"), "{answer}");
    assert!(answer.contains("...X...............") && answer.contains("grpc-status:0"), "{answer}");
    assert!(call("nonsense").await.contains("grpc-status: 16"));
}

#[tokio::test]
async fn a_refusal_has_words_for_the_player_in_their_language() {
    let server = Server::start(serve("rules")).await;
    for (accepted, locale, words) in [
        ("ru-RU,ru;q=0.9", "ru", "В запросе не хватает данных."),
        ("de", "en", "The request is incomplete."),
    ] {
        let mut request = Request::new(ValidateMoveRequest::default());
        request.metadata_mut().insert("accept-language", accepted.parse().unwrap());
        let status = server.player("kuro").rules().validate_move(request).await.unwrap_err();

        let localized = status.get_details_localized_message().unwrap();
        assert_eq!((localized.locale.as_str(), localized.message.as_str()), (locale, words));
        let info = status.get_details_error_info().unwrap();
        assert_eq!(
            (info.reason.as_str(), info.metadata["field"].as_str()),
            ("MISSING_FIELD", "next_move")
        );
    }
}

struct Collector(mpsc::Sender<ExportTraceServiceRequest>);

#[tonic::async_trait]
impl TraceService for Collector {
    async fn export(
        &self,
        request: Request<ExportTraceServiceRequest>,
    ) -> Result<Response<ExportTraceServiceResponse>, Status> {
        self.0.send(request.into_inner()).await.unwrap();
        Ok(Response::new(ExportTraceServiceResponse::default()))
    }
}

#[tokio::test]
async fn a_call_is_counted_logged_as_json_and_exported_in_its_callers_trace() {
    let incoming = TcpIncoming::bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let mut command = serve("rules");
    command.env(
        "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT",
        format!("http://{}", incoming.local_addr().unwrap()),
    );
    let (sender, mut exports) = mpsc::channel(8);
    let collector =
        tonic::transport::Server::builder().add_service(TraceServiceServer::new(Collector(sender)));
    tokio::spawn(collector.serve_with_incoming(incoming));
    let mut server = Server::start(command).await;

    let mut request = Request::new(first_move());
    let parent = format!("00-{}-{}-01", "ab".repeat(16), "cd".repeat(8));
    request.metadata_mut().insert("traceparent", parent.parse().unwrap());
    server.player("kuro").rules().validate_move(request).await.unwrap();
    assert_eq!(server.metric("rpc_server_call_duration_seconds_count", "ValidateMove").await, 1.0);
    server.process.signal(Signal::TERM);

    let export = soon("the spans", exports.recv()).await.unwrap();
    let span = &export.resource_spans[0].scope_spans[0].spans[0];
    assert_eq!(
        (span.name.as_str(), &span.trace_id[..]),
        ("hoshi.v1.RulesService/ValidateMove", &[0xab; 16][..])
    );
    server.process.says("stopping").await;
    for line in server.process.output().lines() {
        assert!(serde_json::from_str::<serde_json::Value>(line).unwrap()["level"].is_string());
    }
}

#[tokio::test]
async fn neither_a_mute_connection_nor_a_health_watch_is_kept_for_ever() {
    let mut club = Club::with(1, &["--presence-lease", "2s"]).await;
    assert_eq!(soon("the server to hang up", http(&club.pod().address, b"")).await, "");

    let mut health = HealthClient::new(club.pod().channel());
    let _watch = health.watch(HealthCheckRequest::default()).await.unwrap();
    club.pod().process.signal(Signal::TERM);
    assert!(club.pods[0].process.exit().await.success());
    assert!(!club.pod().process.output().contains("cutting off"));
}
