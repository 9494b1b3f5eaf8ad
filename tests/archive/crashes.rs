//! `kill -9` between every two steps of archiving a game or a case, and of deleting a player.

use super::*;

/// A step is a request to Redis that names a record. Each write to the archive falls between two.
const STEPS: &[&str] =
    &[":game:", "kuro", "shiro", ":ended", ":thanked", ":case:", ":audit:", "XDEL"];

/// Kills a process after 0 steps, then after `stride`, and so on, until `is_done`. Returns the number of kills.
async fn die_at_every_step(
    redis: &RedisServer,
    limit: &StepLimit,
    server: &mut Server,
    stride: usize,
    is_done: impl AsyncFn() -> bool,
) -> usize {
    for (kills, allowed) in (0..1000).step_by(stride).enumerate() {
        server.process.kill();
        // A dead process's claims would run out by themselves, but only after seconds.
        for pattern in ["*:kept", "*:deletions", "hoshi:match:*:outbox"] {
            for queue in redis.query::<Vec<String>>(&["KEYS", pattern]).await {
                for job in redis.query::<Vec<String>>(&["ZRANGE", &queue, "0", "-1"]).await {
                    redis.query::<()>(&["ZADD", &queue, "XX", "0", &job]).await;
                }
            }
        }
        limit.steps_left.send_replace(allowed);
        let mut steps_left = limit.steps_left.subscribe();
        server.process.respawn();
        tokio::select! {
            () = eventually("the work", async || is_done().await.then_some(())) => {
                limit.steps_left.send_replace(i64::MAX);
                server.restart().await;
                return kills;
            }
            _ = steps_left.wait_for(|&left| left < 0) => {}
        }
    }
    panic!("the work never ends");
}

async fn has_none(redis: &RedisServer, patterns: &[&str]) -> bool {
    for pattern in patterns {
        if !redis.query::<Vec<String>>(&["KEYS", pattern]).await.is_empty() {
            return false;
        }
    }
    true
}

/// A rated game with words, which is still in Redis, and a pod that would archive it but is dead.
async fn club_with_a_game() -> (Club, StepLimit, Table) {
    let mut club = Club::on(RedisSetup::chosen().overheard(), 0, &[]).await;
    let limit = StepLimit::before(&club.redis, STEPS);
    club.add_pod(AT_ONCE).await;
    let archive = club.redis.archive.clone();
    let playing = async {
        let table = lost_by(&club, rated("kuro", "shiro"), White).await;
        say(&table, White, "xyzzy").await.unwrap();
        afterword(&table, White, "xyzzy").await;
        until_no_key(&club, "*:outbox").await;
        club.pods[0].process.kill();
        table
    };
    let table = archive.down(playing).await;
    (club, limit, table)
}

#[tokio::test]
async fn a_game_is_archived_whole_and_once_wherever_the_pod_dies() {
    let (mut club, limit, table) = club_with_a_game().await;
    let is_done = async || has_none(&club.redis, &["*:kept"]).await;
    let kills = die_at_every_step(&club.redis, &limit, &mut club.pods[0], 1, is_done).await;
    assert!(kills >= 10, "{kills}");

    assert!(has_none(&club.redis, &["*}:game:*", "*history:*", "*:ledger:*"]).await);
    assert_eq!(
        (history_ids(&club, "kuro").await, chat(&table, Black).await),
        (vec![table.id.clone()], vec!["xyzzy".into()])
    );
    let mood =
        table.clients.black.players().get_mood(GetMoodRequest {}).await.unwrap().into_inner();
    let shiro = profile(&club, "shiro").await;
    assert_eq!((mood.seats, mood.afterwords, shiro.rated_games, shiro.authority), (2, 1, 1, 1));
    annul(&club, &table).await;
    until_no_key(&club, "*:outbox").await;
    assert_eq!(profile(&club, "shiro").await.rating, 1500.0);
}

#[tokio::test]
async fn a_case_is_archived_whole_and_once_wherever_the_process_dies() {
    let mut club = Club::on(RedisSetup::chosen().overheard(), 0, &[]).await;
    let limit = StepLimit::before(&club.redis, &STEPS[5..]);
    club.add_pod(&[]).await;
    let mut fixture = Fixture { server: club.moderation(&[]).await, club };
    let id = fixture.complaint("kuro", "shiro").await.id;
    let before = (fixture.uphold(&id, &[SanctionKind::Mute]).await, fixture.history(&id).await);

    fixture.delivered("outbox").await;
    fixture.server.process.kill();
    let starting = async {
        let mut archiver = fixture.club.moderation(AT_ONCE).await;
        archiver.process.kill();
        archiver
    };
    let (redis, mut archiver) =
        (&fixture.club.redis, fixture.club.redis.archive.down(starting).await);
    let is_done = async || has_none(redis, &["*}:case:*", "*}:audit:*"]).await;
    let kills = die_at_every_step(redis, &limit, &mut archiver, 1, is_done).await;
    assert!(kills >= 3, "{kills}");
    let fixture = Fixture { server: archiver, ..fixture };
    assert_eq!(
        (get_case(&fixture.admin(), &id).await.unwrap(), fixture.history(&id).await),
        before
    );
}

#[tokio::test]
async fn a_deletion_is_finished_wherever_the_pod_dies() {
    let (mut club, limit, table) = club_with_a_game().await;
    club.pods[0].restart().await;
    let _moderation = club.first_moderation(&[]).await;
    archived(&club, &table).await;
    let kuro = profile(&club, "kuro").await;
    table.clients.white.players().delete_player(DeletePlayerRequest::default()).await.unwrap();

    let is_done = async || has_none(&club.redis, &["hoshi:match:*:outbox", "*:deletions"]).await;
    let kills = die_at_every_step(&club.redis, &limit, &mut club.pods[0], 2, is_done).await;
    assert!(kills >= 10, "{kills}");
    assert!(is_deleted(&table.clients.white).await);
    let stored = everything_stored(&club).await;
    assert!(!stored.contains("shiro") && !stored.contains("xyzzy"));
    assert_eq!(
        (history_ids(&club, "kuro").await, profile(&club, "kuro").await),
        (vec![table.id], kuro)
    );
}
