use std::collections::HashMap;

use futures_util::future::join_all;
use hoshi_client::retry;
use hoshi_go::Color::{Black, White};

use super::*;

const PATIENT: &[&str] = &["--presence-lease", "10m"];

async fn start(client: &Client, lines: i32) -> Seek {
    let request_id = rand::random::<u64>().to_string();
    let request =
        StartSeekRequest { board_size: square(lines).board_size, request_id, ..Default::default() };
    retry(|| async { client.pairing().start_seek(request.clone()).await })
        .await
        .unwrap()
        .seek
        .unwrap()
}

async fn renew(client: &Client, seek: &Seek) -> Seek {
    let request = RenewSeekRequest { seek_id: seek.id.clone() };
    retry(|| async { client.pairing().renew_seek(request.clone()).await })
        .await
        .unwrap()
        .seek
        .unwrap()
}

async fn until_paired(client: &Client, seek: &Seek) -> Seek {
    eventually("a partner", async || {
        Some(renew(client, seek).await).filter(|seek| seek.state() == SeekState::Paired)
    })
    .await
}

#[tokio::test]
async fn pairing_on_two_processes_seats_everybody_once() {
    let club = Club::with(2, PATIENT).await;
    let seekers = (0..40).map(|number| {
        // Each player calls both pods at once.
        let clients =
            [0, 1].map(|pod| club.pods[(number + pod) % 2].player(&format!("player {number}")));
        async move {
            let seek = start(&clients[0], 9).await;
            let (one, other) =
                tokio::join!(until_paired(&clients[0], &seek), until_paired(&clients[1], &seek));
            assert_eq!(one.game_id, other.game_id);
            let listed = clients[0]
                .lobby()
                .list_games(ListGamesRequest::default())
                .await
                .unwrap()
                .into_inner()
                .games;
            assert_eq!(listed.iter().map(|game| &game.id).collect::<Vec<_>>(), [&one.game_id]);
            one.game_id
        }
    });

    let mut seats = HashMap::new();
    join_all(seekers).await.into_iter().for_each(|game| *seats.entry(game).or_insert(0) += 1);
    assert_eq!(seats.into_values().collect::<Vec<_>>(), [2; 20]);
    assert_eq!(club.redis.query::<Vec<String>>(&["KEYS", "*:log"]).await.len(), 20);
}

#[tokio::test]
async fn the_window_widens_until_unequal_players_meet_with_a_handicap() {
    let club = Club::with(1, &[PATIENT, &["--pairing-widens-every", "400ms"]].concat()).await;
    let table = lost_by(&club, rated(19), White).await;
    settled(&club).await;

    let strong = start(&table.clients.black, 19).await;
    let weak = start(&table.clients.white, 19).await;
    assert_eq!((weak.state(), weak.window < 5.0), (SeekState::Waiting, true));
    let game_id = until_paired(&table.clients.black, &strong).await.game_id;

    let game = table
        .clients
        .black
        .matches()
        .get_game(GetGameRequest { game_id })
        .await
        .unwrap()
        .into_inner()
        .game
        .unwrap();
    let Settings { handicap, komi, .. } = game.settings.unwrap();
    assert_eq!((game.black.as_str(), handicap, komi, game.rated), ("shiro", 5, Some(4.5), true));
}

#[tokio::test]
async fn nobody_is_paired_on_another_board_after_cancelling_or_during_a_live_game() {
    let club = Club::with(1, PATIENT).await;
    let [kuro, aka, ao, midori] =
        ["kuro", "aka", "ao", "midori"].map(|name| club.pod().player(name));
    start(&ao, 13).await;
    let cancel = CancelSeekRequest { seek_id: start(&midori, 9).await.id };
    assert_eq!(
        midori.pairing().cancel_seek(cancel).await.unwrap().into_inner().seek.unwrap().state(),
        SeekState::Ended
    );
    let live = club.table(game(9)).await;
    let busy = start(&kuro, 9).await;

    let free = start(&aka, 9).await;
    assert_eq!([free.state(), renew(&kuro, &busy).await.state()], [SeekState::Waiting; 2]);
    live.resign(Black).await.unwrap();
    assert_eq!(renew(&kuro, &busy).await.game_id, until_paired(&aka, &free).await.game_id);
}

#[tokio::test]
async fn a_seek_that_is_not_renewed_pairs_with_nobody() {
    let club = Club::with(1, &["--presence-lease", "3s"]).await;
    let clock = club.table(between("ao", "midori")).await;
    let [kuro, shiro] = ["kuro", "shiro"].map(|name| club.pod().player(name));
    let gone = start(&kuro, 9).await;
    let expiry = gone.expire_time.unwrap().seconds;
    clock
        .until("the seek to lapse", |game| {
            game.clock.unwrap().server_time.unwrap().seconds > expiry + 1
        })
        .await;

    assert_eq!(start(&shiro, 9).await.game_id, "");
    assert_eq!(renew(&kuro, &gone).await.state(), SeekState::Ended);
}

#[tokio::test]
async fn two_who_are_playing_each_other_or_have_just_aborted_are_not_paired() {
    let club = Club::with(1, PATIENT).await;
    let table = club.table(by_post(game(9))).await;
    let (kuro, shiro) = (&table.clients.black, &table.clients.white);
    let seeks = [start(kuro, 9).await, start(shiro, 9).await];
    let still_wait = async || {
        let states = [renew(kuro, &seeks[0]).await.state(), renew(shiro, &seeks[1]).await.state()];
        assert_eq!(states, [SeekState::Waiting; 2]);
    };
    still_wait().await;
    table.resign(Black).await.unwrap();
    still_wait().await;
    settled(&club).await;
    still_wait().await;

    // It is their last game together that counts.
    lost_by(&club, game(9), White).await;
    assert_eq!(renew(kuro, &seeks[0]).await.state(), SeekState::Paired);
}
