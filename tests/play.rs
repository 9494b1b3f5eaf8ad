//! Whole games.

use hoshi_go::Color::{Black, White};
use hoshi_proto::v1::*;

use crate::harness::*;

/// Both sides are unconditionally alive, and White has one dead stone at (0, 6).
pub const ENDING: &str = "
    .X.XO.O
    XXXXOOO
    ...XO.O
    ...XOOO
    ...XO..
    ...XO..
    O..XO..";

#[tokio::test]
async fn a_game_with_nothing_set_is_the_clubs() {
    let club = Club::start().await;
    let table =
        club.table(CreateGameRequest { settings: None, time_control: None, ..game(0) }).await;

    let game = table.get().await;
    let settings = game.settings.unwrap();
    assert_eq!(settings.board_size, Some(BoardSize { width: 19, height: 19 }));
    assert_eq!((settings.rules.unwrap().preset(), settings.komi), (RulesPreset::Club, Some(7.5)));
    assert_eq!((game.time_control, game.pace()), (per_move(30), Pace::Live));
    assert_eq!((game.visibility(), game.rated), (Visibility::Public, false));
    assert_eq!((game.phase(), game.to_move()), (Phase::Playing, Color::Black));
}

#[tokio::test]
async fn a_day_a_move_is_correspondence() {
    let club = Club::start().await;
    let game = club
        .table(CreateGameRequest { time_control: per_move(24 * 3600), ..game(9) })
        .await
        .get()
        .await;
    assert_eq!(game.pace(), Pace::Correspondence);
    assert_eq!(
        game.clock.unwrap().deadline.unwrap().seconds - game.create_time.unwrap().seconds,
        24 * 3600
    );
}

#[tokio::test]
async fn a_game_is_played_counted_and_accepted() {
    let club = Club::start().await;
    let mut table = club.table(game(7)).await;
    table.build(ENDING).await;
    table.play(&[PASS]).await;
    assert_eq!(table.try_play(PASS).await.unwrap().phase(), Phase::Scoring);

    let scoring = table.proposed().await;
    assert_eq!(scoring.dead, [Point { x: Some(0), y: Some(6) }]);
    assert_eq!(table.accept(White, scoring.revision).await.unwrap().phase(), Phase::Scoring);
    let result = table.accept(Black, scoring.revision).await.unwrap().result.unwrap();

    assert_eq!(
        (result.text.as_str(), result.kind(), result.winner()),
        ("W+0.5", ResultKind::Count, Color::White)
    );
    let score = result.score.as_ref().unwrap();
    assert_eq!((score.black.unwrap().total, score.white.unwrap().total), (28.0, 28.5));
    assert_eq!(table.accept(Black, scoring.revision).await.unwrap().result, Some(result));
    assert_eq!(reason(table.try_play(at(1, 5)).await), Reason::GameOver);
}

#[tokio::test]
async fn a_change_of_marks_clears_acceptances_and_play_on_returns_to_the_board() {
    let club = Club::start().await;
    let mut table = club.table(game(7)).await;
    table.build(ENDING).await;
    table.play(&[PASS, PASS]).await;
    let first = table.proposed().await.revision;
    table.accept(Black, first).await.unwrap();

    assert_eq!(reason(table.mark(White, (3, 3), true).await), Reason::UnconditionallyAlive);
    assert_eq!(reason(table.mark(White, (1, 3), true).await), Reason::NoStone);
    let edited = table.mark(White, (0, 6), false).await.unwrap().scoring.unwrap();
    assert_eq!((edited.revision, edited.black_accepted, edited.dead.len()), (first + 1, false, 0));
    assert_eq!(reason(table.accept(Black, first).await), Reason::StaleRevision);

    let resumed = table.play_on(Black, edited.revision).await.unwrap();
    assert_eq!(
        (resumed.phase(), resumed.to_move().to_color()),
        (Phase::Playing, Some(table.to_move))
    );
    assert_eq!(resumed.board.unwrap().rows, rows(ENDING));
    assert_eq!(table.try_play(PASS).await.unwrap().phase(), Phase::Playing);
}

