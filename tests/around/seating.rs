//! One live game at a time.

use futures_util::future::join_all;
use hoshi_go::Color::Black;

use super::challenges::{accept, offer, open, own, to};
use super::*;

/// Has a player make three open live challenges, which three others then accept at once.
async fn accepted_at_once(club: &Club, name: &str) -> Vec<Result<Game, Status>> {
    let mut ids = Vec::new();
    for _ in 0..3 {
        ids.push(offer(&club.pod().player(name), to("")).await.unwrap().id);
    }
    let take = async |(number, id): (usize, &String)| {
        accept(&club.pods[number % 2].player(&format!("{name}'s taker {number}")), id).await
    };
    join_all(ids.iter().enumerate().map(take)).await
}

#[tokio::test]
async fn three_live_challenges_make_one_game_whose_start_withdraws_the_other_live_offers() {
    let club = Club::with(2, &["--presence-lease", "10m"]).await;
    let kuro = club.pod().player("kuro");
    let slow = CreateChallengeRequest { time_control: per_move(24 * 3600), ..to("shiro") };
    let slow = offer(&kuro, slow).await.unwrap();
    let seek = kuro.pairing().start_seek(StartSeekRequest::default()).await.unwrap();

    let games: Vec<_> = accepted_at_once(&club, "kuro").await.into_iter().flatten().collect();
    let [game] = &games[..] else { panic!("{} games began", games.len()) };
    assert_eq!(game.origin(), Origin::Challenge);
    eventually("the withdrawal", async || open(&kuro).await.is_empty().then_some(())).await;
    assert_eq!(own(&kuro).await, std::slice::from_ref(&slow));
    let renew = RenewSeekRequest { seek_id: seek.into_inner().seek.unwrap().id };
    eventually("the seek's end", async || {
        let seek = kuro.pairing().renew_seek(renew.clone()).await.unwrap().into_inner().seek;
        (seek.unwrap().state() == SeekState::Ended).then_some(())
    })
    .await;
    accept(&club.pod().player("shiro"), &slow.id).await.unwrap();
}

#[tokio::test]
async fn a_live_game_keeps_a_player_from_another_until_it_ends_unless_a_backend_seats_them() {
    let club = Club::start().await;
    let table = club.table(game(9)).await;
    let (kuro, aka) = (&table.clients.black, club.pod().player("aka"));
    let theirs = offer(&aka, to("kuro")).await.unwrap().id;
    let own = offer(kuro, to("aka")).await.unwrap().id;
    assert_eq!(reason(accept(kuro, &theirs).await), Reason::AlreadyPlaying);
    assert_eq!(reason(accept(&aka, &own).await), Reason::AlreadyPlaying);

    table.resign(Black).await.unwrap();
    accept(kuro, &theirs).await.unwrap();
    club.table(game(9)).await;
}

#[tokio::test]
async fn a_program_plays_several_live_games_at_once() {
    let club = Club::with(2, &[]).await;
    let mark = UpdateProfileRequest { program: Some(true), ..Default::default() };
    club.pod().player("bot").players().update_profile(mark).await.unwrap();
    assert!(profile(&club, "bot").await.program);
    assert_eq!(accepted_at_once(&club, "bot").await.iter().flatten().count(), 3);
}
