//! What one player can make the club keep, or make others wade through.

use futures_util::future::join_all;
use hoshi_go::Color::White;

use super::challenges::{cancel, offer, open, own, rematch, to};
use super::*;

#[tokio::test]
async fn challenges_to_made_up_players_and_seeks_run_out_for_the_day() {
    let club = Club::start().await;
    let pest = club.pod().player("pest");
    for round in 0..10 {
        let pest = &pest;
        join_all((0..30).map(|number| async move {
            cancel(pest, offer(pest, to(&format!("nobody {round} {number}"))).await.unwrap().id)
                .await;
        }))
        .await;
    }
    assert_eq!(reason(offer(&pest, to("one more")).await), Reason::TooManyChallenges);
    let seek = pest.pairing().start_seek(StartSeekRequest::default()).await;
    assert_eq!(reason(seek), Reason::TooManyChallenges);
}

#[tokio::test]
async fn one_player_has_five_open_challenges_even_in_a_burst() {
    let club = Club::start().await;
    let pest = club.pod().player("pest");
    let answers = join_all((0..20).map(|_| offer(&pest, to("")))).await;
    assert_eq!(answers.iter().flatten().count(), 5);
    assert_eq!(open(&club.pod().player("kuro")).await.len(), 5);
}

#[tokio::test]
async fn strangers_who_fill_an_inbox_neither_shut_out_nor_push_out_a_friend() {
    let club = Club::with(1, &["--max-player-challenges", "4"]).await;
    let table = lost_by(&club, game(9), White).await;
    settled(&club).await;
    let flood = async |names: &[&str]| {
        for name in names {
            offer(&club.pod().player(name), to("shiro")).await.unwrap();
        }
    };
    let senders = async || {
        let mut senders: Vec<_> =
            own(&table.clients.white).await.into_iter().map(|it| it.challenger).collect();
        senders.sort();
        senders
    };

    flood(&["a", "b", "b", "b"]).await;
    rematch(&table.clients.black, &table).await.unwrap();
    flood(&["newcomer"]).await;
    assert_eq!(senders().await, ["a", "b", "kuro", "newcomer"]);
    flood(&["c", "d", "e", "f"]).await;
    assert_eq!(senders().await, ["d", "e", "f", "kuro"]);
}
