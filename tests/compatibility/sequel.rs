//! What must still work on a release's data. The players are those of `recording`.

use std::collections::HashSet;

use serde_json::{Value as Json, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;
use tokio::sync::watch;

use super::json::items;
use super::{Api, Exchange, keys};
use crate::harness::*;

/// Takes every post, and counts them.
pub struct Webhook {
    pub url: String,
    posts: watch::Receiver<usize>,
}

impl Webhook {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        let (count, posts) = watch::channel(0);
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let (mut stream, mut post) = (BufReader::new(stream), Vec::new());
                if stream.read_until(b'}', &mut post).await.is_ok() && post.ends_with(b"}") {
                    count.send_modify(|count| *count += 1);
                    drop(stream.write_all(b"HTTP/1.1 204 \r\nconnection: close\r\n\r\n").await);
                }
            }
        });
        Self { url, posts }
    }
}

pub async fn jobs_are_done(api: &Api, redis: &RedisServer, stored: &[Words], hook: &Webhook) {
    let (now_s, _): (f64, f64) = redis.nodes[0].query("TIME").await;
    let alerts = keys::members(stored, ":webhooks");
    let mut due = keys::members(stored, ":outbox");
    due.retain(|&(key, at_ms, _)| key.contains("moderation") || at_ms < now_s * 1000.0);
    for &(key, _, member) in due.iter().chain(&alerts) {
        let node = &redis.nodes[redis.owner(key).await];
        let score = async || node.query::<Option<f64>>(("ZSCORE", key, member)).await;
        let what = format!("{} to leave {key}", member.escape_ascii());
        eventually(&what, async || score().await.is_none().then_some(())).await;
    }
    assert!(*hook.posts.borrow() >= alerts.len());

    assert_eq!(rated_games(api, "osoi").await, 1);
    assert!(hears(api, "nochi", "game_over").await && hears(api, "nochi", "afterword").await);
    assert_eq!(only_game(api, "hato", "ListGames").await["move_count"], Json::Null);

    let annulled = only_game(api, "yuki", "ListFinishedGames").await;
    assert_eq!(annulled["result"]["kind"], "RESULT_KIND_ANNULMENT");
    let words = api.call("yuki", "ListAfterwords", json!({"game_id": annulled["id"]})).await;
    assert_eq!(words["afterwords"][0]["removed"], true);
    assert!(hears(api, "kiri", "notice").await && hears(api, "yuki", "notice").await);
    let sanctions = api.call("yuki", "ListSanctions", json!({})).await;
    let is_suspended = items(&sanctions["sanctions"]).iter().any(|sanction| {
        sanction["kind"] == "SANCTION_KIND_SUSPENSION"
            && sanction["state"] == "SANCTION_STATE_ACTIVE"
    });
    let offer = api.ask("yuki", "CreateChallenge", &json!({})).await;
    assert_eq!(offer[0]["refused"] == "SUSPENDED", is_suspended, "{offer:?}");
}

/// These lists cannot be recorded, since time empties them.
pub async fn what_lapses_is_listed_by_its_state(api: &Api, exchanges: &[Exchange]) {
    let has = |list: &Json, one: &Json| items(list).iter().any(|other| other["id"] == one["id"]);
    for Exchange { caller, rpc, request, answer } in exchanges {
        let agrees = async || match rpc.as_str() {
            "GetChallenge" => {
                let challenge = &api.call(caller, rpc, request.clone()).await["challenge"];
                let is_open = challenge["opponent"].is_null();
                let rpc = if is_open { "ListOpenChallenges" } else { "ListChallenges" };
                let listed = has(&api.call(caller, rpc, json!({})).await["challenges"], challenge);
                listed == (challenge["state"] == "CHALLENGE_STATE_PENDING")
            }
            "GetCase" if answer[0]["moderation_case"]["state"] != "CASE_STATE_RESOLVED" => {
                let case = &api.call(caller, rpc, request.clone()).await["moderation_case"];
                let list = api.call(caller, "ListCases", json!({"state": case["state"]})).await;
                has(&list["moderation_cases"], case)
            }
            _ => true,
        };
        let what = format!("the lists to agree with {rpc} {request}");
        eventually(&what, async || agrees().await.then_some(())).await;
    }
}

