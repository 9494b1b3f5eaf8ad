//! A history is the same whichever store has each of its games.

use super::*;

/// Kuro's games, newest first, by what sets each apart.
struct Games {
    private_loss: String,
    by_post: String,
    abort: String,
    large_win: String,
    rated_loss: String,
    rated_win: String,
}

#[tokio::test]
async fn filters_counts_and_ratings_are_the_same_in_redis_in_both_stores_and_in_the_archive() {
    let mut club = Club::with(1, AT_ONCE).await;
    let mut ids = Vec::new();
    for (request, loser) in [
        (rated("kuro", "shiro"), Some(White)),
        (rated("aka", "kuro"), Some(White)),
        (game(13), Some(White)),
        (between("shiro", "kuro"), None),
        (
            CreateGameRequest { time_control: per_move(86_400), ..between("aka", "kuro") },
            Some(Black),
        ),
        (CreateGameRequest { visibility: Visibility::Private.into(), ..game(9) }, Some(Black)),
    ] {
        let mut table = club.table(request).await;
        table.play(&[at(2, 2), at(6, 6)][..2 * usize::from(loser.is_some())]).await;
        table.resign(loser.unwrap_or(Black)).await.unwrap();
        until_no_key(&club, "*:outbox").await;
        if ids.len() == 2 {
            until_no_key(&club, "*}:game:*").await;
            club.pods.clear();
            club.add_pod(&[]).await;
        }
        ids.push(table.id);
    }
    let [rated_win, rated_loss, large_win, abort, by_post, private_loss] = ids.try_into().unwrap();
    let games = Games { private_loss, by_post, abort, large_win, rated_loss, rated_win };
    check(&club, &games).await;

    // This brings a game back, so that both stores have it.
    let request = SendChatMessageRequest {
        game_id: games.large_win.clone(),
        text: "Hi".into(),
        ..Default::default()
    };
    club.pod().player("kuro").matches().send_chat_message(request).await.unwrap();
    check(&club, &games).await;
    club.add_pod(AT_ONCE).await;
    until_no_key(&club, "*}:game:*").await;
    check(&club, &games).await;
}

async fn check(club: &Club, games: &Games) {
    let Games { private_loss, by_post, abort, large_win, rated_loss, rated_win } = games;
    let (kuro, stranger) = (club.pod().player("kuro"), club.pod().player("midori"));
    let all = ListFinishedGamesRequest::default;
    let abort_end = history(&kuro, all()).await.unwrap()[2].result.as_ref().unwrap().end_time;
    let result = |result: PlayerResult| ListFinishedGamesRequest { result: result.into(), ..all() };
    for (request, expected) in [
        (all(), vec![private_loss, by_post, abort, large_win, rated_loss, rated_win]),
        (ListFinishedGamesRequest { opponent: "aka".into(), ..all() }, vec![by_post, rated_loss]),
        (ListFinishedGamesRequest { board_size: square(13).board_size, ..all() }, vec![large_win]),
        (ListFinishedGamesRequest { pace: Pace::Correspondence.into(), ..all() }, vec![by_post]),
        (ListFinishedGamesRequest { rated: Some(true), ..all() }, vec![rated_loss, rated_win]),
        (
            ListFinishedGamesRequest { rated: Some(false), ..result(PlayerResult::Win) },
            vec![by_post, large_win],
        ),
        (result(PlayerResult::Loss), vec![private_loss, rated_loss]),
        (result(PlayerResult::Void), vec![abort]),
        (result(PlayerResult::Draw), vec![]),
        (
            ListFinishedGamesRequest { start_time: abort_end, ..all() },
            vec![private_loss, by_post, abort],
        ),
        (
            ListFinishedGamesRequest { end_time: abort_end, ..all() },
            vec![large_win, rated_loss, rated_win],
        ),
    ] {
        for page_size in [1, 2, 50] {
            let request =
                ListFinishedGamesRequest { page_size, player_id: "kuro".into(), ..request.clone() };
            for (reader, sees_private) in [(&kuro, true), (&stranger, false)] {
                let listed = history(reader, request.clone()).await.unwrap();
                let expected = expected.iter().filter(|&&id| sees_private || id != private_loss);
                assert!(listed.iter().map(|game| &game.id).eq(expected.copied()), "{request:?}");
            }
        }
    }

    for (reader, opponent, expected) in
        [(&kuro, "", [3, 2, 0, 1]), (&stranger, "", [3, 1, 0, 1]), (&kuro, "aka", [1, 1, 0, 0])]
    {
        let request = CountResultsRequest {
            player_id: "kuro".into(),
            opponent: opponent.into(),
            ..Default::default()
        };
        let counts = reader.lobby().count_results(request).await.unwrap().into_inner();
        assert_eq!([counts.wins, counts.losses, counts.draws, counts.voids], expected);
    }

    let ratings = kuro
        .lobby()
        .list_ratings(ListRatingsRequest::default())
        .await
        .unwrap()
        .into_inner()
        .ratings;
    assert!(ratings.iter().map(|point| &point.game_id).eq([rated_loss, rated_win]));
    assert!((ratings[0].rating - profile(club, "kuro").await.rating).abs() < 1e-6);
    assert!(ratings[1].rating > 1600.0 && ratings[0].change < 0.0);
}
