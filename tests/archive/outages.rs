//! An archive that is down, full, new or another club's.

use futures_util::future::join_all;

use super::*;

#[tokio::test]
async fn while_the_archive_is_down_games_go_on_and_a_history_says_that_it_is_unavailable() {
    let mut club = Club::with(1, AT_ONCE).await;
    let first = CreateGameRequest { request_id: "0".into(), ..rated("kuro", "shiro") };
    let old = lost_by(&club, first.clone(), White).await;
    archived(&club, &old).await;

    let archive = club.redis.archive.clone();
    let outage = async {
        club.pods[0].restart().await;
        let repeat = club.pod().backend().matches().create_game(first).await;
        assert_eq!(reason(repeat), Reason::ArchiveUnavailable);
        let new = lost_by(
            &club,
            CreateGameRequest { request_id: "1".into(), ..rated("kuro", "shiro") },
            White,
        )
        .await;
        until_no_key(&club, "*:outbox").await;
        assert_eq!((profile(&club, "kuro").await.rated_games, new.get().await.move_count), (2, 2));
        let kuro = club.pod().player("kuro");
        assert_eq!(reason(history(&kuro, Default::default()).await), Reason::ArchiveUnavailable);
        assert_eq!(
            reason(kuro.lobby().count_results(CountResultsRequest::default()).await),
            Reason::ArchiveUnavailable
        );
        assert_eq!(
            reason(kuro.matches().get_game(GetGameRequest { game_id: old.id.clone() }).await),
            Reason::ArchiveUnavailable
        );
        new
    };
    let new = archive.down(outage).await;
    archived(&club, &new).await;
    assert_eq!(history_ids(&club, "kuro").await, [new.id, old.id]);
}

#[tokio::test]
async fn a_full_archive_is_still_read_and_games_wait_in_redis() {
    let mut club = Club::with(1, AT_ONCE).await;
    let old = lost_by(&club, game(9), White).await;
    archived(&club, &old).await;
    let archive = club.redis.archive.clone();
    let filled = async {
        let new = lost_by(&club, game(9), White).await;
        club.pods[0].process.says("finished games cannot be archived for now").await;
        assert_eq!(history_ids(&club, "kuro").await, [new.id.clone(), old.id.clone()]);
        new
    };
    let new = archive.full(filled).await;
    archived(&club, &new).await;
    assert_eq!(history_ids(&club, "kuro").await, [new.id, old.id]);
}

#[tokio::test]
async fn a_full_redis_is_emptied_into_the_archive() {
    let mut club = Club::start().await;
    let table = lost_by(&club, rated("kuro", "shiro"), White).await;
    afterword(&table, Black, "Thanks").await;
    until_no_key(&club, "*:outbox").await;
    club.redis.query::<()>(&["CONFIG", "SET", "maxmemory", "1"]).await;
    club.add_pod(AT_ONCE).await;
    archived(&club, &table).await;
    assert_eq!(table.get().await.move_count, 2);
}

#[tokio::test]
async fn processes_that_start_at_once_make_one_club_and_refuse_anothers_store() {
    let (redis, other) = tokio::join!(RedisServer::start(), RedisServer::start());
    let command = |service: &str, redis: &RedisServer, archive: &TestArchive| {
        let (mut command, peer) =
            (serve(service), if service == "match" { "--rules-url" } else { "--match-url" });
        command.args(["--redis-url", &redis.url, "--archive-url", &archive.url]);
        command.args([peer, &format!("127.0.0.1:{}", free_port())]);
        command
    };
    let start = |service| Server::start(command(service, &redis, &redis.archive));
    let servers = join_all(["match", "moderation"].repeat(3).into_iter().map(start)).await;
    for pod in servers.iter().step_by(2) {
        history(&pod.player("kuro"), Default::default()).await.unwrap();
    }
    assert_eq!(redis.archive.count("club").await, 3);

    for service in ["match", "moderation"] {
        refuses_to_start(command(service, &other, &redis.archive), "Redis holds no club").await;
        refuses_to_start(command(service, &redis, &other.archive), "the archive is empty").await;
    }
    Server::start(command("match", &other, &other.archive)).await;
    refuses_to_start(command("match", &redis, &other.archive), "different clubs").await;
    for url in ["mysql://ann:secret@localhost/club", "archive.db", "sqlite::memory:"] {
        let mut wrong = serve("match");
        wrong.args(["--redis-url", &redis.url, "--archive-url", url]);
        assert!(!refuses_to_start(wrong, "neither sqlite:FILE nor").await.contains("secret"));
    }
}
