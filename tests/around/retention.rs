use super::*;

#[tokio::test]
async fn a_retention_that_is_set_later_erases_finished_games_and_nothing_else() {
    // The games are due to be archived only minutes after they are erased.
    let mut club = Club::start().await;
    let finished = lost_by(&club, rated(9), Color::Black).await;
    afterword(&finished, Color::White, "Thank you").await.unwrap();
    let running = club.table(game(9)).await;
    settled(&club).await;
    let before = profile(&club, "shiro").await;
    assert_eq!((before.rated_games, before.authority), (1, 1));

    club.add_pod(&["--keep-games", "1s"]).await;
    let request = GetGameRequest { game_id: finished.id.clone() };
    let read = async || finished.clients.black.matches().get_game(request.clone()).await;
    eventually("the game to go", async || read().await.err()).await;
    assert_eq!(reason(read().await), Reason::GameNotFound);
    for pattern in
        [&format!("*}}:game:{}:*", finished.id), "*history:*", "*ledger:*", "*:kept", "*:ended"]
    {
        assert_eq!(club.redis.query::<Vec<String>>(&["KEYS", pattern]).await, [""; 0]);
    }
    assert_eq!(club.redis.archive.count("games").await, 0);
    assert_eq!(profile(&club, "shiro").await, before);
    assert_eq!(running.get().await.phase(), Phase::Playing);
}

#[tokio::test]
async fn its_challenge_does_not_bring_an_erased_game_back() {
    let club = Club::with(1, &["--compact-after", "0s", "--keep-games", "1s"]).await;
    let (kuro, shiro) = (club.pod().player("kuro"), club.pod().player("shiro"));
    let id = challenges::offer(&kuro, challenges::to("shiro")).await.unwrap().id;
    challenges::accept(&shiro, &id).await.unwrap();
    kuro.matches()
        .resign(ResignRequest { game_id: id.clone(), ..Default::default() })
        .await
        .unwrap();

    let read = async || kuro.matches().get_game(GetGameRequest { game_id: id.clone() }).await;
    eventually("the game to go", async || read().await.err()).await;
    assert_eq!(reason(challenges::accept(&shiro, &id).await), Reason::ChallengeNotFound);
    assert_eq!(reason(read().await), Reason::GameNotFound);
}
