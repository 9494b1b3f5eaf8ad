//! A backend with a prefix reads lists and a feed of its own.

use std::time::Duration;

use hoshi_server::Claims;

use super::*;

#[tokio::test]
async fn a_confined_backend_gets_full_pages_and_passes_over_no_other_backends_events() {
    let club = Club::with(1, &["--max-open-challenges", "100", "--heartbeat", "1h"]).await;
    let claims = Claims {
        player_prefix: "a:".into(),
        ..Claims::new("app", Role::Backend, Duration::from_secs(3600))
    };
    let app = Client::new(club.pod().channel(), &sign(&claims)).unwrap();
    let add = async |prefix: &str, count| {
        let mut ids = Vec::new();
        for _ in 0..count {
            let (kuro, shiro) = (format!("{prefix}kuro"), format!("{prefix}shiro"));
            let table = club.table(between(&kuro, &shiro)).await;
            let offer = table
                .clients
                .black
                .challenges()
                .create_challenge(CreateChallengeRequest::default())
                .await;
            ids.push((table, offer.unwrap().into_inner().challenge.unwrap().id));
        }
        ids
    };
    let pages = async || {
        let games = app
            .lobby()
            .list_public_games(ListPublicGamesRequest { page_size: 5, ..Default::default() })
            .await
            .unwrap()
            .into_inner();
        let request = ListOpenChallengesRequest { page_size: 5, ..Default::default() };
        let offers = app
            .acting_for("a:aka")
            .challenges()
            .list_open_challenges(request)
            .await
            .unwrap()
            .into_inner();
        assert_eq!([games.next_page_token, offers.next_page_token], ["", ""]);
        [games.games.len(), offers.challenges.len()]
    };

    // Some come before the backend first reads, and some after.
    let first = add("a:", 2).await;
    add("b:", 20).await;
    assert_eq!(pages().await, [2, 2]);
    let mut stream = app.feed().watch_feed(WatchFeedRequest::default()).await.unwrap().into_inner();
    add("a:", 1).await;
    add("b:", 20).await;
    assert_eq!(pages().await, [3, 3]);

    let (table, challenge_id) = &first[0];
    table.resign(Black).await.unwrap();
    table
        .clients
        .black
        .challenges()
        .cancel_challenge(CancelChallengeRequest { challenge_id: challenge_id.clone() })
        .await
        .unwrap();
    // Three starts and one end for both players, and the cancellation.
    let mut players = Vec::new();
    while players.len() < 9 {
        let message = soon("the feed", stream.message()).await.unwrap().unwrap();
        assert!(!message.reset);
        players.extend(message.event.map(|event| event.player_id));
    }
    assert_eq!(pages().await, [2, 2]);
    for (pattern, count, expected) in [
        ("*:feed-of:a:", "XLEN", 9),
        ("*:public-of:a:", "ZCARD", 2),
        ("*:open-challenges-of:a:", "ZCARD", 2),
    ] {
        let mut sum = 0;
        for key in keys(&club, pattern).await {
            sum += club.redis.query::<u32>(&[count, &key]).await;
        }
        assert_eq!(sum, expected, "{pattern}");
    }
}
