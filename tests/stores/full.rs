use std::collections::HashMap;

use redis::InfoDict;
use tonic::Code;

use super::*;

const FULL: (Code, Reason) = (Code::ResourceExhausted, Reason::StoreFull);
/// So much that what Hoshi itself stores hardly changes the share in use.
const BALLAST_BYTES: &str = "40000000";

async fn keys_of_games(club: &Club) -> Vec<String> {
    let mut keys: Vec<String> = club.redis.query(&["KEYS", "*:game:*"]).await;
    keys.retain(|key| key.ends_with(":log") || key.ends_with(":players"));
    keys.extend(club.redis.query::<Vec<String>>(&["KEYS", "*:lobby:*"]).await);
    keys.sort();
    keys
}

/// Returns once new games are refused.
async fn nearly_fill(club: &Club) {
    club.redis.query::<()>(&["SETRANGE", "ballast", BALLAST_BYTES, "."]).await;
    let used: u64 = club.redis.query::<InfoDict>(&["INFO"]).await.get("used_memory").unwrap();
    club.redis.query::<()>(&["CONFIG", "SET", "maxmemory", &(used * 100 / 94).to_string()]).await;

    let create = async || club.pod().backend().matches().create_game(game(9)).await;
    let refused = eventually("a refusal", async || create().await.err()).await;
    assert_eq!(refusal::<()>(Err(refused)), FULL);
}

#[tokio::test]
async fn a_nearly_full_redis_refuses_new_games_while_running_ones_go_on() {
    let club = Club::on(RedisSetup::default(), 1, &[]).await;
    let table = opened(&club, "shiro", 600).await;
    nearly_fill(&club).await;
    play_third(&table).await;
    table.resign(White).await.unwrap();
    until_rated(&club, "shiro").await;

    club.redis.query::<()>(&["DEL", "ballast"]).await;
    let create = async || club.pod().backend().matches().create_game(game(9)).await;
    eventually("room for a game", async || create().await.ok()).await;
}

#[tokio::test]
async fn a_full_redis_writes_no_part_of_anything_and_stops_the_clocks() {
    let club = Club::on(RedisSetup::default(), 1, &[]).await;
    let moderation = club.moderation(&[]).await;
    let mut table = opened(&club, "shiro", 600).await;
    let (keys, before) = (keys_of_games(&club).await, table.get().await);

    club.redis.query::<()>(&["CONFIG", "SET", "maxmemory", "1"]).await;
    let newcomers = CreateGameRequest { black: "aka".into(), white: "ao".into(), ..game(9) };
    assert_eq!(refusal(club.pod().backend().matches().create_game(newcomers).await), FULL);
    assert_eq!(refusal(table.try_play(at(3, 3)).await), FULL);
    assert_eq!(refusal(table.resign(Black).await), FULL);
    let complaint = FileComplaintRequest {
        game_id: table.id.clone(),
        category: ComplaintCategory::Stalling.into(),
        text: "They will not move".into(),
        ..Default::default()
    };
    assert_eq!(
        refusal(moderation.player("kuro").complaints().file_complaint(complaint).await),
        FULL
    );
    sleep(Duration::from_secs(2)).await;
    assert_eq!(keys_of_games(&club).await, keys);
    assert_eq!(table.get().await.cursor, before.cursor);

    club.redis.query::<()>(&["CONFIG", "SET", "maxmemory", "0"]).await;
    play_third(&table).await;
    complain(&moderation, &table).await;
    assert!(outage_credit(&table.get().await) - outage_credit(&before) >= Duration::from_secs(2));
}

#[tokio::test]
async fn new_games_stay_refused_when_a_nearly_full_redis_stops_telling_its_memory() {
    let club = Club::on(RedisSetup::default(), 1, &[]).await;
    let table = opened(&club, "shiro", 600).await;
    nearly_fill(&club).await;

    club.redis.query::<()>(&["ACL", "SETUSER", "default", "-info"]).await;
    // Each refusal is counted, and this many span more than one look at the memory.
    let has_asked = async || {
        let log: Vec<HashMap<String, redis::Value>> = club.redis.query(&["ACL", "LOG"]).await;
        assert_eq!(refusal(club.pod().backend().matches().create_game(game(9)).await), FULL);
        let count = log.first().map(|entry| entry["count"].clone());
        matches!(count, Some(redis::Value::Int(7..))).then_some(())
    };
    eventually("INFO to be refused", has_asked).await;
    play_third(&table).await;
}

#[tokio::test]
async fn reads_go_on_in_a_full_redis_when_a_deadline_has_passed() {
    let club = Club::on(RedisSetup::default(), 1, &["--lag-wait", "0s"]).await;
    pause(&club).await;
    let table = opened(&club, "shiro", 3).await;
    resume(&club).await;
    let left = |game: &Game| game.clock.unwrap().black.unwrap().main_time.unwrap().seconds;
    table.until("the last seconds", |game| left(game) < 2).await;
    club.redis.query::<()>(&["CONFIG", "SET", "maxmemory", "1"]).await;

    // With no call meanwhile, the pod does not learn that the clocks stand.
    sleep(Duration::from_secs(3)).await;
    let bystander = club.pod().player("aka");
    let listed = bystander.lobby().list_public_games(ListPublicGamesRequest::default()).await;
    assert_eq!(listed.unwrap().into_inner().games.len(), 1);
    let read = bystander.matches().get_game(GetGameRequest { game_id: table.id }).await;
    assert_eq!(read.unwrap().into_inner().game.unwrap().phase(), Phase::Playing);
}
