//! Penalties for leaving live games unplayed.

use hoshi_go::Color::Black;
use hoshi_proto::Refusal;

use super::*;

async fn abort(club: &Club, request: CreateGameRequest) {
    club.table(request).await.resign(Black).await.unwrap();
    until_told(club).await;
}

/// The lobby loses a game only after fair play has counted it.
async fn until_told(club: &Club) {
    let is_empty =
        async || club.redis.query::<Vec<String>>(&["KEYS", "*:lobby:kuro"]).await.is_empty();
    eventually("the result", async || is_empty().await.then_some(())).await;
}

#[tokio::test]
async fn the_fourth_abort_is_warned_of_and_the_fifth_closes_pairing_and_open_challenges_for_a_time()
{
    let club = Club::with(1, &["--first-penalty", "3s"]).await;
    let [kuro, aka] = ["kuro", "aka"].map(|id| club.pod().player(id));
    abort(&club, by_post(game(9))).await;
    for _ in 0..4 {
        abort(&club, game(9)).await;
    }
    let own = challenge(&kuro, "").await.unwrap();
    let open = challenge(&aka, "").await.unwrap();
    abort(&club, game(9)).await;

    let refused = Refusal::from_status(&start_seek(&kuro, Pace::Live).await.unwrap_err()).unwrap();
    let end = profile(&club, "kuro").await.penalty_end_time.unwrap();
    assert_eq!(
        (refused.reason, refused.get("end_time")),
        (Reason::FairPlayPenalty, Some(&*end.to_string()))
    );
    assert_eq!(reason(challenge(&kuro, "").await), Reason::FairPlayPenalty);
    assert_eq!(reason(take_up(&kuro, &open).await), Reason::FairPlayPenalty);
    challenge(&kuro, "shiro").await.unwrap();
    assert_eq!(profile(&club, "shiro").await.penalty_end_time, None);
    let news = |event: FeedEvent| match event.kind {
        Some(feed_event::Kind::FairPlay(news)) => Some(news.penalty_end_time),
        _ => None,
    };
    assert_eq!(
        Vec::from_iter(Feed::all(&kuro).await.into_iter().filter_map(news)),
        [None, Some(end)]
    );

    eventually("the penalty's end", async || start_seek(&kuro, Pace::Live).await.ok()).await;
    assert_eq!(reason(take_up(&aka, &own).await), Reason::ChallengeClosed);
}

#[tokio::test]
async fn a_game_that_is_lost_with_a_crashed_pod_never_counts() {
    let flags = ["--fair-play-offences", "1", "--reconnect-wait", "1s"];
    let mut club = Club::with(2, &flags).await;
    let warnings = async |club: &Club| {
        until_told(club).await;
        kinds(&Feed::all(&club.pod().player("kuro")).await)
            .iter()
            .filter(|&it| it == "FairPlay")
            .count()
    };
    for crashes in [true, false] {
        let mut table = club.table(game(9)).await;
        table.play(&[at(2, 2), at(6, 6)]).await;
        let watch = table.watch(&club.pods.last().unwrap().player("kuro"), "").await;
        table
            .until("Black", |it| it.clock.unwrap().black.unwrap().presence() == Presence::Present)
            .await;
        if crashes {
            club.pods.pop().unwrap().process.kill();
        }
        drop(watch);
        let over = table.until("the end", |game| game.result.is_some()).await;
        assert_eq!(
            (&*over.result.unwrap().text, warnings(&club).await),
            ("W+F", usize::from(!crashes))
        );
    }
}
