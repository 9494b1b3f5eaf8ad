//! Names, ranks, blocking and fair play in `hoshi play`.

use hoshi_go::Color;
use hoshi_proto::v1::import_rating_request::Strength;
use hoshi_proto::v1::{ImportRatingRequest, UpdateProfileRequest};

use super::terminal::Player;
use crate::harness::*;

#[tokio::test]
async fn a_newcomer_gives_a_name_and_a_rank_that_others_see() {
    let club = Club::start().await;
    let (mut kuro, mut shiro) =
        tokio::join!(Player::join(club.pod(), "kuro"), Player::join(club.pod(), "shiro"));
    kuro.sees("New here?").await.asks("rank 5d", "from `rank 25k`").await;
    kuro.asks("rank 15K", "You are now kuro [15k?].").await;
    kuro.asks("name Ivan Petrov", "You are now kuro [Ivan Petrov, 15k?].").await;
    shiro.asks("search petr", "kuro [Ivan Petrov, 15k?], rating").await;
    shiro.asks("online", "kuro [Ivan Petrov").await;
    kuro.asks("online hide", "Nobody sees").await;
    let seen = shiro.types("online").await.types("blocked").await.lines_until("nobody").await;
    assert!(!seen.concat().contains("kuro"), "{seen:?}");

    kuro.types("challenge shiro 9 black 10m").await;
    shiro.sees("kuro [Ivan Petrov, 15k?] challenges you").await;
    shiro.asks("accept kuro", "Black  kuro [Ivan Petrov, 15k?], 0 captured").await;
    kuro.asks("name -", "You are now kuro [15k?].").await;
}

#[tokio::test]
async fn a_leader_is_listed_with_a_name_that_cannot_turn_the_line_round() {
    let club = Club::start().await;
    let mut kuro = Player::join(club.pod(), "kuro").await;
    kuro.asks("leaders", "Nobody has an established rank").await;
    let strength = Some(Strength::RankText("3d".into()));
    let import = ImportRatingRequest { player_id: "aka".into(), strength, ..Default::default() };
    club.pod().backend().players().import_rating(import).await.unwrap();
    let name =
        UpdateProfileRequest { display_name: Some("A\u{200f}ka".into()), ..Default::default() };
    club.pod().player("aka").players().update_profile(name).await.unwrap();
    kuro.asks("leaders", "1. aka [A\u{fffd}ka, 3d]").await;
}

#[tokio::test]
async fn a_challenge_to_somebody_never_seen_says_so() {
    let club = Club::start().await;
    let (mut kuro, mut shiro) =
        tokio::join!(Player::join(club.pod(), "kuro"), Player::join(club.pod(), "shiro"));
    shiro.asks("blocked", "nobody").await;
    kuro.types("challenge shiro").await.types("challenge anyone").await;
    let lines = kuro.types("challenge shrio").await.lines_until("never seen").await;
    assert!(lines.last().unwrap().starts_with("The club has never seen shrio."), "{lines:?}");
}

#[tokio::test]
async fn a_player_mutes_a_chat_and_blocks_its_author() {
    let club = Club::start().await;
    club.table(game(9)).await;
    let (mut kuro, mut shiro) =
        tokio::join!(Player::join(club.pod(), "kuro"), Player::join(club.pod(), "shiro"));
    kuro.sees("Your move").await.asks("mute", "is muted").await;
    kuro.asks("D4", "Move 1").await;
    shiro.sees("Your move").await.asks("say boo", "<shiro> boo").await;
    shiro.types("E5").await;
    assert!(!kuro.lines_until("Move 2").await.concat().contains("boo"));
    kuro.asks("unmute", "no longer muted").await;

    kuro.asks("block shiro", "You block shiro").await;
    kuro.asks("blocked", "You block: shiro [").await;
    kuro.asks("unblock shiro", "do not block").await;
    kuro.asks("blocked", "You block nobody").await;
}

#[tokio::test]
async fn a_fair_play_refusal_says_when_it_ends() {
    let club = Club::with(1, &["--fair-play-offences", "1"]).await;
    let mut kuro = Player::join(club.pod(), "kuro").await;
    kuro.sees("No games").await;
    for news in ["You have left many games unplayed", "no pairing or open challenges until 2"] {
        club.table(game(9)).await.resign(Color::Black).await.unwrap();
        kuro.sees(news).await;
    }
    kuro.asks("seek", "The wait ends at 2").await;
}