#[tokio::test]
async fn a_handicap_game_starts_with_its_stones_and_white_to_move() {
    let club = Club::start().await;
    let settings = Some(Settings { handicap: 4, ..square(7) });
    let mut table = club.table(CreateGameRequest { settings, ..game(7) }).await;

    let game = table.get().await;
    assert_eq!((game.to_move(), game.settings.unwrap().komi), (Color::White, Some(3.5)));
    assert_eq!(
        game.board.unwrap().rows,
        rows("....... ....... ..X.X.. ....... ..X.X.. ....... .......")
    );
    table.play(&[PASS, PASS]).await;
    assert_eq!(table.get().await.phase(), Phase::Scoring);
}

#[tokio::test]
async fn either_player_may_resign_at_any_time() {
    let club = Club::start().await;
    let mut table = club.table(game(9)).await;
    table.play(&[at(2, 2), at(6, 6)]).await;

    assert_eq!(table.resign(White).await.unwrap().result.unwrap().text, "B+R");
    assert_eq!(table.resign(White).await.unwrap().result.unwrap().text, "B+R");
    assert_eq!(reason(table.resign(Black).await), Reason::GameOver);
}

#[tokio::test]
async fn a_game_that_nobody_is_connected_to_ends_on_time() {
    let club = Club::with(1, &["--lag-wait", "0s", "--first-move-extra", "60s"]).await;
    let mut table = club.table(CreateGameRequest { time_control: per_move(1), ..game(9) }).await;
    table.play(&[at(2, 2), at(6, 6)]).await;

    // Reading the game would end it too, so only the metrics are watched.
    let ended =
        async || (club.pod().metric("hoshi_games_finished", "time").await == 1.0).then_some(());
    eventually("the timer", ended).await;
    let result = table.get().await.result.unwrap();
    assert_eq!((result.text.as_str(), result.kind()), ("W+T", ResultKind::Time));
    assert_eq!(reason(table.try_play(at(4, 4)).await), Reason::OutOfTime);
}

#[tokio::test]
async fn a_repeated_creation_finds_its_game() {
    let club = Club::start().await;
    let request = CreateGameRequest { request_id: "first".into(), ..game(9) };
    let id = club.table(request.clone()).await.id;

    assert_eq!(club.table(request.clone()).await.id, id);
    assert_ne!(club.table(game(9)).await.id, id);
    let different = CreateGameRequest { white: "aka".into(), ..request };
    assert_eq!(
        reason(club.pod().backend().matches().create_game(different).await),
        Reason::RequestIdReused
    );
}

#[tokio::test]
async fn a_backend_plays_for_players_with_any_id() {
    let club = Club::start().await;
    let (black, white) = ("Чёрный {s1}:*", "白 ]");
    let mut table =
        club.table(CreateGameRequest { black: black.into(), white: white.into(), ..game(9) }).await;
    table.clients.black = club.pod().backend().acting_for(black);
    table.play(&[at(2, 2), at(6, 6)]).await;

    let listed = table
        .clients
        .black
        .lobby()
        .list_games(ListGamesRequest::default())
        .await
        .unwrap()
        .into_inner();
    assert_eq!((listed.games[0].black.as_str(), listed.games[0].white.as_str()), (black, white));
}

#[tokio::test]
async fn a_client_needs_no_rules_to_know_the_handicap_the_turn_or_the_captures() {
    let club = Club::start().await;
    let rules = Rules { preset: RulesPreset::Aga.into(), ..Default::default() };
    let settings = Settings { handicap: 2, rules: Some(rules), ..square(9) };
    let mut table = club.table(CreateGameRequest { settings: Some(settings), ..game(9) }).await;
    let mut watch = table.watch(&club.pod().backend(), "").await;
    let game = watch.snapshot().await;
    let stones: Vec<_> = game.handicap_stones.iter().map(|it| (it.x(), it.y())).collect();
    assert_eq!((stones, game.compensation), (vec![(6, 2), (2, 6)], 1.0));

    table.play(&[at(0, 0), at(1, 0), PASS, at(0, 1)]).await;
    let last = watch.events_until(|event| event.sequence == 5).await.pop().unwrap();
    assert_eq!(last.to_move(), Color::White);
    let Some(game_event::Kind::Moved(moved)) = last.kind else { panic!("{last:?} is no move") };
    assert_eq!(moved.captures, Some(Captures { by_black: 1, by_white: 0 }));
}
