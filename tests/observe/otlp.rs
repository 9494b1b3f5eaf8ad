//! What running services send to a collector, and what they do without one.

use std::collections::BTreeSet;
use std::net::TcpListener;

use futures_util::future::join_all;
use hoshi_proto::v1::*;
use rustix::process::Signal;
use tonic::Request;

use super::collector::{Collector, Received, text};
use super::fleet::*;
use crate::harness::*;

const CALLERS_SPAN: [u8; 8] = [0xcd; 8];

/// In the trace whose id is this byte throughout.
fn traced<T>(trace: u8, message: T) -> Request<T> {
    let parent = format!("00-{}-{}-01", format!("{trace:02x}").repeat(16), "cd".repeat(8));
    let mut request = Request::new(message);
    request.metadata_mut().insert("traceparent", parent.parse().unwrap());
    request
}

/// For each span that descends from the caller's, the spans on the way, as "service name".
fn paths(received: &Received, trace: u8) -> Vec<Vec<String>> {
    let spans = || received.spans.iter().filter(|(_, span)| span.trace_id == [trace; 16]);
    let mut paths = vec![(&CALLERS_SPAN[..], Vec::new())];
    let mut next = 0;
    while let Some((parent, path)) = paths.get(next).cloned() {
        for (source, span) in spans().filter(|(_, span)| span.parent_span_id == parent) {
            let is_redis = text(&span.attributes, "db.system.name") == "redis";
            let name = if is_redis { "redis" } else { span.name.rsplit('/').next().unwrap() };
            let step = format!("{} {name}", source.service.trim_start_matches("hoshi-"));
            paths.push((&span.span_id, [path.clone(), vec![step]].concat()));
        }
        next += 1;
    }
    paths.into_iter().map(|(_, path)| path).collect()
}

/// Waits until the trace has these spans, each a descendant of the one before.
async fn follows(collector: &Collector, trace: u8, steps: &[&str]) {
    let has_steps = |path: &Vec<String>| {
        let mut path = path.iter();
        steps.iter().all(|step| path.any(|span| span == step))
    };
    let find = |received: &Received| paths(received, trace).iter().any(has_steps).then_some(());
    collector.finds(&steps.join(" > "), find).await;
}

#[tokio::test]
async fn a_callers_trace_runs_through_two_services_redis_and_both_outboxes() {
    let collector = Collector::start();
    let fleet = Fleet::start(1, &collector.variables()).await;
    let mut table = fleet.table(game(5)).await;

    table.play(&[PASS]).await;
    table.clients.white.matches().play_move(traced(1, table.request(PASS))).await.unwrap();
    follows(&collector, 1, &["match PlayMove", "match redis"]).await;
    follows(&collector, 1, &["match PlayMove", "rules ProposeDeadStones"]).await;

    let resign = ResignRequest { game_id: table.id.clone(), ..Default::default() };
    table.clients.black.matches().resign(traced(2, resign)).await.unwrap();
    follows(&collector, 2, &["match Resign", "match errand", "match redis"]).await;

    let case = fleet.file(traced(3, rudeness(&table))).await.unwrap();
    follows(&collector, 3, &["moderation FileComplaint", "moderation redis"]).await;
    follows(&collector, 3, &["moderation FileComplaint", "match GetEvidence", "match redis"]).await;

    fleet.resolve(traced(4, mute(&case))).await;
    for call in ["match Restrict", "match SendNotice"] {
        let steps = ["moderation ResolveCase", "moderation deliver", call, "match redis"];
        follows(&collector, 4, &steps).await;
    }

    let sent = collector.finds("everything", |received| Some(format!("{received:?}"))).await;
    for secret in [REPORTER, COMPLAINT_TEXT] {
        assert!(!sent.contains(secret), "the collector was sent {secret:?}");
    }
}