pub async fn partitions_keep_their_players(api: &Api, exchanges: &[Exchange]) {
    let partitions = || exchanges.iter().filter(|one| one.request["partition_count"] == 4);
    let players = |answer: &[Json]| -> HashSet<String> {
        let named = answer.iter().filter_map(|part| part["event"]["player_id"].as_str());
        named.map(str::to_owned).collect()
    };
    for one in partitions() {
        let today = players(&api.ask(&one.caller, &one.rpc, &one.request).await);
        assert!(!today.is_empty(), "{}", one.request);
        for other in partitions().filter(|it| it.request["partition"] != one.request["partition"]) {
            assert!(today.is_disjoint(&players(&other.answer)), "{}", one.request);
        }
    }
}

pub async fn games_go_on(api: &Api) {
    let id = &only_game(api, "ishi", "ListGames").await["id"];
    api.call("root", "ResumeClocks", json!({})).await;

    // Ishi's stream was held by the process that wrote the data.
    let dropped = |got: &Json| got["game"]["clock"]["black"]["presence"] == "PRESENCE_DROPPED";
    api.until("root", "GetGame", json!({"game_id": id}), dropped).await;
    let capture =
        json!({"game_id": id, "move_number": 3, "next_move": {"point": {"x": 0, "y": 1}}});
    let played = api.call("ishi", "PlayMove", capture).await;
    assert_eq!(played["moved"]["captured"], json!([{"x": 0, "y": 0}]));
    api.call("mizu", "Resign", json!({"game_id": id})).await;

    // Nothing but its stored deadline ends Tora's game, and Sabaku's waits for the rules service.
    for (player, kind) in [("ishi", "RESIGNATION"), ("tora", "TIME"), ("sabaku", "COUNT")] {
        let ended = |list: &Json| list["games"].is_array();
        let history = api.until(player, "ListFinishedGames", json!({}), ended).await;
        assert_eq!(history["games"][0]["result"]["kind"], format!("RESULT_KIND_{kind}"));
    }
}

pub async fn an_old_game_can_be_annulled(api: &Api) {
    let history = api.call("kuro", "ListFinishedGames", json!({})).await;
    let is_rated = |game: &&Json| game["rating"]["state"] == "RATING_STATE_RATED";
    let oldest = items(&history["games"]).iter().rfind(is_rated).unwrap();
    let before = rated_games(api, "kuro").await;
    api.call("root", "AnnulGame", json!({"game_id": oldest["id"]})).await;
    let taken_back = |got: &Json| got["player"]["rated_games"] == before - 1;
    api.until("kuro", "GetPlayer", json!({}), taken_back).await;
}

pub async fn the_next_case_can_be_answered(api: &Api) {
    let id = &api.call("bob", "ClaimNextCase", json!({})).await["moderation_case"]["id"];
    let answer = json!({"text": "Sorry for the wait"});
    let verdict = json!({"case_id": id, "verdict": "VERDICT_UPHELD", "answer": answer});
    let resolved = api.call("bob", "ResolveCase", verdict).await;
    assert_eq!(resolved["moderation_case"]["state"], "CASE_STATE_RESOLVED");
}

async fn rated_games(api: &Api, player: &str) -> i64 {
    api.call(player, "GetPlayer", json!({})).await["player"]["rated_games"].as_i64().unwrap_or(0)
}

async fn only_game(api: &Api, player: &str, rpc: &str) -> Json {
    let list = api.call(player, rpc, json!({})).await;
    let [game] = items(&list["games"]) else { panic!("{player} {rpc}: {list}") };
    game.clone()
}

async fn hears(api: &Api, player: &str, kind: &str) -> bool {
    let feed = api.ask(player, "WatchFeed", &json!({})).await;
    feed.iter().any(|message| message["event"][kind].is_object())
}
