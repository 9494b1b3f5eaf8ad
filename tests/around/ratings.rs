use hoshi_go::Color::{Black, White};

use super::*;

async fn rating_of(table: &Table) -> GameRating {
    let known =
        |game: &Game| game.rating.is_some_and(|rating| rating.state() != RatingState::Pending);
    table.until("the rating", known).await.rating.unwrap()
}

#[tokio::test]
async fn a_rated_game_shows_its_changes_and_annulment_takes_them_back() {
    let club = Club::with(2, &[]).await;
    let new = profile(&club, "kuro").await;
    assert_eq!(
        (new.rating, new.deviation, new.volatility, new.rank_text.as_str()),
        (1500.0, 350.0, 0.06, "6k")
    );

    let table = lost_by(&club, rated(19), White).await;
    let rating = rating_of(&table).await;
    let (won, lost) = (rating.black.unwrap(), rating.white.unwrap());
    assert_eq!((won.before, won.change.round(), lost.change.round()), (1500.0, 162.0, -162.0));
    assert_eq!(table.watch(&table.clients.black, "").await.snapshot().await.rating, Some(rating));
    settled(&club).await;
    let winner = profile(&club, "kuro").await;
    assert_eq!(
        (winner.rating, winner.deviation.round(), winner.rated_games),
        (1500.0 + won.change, 290.0, 1)
    );

    let annul = AnnulGameRequest { game_id: table.id.clone() };
    club.pod().client("mod", Role::Moderator).matches().annul_game(annul).await.unwrap();
    settled(&club).await;
    assert_eq!(profile(&club, "kuro").await, Player { known: true, ..new });
    assert_eq!(rating_of(&table).await.state(), RatingState::Annulled);
}

#[tokio::test]
async fn a_game_with_no_change_says_why() {
    let club = Club::start().await;
    let unrated = lost_by(&club, game(9), White).await;
    let aborted = club.table(rated(9)).await;
    aborted.resign(Black).await.unwrap();

    assert_eq!(rating_of(&unrated).await.state(), RatingState::Unrated);
    assert_eq!(rating_of(&aborted).await.state(), RatingState::Void);
    settled(&club).await;
    assert_eq!(profile(&club, "kuro").await.rated_games, 0);
}

#[tokio::test]
async fn the_weaker_player_is_offered_black_and_stones() {
    let club = Club::start().await;
    lost_by(&club, rated(19), White).await;
    settled(&club).await;

    // 1662 against 1338 is five ranks.
    let request = SuggestHandicapRequest { opponent: "shiro".into(), ..Default::default() };
    let suggested =
        club.pod().player("kuro").players().suggest_handicap(request).await.unwrap().into_inner();
    let Settings { handicap, komi, .. } = suggested.settings.unwrap();
    assert_eq!((suggested.black.as_str(), handicap, komi), ("shiro", 5, Some(4.5)));
    club.table(CreateGameRequest { settings: suggested.settings, ..between("shiro", "kuro") })
        .await;
}

#[tokio::test]
async fn every_answer_about_a_rated_game_shows_its_changes() {
    let club = Club::start().await;
    let table = lost_by(&club, rated(19), White).await;
    let rating = Some(rating_of(&table).await);

    assert_eq!(table.resign(White).await.unwrap().rating, rating);
    let mut reset = table.watch(&table.clients.black, "2-0000000000000000").await;
    assert_eq!(reset.snapshot().await.rating, rating);
}

#[tokio::test]
async fn an_annulment_tells_the_change_that_it_made_and_is_no_second_finished_game() {
    let club = Club::start().await;
    let table = lost_by(&club, rated(19), White).await;
    settled(&club).await;
    let annul = AnnulGameRequest { game_id: table.id.clone() };
    club.pod().client("mod", Role::Moderator).matches().annul_game(annul).await.unwrap();
    settled(&club).await;

    let change = |event: FeedEvent| match event.kind? {
        feed_event::Kind::GameOver(news) => news.rating_change,
        _ => None,
    };
    let changes = Feed::all(&table.clients.black).await.into_iter().filter_map(change);
    let changes: Vec<_> = changes.map(|it| (it.before.round(), it.change.round())).collect();
    assert_eq!(changes, [(1500.0, 162.0), (1662.0, -162.0)]);
    assert_eq!(club.pod().metric("hoshi_games_finished", "").await, 1.0);
}

#[tokio::test]
async fn an_exported_game_has_the_ranks_that_its_players_began_it_with() {
    let club = Club::start().await;
    let first = lost_by(&club, rated(19), White).await;
    settled(&club).await;
    let second = club.table(game(9)).await;
    for (table, ranks) in [(first, ["BR[6k]", "WR[6k]"]), (second, ["BR[4k]", "WR[9k]"])] {
        let request = ExportGameRequest { game_id: table.id };
        let sgf =
            table.clients.black.matches().export_game(request).await.unwrap().into_inner().sgf;
        assert!(ranks.iter().all(|rank| sgf.contains(rank)), "{sgf}");
    }
}
