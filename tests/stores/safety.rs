//! Hoshi acknowledges no write that the loss of one Redis process could take back.

use rustix::process::Signal;

use super::*;

const ONE_REPLICA: Layout = Layout::Managed { replicas: 1 };

async fn until_refused(pod: &Server) {
    let app = pod.backend();
    let create = async || app.matches().create_game(game(9)).await.err();
    let refused = eventually("a refusal", create).await;
    assert_eq!(reason::<()>(Err(refused)), Reason::StoreUnavailable);
}

#[tokio::test]
async fn a_redis_that_could_lose_writes_is_refused_with_the_cure_unless_loss_is_allowed() {
    let cases: [(&[&str], &str); 6] = [
        (&["--appendonly", "no"], "Set appendonly yes and appendfsync always"),
        (&["--appendfsync", "everysec"], "Set appendfsync always"),
        (&["--no-appendfsync-on-rewrite", "yes"], "Set no-appendfsync-on-rewrite no"),
        (&["--rename-command", "CONFIG", ""], "+config|get"),
        (&["--rename-command", "CONFIG", "", "--appendonly", "no"], "Set appendonly yes"),
        (&["--user", "default", "on", "nopass", "~*", "&*", "+@all", "-info"], "+info"),
    ];
    for (args, cure) in cases {
        let redis = redis_with(args).await;
        for name in SERVICES {
            let output = refuses_to_start(service(name, &redis.url, &redis.archive), cure).await;
            assert!(output.contains("--allow-data-loss"), "{output}");
        }
        assert_eq!(redis.query::<u32>(&["DBSIZE"]).await, 0);

        let mut command = service("match", &redis.url, &redis.archive);
        command.env("HOSHI_ALLOW_DATA_LOSS", "true");
        create_game(&Server::start(command).await).await;
    }
}

#[tokio::test]
async fn a_managed_redis_with_no_config_and_no_file_is_used_by_waiting_for_its_replica() {
    let args = &["--rename-command", "CONFIG", "", "--appendonly", "no"];
    let club = Club::on(RedisSetup { args, ..RedisSetup::of(ONE_REPLICA) }, 1, &[]).await;
    let mut table = opened(&club, "shiro", 600).await;

    club.redis.process.0[1].signal(Signal::STOP);
    assert_eq!(reason(table.try_play(at(3, 3)).await), Reason::StoreUnavailable);
    club.redis.process.0[1].signal(Signal::CONT);
    play_third(&table).await;
}

#[tokio::test]
async fn a_redis_that_is_made_unsafe_while_in_use_gets_no_writes_until_it_is_mended() {
    let redis = redis_with(&[]).await;
    let mut pod = Server::start(service("match", &redis.url, &redis.archive)).await;
    for (setting, unsafe_value, safe_value, cure) in [
        ("appendfsync", "everysec", "always", "Set appendfsync always"),
        ("appendonly", "no", "yes", "Set appendonly yes"),
        ("maxmemory-policy", "allkeys-lru", "noeviction", "must be noeviction"),
    ] {
        redis.query::<()>(&["CONFIG", "SET", setting, unsafe_value]).await;
        pod.process.says(cure).await;
        assert_eq!(
            reason(pod.backend().matches().create_game(game(9)).await),
            Reason::StoreUnavailable
        );
        redis.query::<()>(&["CONFIG", "SET", setting, safe_value]).await;
        create_game(&pod).await;
    }
}

#[tokio::test]
async fn a_replica_that_came_later_and_is_away_is_waited_for_even_by_a_new_process() {
    let (mut primary, mut replica) = tokio::join!(redis_with(&[]), redis_with(&[]));
    let mut pod = Server::start(service("match", &primary.url, &primary.archive)).await;
    create_game(&pod).await;
    replica.nodes[0].query::<()>(&["REPLICAOF", "127.0.0.1", &primary.nodes[0].port]).await;
    pod.process.says("writes wait for a replica").await;
    create_game(&pod).await;

    replica.process.kill();
    until_refused(&pod).await;
    // Neither process now has any memory of the replica.
    pod.process.kill();
    primary.restart().await;
    pod.process.respawn();
    pod.process.says("no replica confirms writes").await;
    until_refused(&pod).await;

    pod.process.says("DEL hoshi:replicated:primary").await;
    primary.query::<()>(&["DEL", "hoshi:replicated:primary"]).await;
    create_game(&pod).await;
}

#[tokio::test]
async fn a_replica_of_a_cluster_that_is_away_is_waited_for() {
    let layout = Layout::Cluster { primaries: 1, replicas: 1 };
    let mut club = Club::on(RedisSetup::of(layout), 1, &[]).await;
    create_game(club.pod()).await;
    club.redis.process.0[1].kill();
    club.pods[0].process.respawn();
    club.pods[0].process.says("no replica confirms writes").await;
    until_refused(club.pod()).await;
}

#[tokio::test]
async fn a_promoted_replica_that_syncs_every_write_has_them_all_and_serves_alone() {
    let mut club = Club::on(RedisSetup::of(ONE_REPLICA), 1, &[]).await;
    let table = opened(&club, "shiro", 600).await;
    club.redis.process.0[0].kill();
    club.redis.nodes[1].query::<()>(&["REPLICAOF", "NO", "ONE"]).await;
    club.redis.proxies[0].repoint(&club.redis.nodes[1].address());

    play_third(&table).await;
    assert_eq!(table.get().await.move_count, 3);
}

#[tokio::test]
async fn wait_for_replica_requires_one_even_of_a_redis_that_syncs_every_write() {
    let (primary, replica) = tokio::join!(redis_with(&[]), redis_with(&[]));
    let mut command = service("match", &primary.url, &primary.archive);
    command.args([
        "--wait-for-replica",
        "--listen",
        "127.0.0.1:0",
        "--admin-listen",
        "127.0.0.1:0",
    ]);
    let mut pod = Process::spawn(command);
    pod.says("no replica confirms writes").await;
    assert!(!primary.query::<bool>(&["EXISTS", "hoshi:match:shards"]).await);

    replica.nodes[0].query::<()>(&["REPLICAOF", "127.0.0.1", &primary.nodes[0].port]).await;
    let has_started = async || primary.query::<Option<u16>>(&["GET", "hoshi:match:shards"]).await;
    eventually("the service to start", has_started).await;
}
