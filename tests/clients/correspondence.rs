//! Pauses, vacations, conditional moves and standing seeks in `hoshi play`.

use hoshi_proto::v1::CreateGameRequest;

use super::terminal::Player;
use crate::harness::*;

/// Seats both players at a correspondence game that is on their screens.
async fn seated(club: &Club) -> (Player, Player) {
    club.table(CreateGameRequest { time_control: per_move(24 * 3600), ..game(9) }).await;
    let (mut kuro, mut shiro) =
        tokio::join!(Player::join(club.pod(), "kuro"), Player::join(club.pod(), "shiro"));
    tokio::join!(kuro.sees("Your move"), shiro.sees("Waiting for kuro"));
    (kuro, shiro)
}

#[tokio::test]
async fn a_pause_is_declined_then_granted_and_ended() {
    let club = Club::start().await;
    let (mut kuro, mut shiro) = seated(&club).await;
    kuro.asks("pause", "You ask for a pause").await;
    shiro.sees("Your opponent asks for a pause").await.types("decline").await;
    kuro.sees("There will be no pause").await.types("pause").await;
    shiro.sees("Your opponent asks for a pause").await.types("accept").await;
    kuro.sees("The game is paused until").await.sees(", paused for").await;
    kuro.types("pause end").await;
    shiro.sees("kuro ends the pause.").await;
}

#[tokio::test]
async fn a_vacation_shows_on_the_opponents_screen() {
    let club = Club::start().await;
    let (mut kuro, mut shiro) = seated(&club).await;
    kuro.asks("vacation", "You have 7d 0h of vacation").await;
    kuro.asks("vacation start", "You are on vacation until").await;
    shiro.sees("kuro is on vacation until").await.sees(", on vacation for up to").await;
    kuro.asks("vacation end", "of vacation").await;
    shiro.sees("kuro is back from vacation").await;
    kuro.asks("vacation auto on", "begins by itself").await;
}

#[tokio::test]
async fn conditional_moves_are_cleared_replaced_and_played() {
    let club = Club::start().await;
    let (mut kuro, mut shiro) = seated(&club).await;
    shiro.asks("if D4", "in pairs").await;
    shiro.asks("if A1 pass", "If A1, then pass.").await;
    shiro.asks("if clear", "no conditional moves").await;
    shiro.asks("if D4 F6", "If D4, then F6.").await;
    shiro.asks("if d4 e5 c3 g7", "If D4, then E5. If C3, then G7.").await;
    kuro.asks("D4", "Move 2: E5").await;
    shiro.sees("Move 2").await.asks("if", "If C3, then G7.").await;
}

#[tokio::test]
async fn a_correspondence_seek_outlives_the_client() {
    let club = Club::start().await;
    let mut kuro = Player::join(club.pod(), "kuro").await;
    kuro.asks("seek 9 correspondence", "seek stands until").await;
    soon("the client to quit", kuro.types("quit").await.child.wait()).await.unwrap();

    let mut kuro = Player::join(club.pod(), "kuro").await;
    kuro.sees("seek stands until").await.asks("cancel", "no challenge or seek").await;
    kuro.asks("lobby", "No games and no challenges").await;
    kuro.asks("seek corr 9", "seek stands until").await;
    soon("the client to quit", kuro.types("quit").await.child.wait()).await.unwrap();

    let mut shiro = Player::join(club.pod(), "shiro").await;
    shiro.asks("seek 9 correspondence", "Your game with kuro has begun").await;
}