#[tokio::test]
async fn a_log_line_carries_its_trace_id_to_the_collector_and_to_standard_error() {
    const LINE: &str = "the match service gave no evidence";
    let collector = Collector::start();
    let mut fleet = Fleet::start(1, &collector.variables()).await;
    let table = fleet.finished_game().await;
    fleet.matches[0].process.kill();
    assert_eq!(reason(fleet.file(traced(7, rudeness(&table))).await), Reason::EvidenceUnavailable);

    let find = |received: &Received| {
        received.logs.iter().find(|(_, log)| format!("{:?}", log.body).contains(LINE)).cloned()
    };
    let (source, log) = collector.finds("the log line", find).await;
    assert_eq!((&*source.service, &log.trace_id[..]), ("hoshi-moderation", &[7; 16][..]));

    let process = &mut fleet.moderations[0].process;
    process.says(LINE).await;
    let output = process.output();
    let line = output.lines().find(|line| line.contains(LINE)).unwrap();
    let line: serde_json::Value = serde_json::from_str(line).unwrap();
    assert_eq!(line["trace_id"], "07".repeat(16));
}

#[tokio::test]
async fn each_replica_exports_metrics_under_an_id_of_its_own_and_names_no_player_or_game() {
    let collector = Collector::start();
    let fleet = Fleet::start(2, &collector.variables()).await;
    let table = fleet.finished_game().await;

    let from_both = |received: &Received| {
        let of_moves = received.metrics.iter().filter(|(_, metric)| {
            metric.name == "rpc.server.call.duration" && format!("{metric:?}").contains("PlayMove")
        });
        let instances: BTreeSet<_> = of_moves.map(|(source, _)| &source.instance).collect();
        let has_gauge = received.metrics.iter().any(|(_, it)| it.name == "hoshi.games.running");
        (instances.len() == 2 && has_gauge).then(|| format!("{:?}", received.metrics))
    };
    let sent = collector.finds("the metrics of two instances", from_both).await;
    for id in ["kuro", "shiro", &table.id] {
        assert!(!sent.contains(id), "a metric names {id}");
    }
}

#[tokio::test]
async fn a_dead_or_hanging_collector_holds_up_no_call_and_no_shutdown() {
    // The kernel takes its connections, and nothing ever answers them.
    let hanging = TcpListener::bind("127.0.0.1:0").unwrap();
    let lives_without = async |port: u16| {
        let variables = [
            ("OTEL_EXPORTER_OTLP_ENDPOINT", &*format!("http://127.0.0.1:{port}")),
            // Whatever waited for an export would outlast the test's patience.
            ("OTEL_EXPORTER_OTLP_TIMEOUT", "3600000"),
            ("OTEL_TRACES_SAMPLER", "always_on"),
            ("OTEL_BSP_MAX_QUEUE_SIZE", "8"),
            ("OTEL_BSP_MAX_EXPORT_BATCH_SIZE", "1"),
            ("OTEL_METRIC_EXPORT_INTERVAL", "100"),
        ];
        let mut fleet = Fleet::start(1, &variables).await;
        for _ in 0..10 {
            soon("a game", fleet.finished_game()).await;
        }
        assert_eq!(fleet.matches[0].metric("hoshi_moves_total", "").await, 20.0);
        fleet.matches[0].process.signal(Signal::TERM);
        assert!(fleet.matches[0].process.exit().await.success());
    };
    join_all([free_port(), hanging.local_addr().unwrap().port()].map(&lives_without)).await;
}

#[tokio::test]
async fn a_collector_with_tls_is_trusted_by_the_systems_certificates_or_by_its_own() {
    for trust in ["SSL_CERT_FILE", "OTEL_EXPORTER_OTLP_CERTIFICATE"] {
        let (collector, mut command) = (Collector::with_tls(), serve("rules"));
        command.envs(collector.variables()).env(trust, redis_ca_file());
        let server = Server::start(command).await;
        let request = traced(1, ListRulesetsRequest::default());
        server.player("kuro").rules().list_rulesets(request).await.unwrap();
        let has_all = |it: &Received| {
            (!it.spans.is_empty() && !it.metrics.is_empty() && !it.logs.is_empty()).then_some(())
        };
        collector.finds("every signal", has_all).await;
    }
}
