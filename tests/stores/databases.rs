//! Several clubs on one Redis, each on a database number of its own.

use super::*;

#[tokio::test]
async fn clubs_on_different_databases_hear_only_their_own_games_and_news() {
    let redis = redis_with(&[]).await;
    let (mut pods, mut tables, mut watches) = (Vec::new(), Vec::new(), Vec::new());
    let archives = [TestArchive::start().await, TestArchive::start().await];
    for database in [0, 7] {
        let mut command = service(
            "match",
            &format!("{}/{database}", redis.url),
            &archives[usize::from(database > 0)],
        );
        // With no heartbeat, an event can come only through its channel.
        command.args(["--heartbeat", "1h", "--shards", "1"]);
        let pod = Server::start(command).await;
        // The same request comes to the same game id in both clubs.
        let request = CreateGameRequest { request_id: "first".into(), ..game(9) };
        let created = pod.backend().matches().create_game(request).await.unwrap().into_inner();
        let table = Table::new(&created.game.unwrap(), pod.player("kuro"), pod.player("shiro"));
        let mut watch = table.watch(&pod.player("aka"), "").await;
        watch.snapshot().await;
        pods.push(pod);
        tables.push(table);
        watches.push(watch);
    }
    assert_eq!(tables[0].id, tables[1].id);
    for name in [&tables[0].id, "news"] {
        let pattern = format!("*:{name}");
        let apart = async || {
            let channels: Vec<String> =
                redis.nodes[0].query(("PUBSUB", "SHARDCHANNELS", &pattern)).await;
            (channels.len() == 2).then_some(())
        };
        eventually("a channel for each club", apart).await;
    }

    let request = WatchFeedRequest::default();
    let mut feed = pods[1].player("kuro").feed().watch_feed(request).await.unwrap().into_inner();
    for (table, loser) in tables.iter_mut().zip([Black, White]) {
        table.play(&[at(2, 2), at(6, 6)]).await;
        table.resign(loser).await.unwrap();
    }
    assert_eq!(the_result(&mut watches[0]).await, "W+R");
    assert_eq!(the_result(&mut watches[1]).await, "B+R");
    let is_told = async || {
        let kind = feed.message().await.unwrap().unwrap().event?.kind;
        matches!(kind, Some(feed_event::Kind::GameOver(_))).then_some(())
    };
    eventually("news of the end", is_told).await;
}
