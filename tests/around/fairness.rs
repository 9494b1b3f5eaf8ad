//! A rated game is a fair one, and an accomplice makes nobody strong.

use hoshi_go::Color::{Black, White};

use super::challenges::{accept, offer, rematch, to};
use super::*;

fn settings(lines: i32, handicap: i32, komi: Option<f64>) -> Option<Settings> {
    Some(Settings { handicap, komi, ..square(lines) })
}

fn absolute(main: i64) -> Option<TimeControl> {
    let absolute = time_control::Absolute { main_time: seconds(main) };
    Some(TimeControl { system: Some(time_control::System::Absolute(absolute)) })
}

#[tokio::test]
async fn unfair_terms_are_refused_as_rated_by_every_call_and_fair_ones_are_taken() {
    let club = Club::start().await;
    let (kuro, backend) = (club.pod().player("kuro"), club.pod().backend());
    let cases = [
        (settings(19, 0, Some(-1000.0)), None, Some("settings.komi")),
        (settings(19, 0, Some(21.0)), None, Some("settings.komi")),
        (settings(9, 9, None), None, Some("settings.handicap")),
        (settings(3, 0, None), None, Some("settings.board_size")),
        (settings(19, 0, None), absolute(1), Some("time_control")),
        (settings(19, 0, None), per_move(2), Some("time_control")),
        (settings(19, 0, Some(20.5)), absolute(60), None),
        (settings(19, 9, None), per_move(3), None),
        (settings(9, 0, Some(0.5)), None, None),
    ];
    for (settings, time_control, fault) in cases {
        let challenge =
            CreateChallengeRequest { settings, time_control, rated: true, ..to("shiro") };
        let game = CreateGameRequest { settings, time_control, ..rated(9) };
        let unrated = CreateGameRequest { rated: false, ..game.clone() };
        backend.matches().create_game(unrated).await.unwrap();
        for answer in
            [offer(&kuro, challenge).await.err(), backend.matches().create_game(game).await.err()]
        {
            let refusal = answer.map(|status| hoshi_proto::Refusal::from_status(&status).unwrap());
            let found = refusal.map(|it| (it.reason, it.metadata[0].1.clone()));
            assert_eq!(
                found,
                fault.map(|field| (Reason::UnfairTerms, field.into())),
                "{settings:?}"
            );
        }
    }
}

#[tokio::test]
async fn a_head_start_of_over_nine_ranks_is_rated_only_for_players_that_far_apart() {
    let club = Club::start().await;
    for (winner, loser) in [("kuro", "a"), ("b", "shiro"), ("kuro", "b"), ("a", "shiro")] {
        lost_by(&club, CreateGameRequest { rated: true, ..between(winner, loser) }, White).await;
        settled(&club).await;
    }
    let two_stones = |color: hoshi_proto::v1::Color| CreateChallengeRequest {
        settings: settings(9, 2, None),
        challenger_color: color.into(),
        rated: true,
        ..to("kuro")
    };
    let (kuro, shiro) = (club.pod().player("kuro"), club.pod().player("shiro"));
    let backwards = offer(&shiro, two_stones(hoshi_proto::v1::Color::White)).await;
    assert_eq!(reason(backwards), Reason::UnfairTerms);
    let id = offer(&shiro, two_stones(hoshi_proto::v1::Color::Black)).await.unwrap().id;
    let game = accept(&kuro, &id).await.unwrap();
    assert!(game.rated);

    // Once Black has won, they are too close for it.
    let mut table = Table::new(&game, shiro, kuro);
    table.play(&[at(0, 0), at(1, 1)]).await;
    table.resign(White).await.unwrap();
    settled(&club).await;
    assert!(!rematch(&table.clients.black, &table).await.unwrap().rated);
}

#[tokio::test]
async fn an_accomplice_makes_nobody_a_dan_and_the_eleventh_game_of_a_day_says_that_it_is_unrated() {
    let club = Club::start().await;
    // An aborted game uses none of the ten.
    club.table(rated(19)).await.resign(Black).await.unwrap();
    // Giving nine stones to an equal, and winning, is what pays best.
    let request = CreateGameRequest { settings: settings(19, 9, None), ..rated(19) };
    for _ in 0..10 {
        settled(&club).await;
        assert!(lost_by(&club, request.clone(), Black).await.get().await.rated);
    }
    let request = CreateGameRequest { request_id: "1".into(), ..request };
    let eleventh = club.table(request.clone()).await.get().await;
    assert!(!eleventh.rated);
    assert_eq!(eleventh.rating.unwrap().state(), RatingState::SameOpponent);
    assert_eq!(club.table(request).await.id, eleventh.id);

    settled(&club).await;
    let winner = profile(&club, "shiro").await;
    assert_eq!((winner.rating, winner.rank_text.as_str(), winner.rated_games), (1850.0, "1k", 10));
}
