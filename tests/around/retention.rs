use super::*;

#[tokio::test]
async fn a_retention_that_is_set_later_erases_finished_games_and_nothing_else() {
    let mut club = Club::with(1, &["--compact-after", "0s"]).await;
    let finished = lost_by(&club, rated(9), Color::Black).await;
    afterword(&finished, Color::White, "Thank you").await.unwrap();
    let running = club.table(game(9)).await;
    settled(&club).await;
    let before = profile(&club, "shiro").await;
    assert_eq!((before.rated_games, before.authority), (1, 1));

    club.add_pod(&["--keep-games", "1s"]).await;
    let pattern = format!("hoshi:match:*}}:game:{}:*", finished.id);
    let keys = async |pattern| club.redis.query::<Vec<String>>(&["KEYS", pattern]).await;
    eventually("the game to go", async || keys(&pattern).await.is_empty().then_some(())).await;

    let request = GetGameRequest { game_id: finished.id.clone() };
    let read = finished.clients.black.matches().get_game(request).await;
    assert_eq!(reason(read), Reason::GameNotFound);
    assert_eq!(keys("hoshi:match:*history:*").await, [""; 0]);
    assert_eq!(profile(&club, "shiro").await, before);
    assert_eq!(running.get().await.phase(), Phase::Playing);
}
