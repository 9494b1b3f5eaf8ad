//! The words that the club teaches.

use hoshi_client::Client;
use hoshi_proto::v1::*;

use super::{ENDING, KO, moves, point, setup, start};
use crate::harness::at;

async fn analyze(client: &Client, diagram: &str, played: &[hoshi_go::Move]) -> Analysis {
    let request =
        AnalyzePositionRequest { setup: setup(diagram), moves: moves(played), settings: None };
    client.rules().analyze_position(request).await.unwrap().into_inner().analysis.unwrap()
}

#[tokio::test]
async fn a_taken_ko_shows_its_point_and_the_stone_in_atari() {
    let (_server, client) = start().await;
    let found = analyze(&client, KO, &[at(2, 1)]).await;
    assert_eq!(found.ko, Some(point(1, 1)));
    let taker = found.chains.iter().find(|chain| chain.stones == [point(2, 1)]).unwrap();
    assert_eq!((taker.color(), taker.in_atari), (Color::Black, true));
    assert_eq!(taker.liberties, [point(1, 1)]);
}

#[tokio::test]
async fn a_ladder_comes_with_its_path_or_its_breaker() {
    let (_server, client) = start().await;
    let diagram =
        "......... ..X...... .XO...... .X....... ......... ......... ......?.. ......... .........";
    let ladder = async |stone| {
        let found = analyze(&client, &diagram.replace('?', stone), &[]).await;
        assert_eq!((found.star_points.len(), found.incomplete), (5, false));
        found.ladders.into_iter().find(|ladder| ladder.stones == [point(2, 2)]).unwrap()
    };

    let works = ladder(".").await;
    assert_eq!((works.color(), works.outcome()), (Color::White, LadderOutcome::Captured));
    assert_eq!((works.path[0].color(), works.path[0].point), (Color::Black, Some(point(3, 2))));
    let broken = ladder("O").await;
    assert_eq!((broken.outcome(), broken.breakers), (LadderOutcome::Escapes, vec![point(6, 6)]));
}

#[tokio::test]
async fn snapbacks_sekis_eyes_and_life_are_pointed_out() {
    let (_server, client) = start().await;
    let found = analyze(&client, "..O..X.. ..XOOX.. ..XXXX.. ........", &[]).await;
    let snapback = &found.snapbacks[0];
    assert_eq!((snapback.throw_in, snapback.played), (Some(point(3, 0)), false));
    assert_eq!(snapback.stones, [point(3, 1), point(4, 1)]);

    let found = analyze(&client, ".OX.OX. .OX.OX. .OXXOX. .OOOXX. .......", &[]).await;
    assert_eq!(found.sekis[0].shared, [point(3, 0), point(3, 1)]);

    let found = analyze(&client, ENDING, &[]).await;
    let eye = found.eyes.iter().find(|eye| eye.points == [point(0, 0)]).unwrap();
    assert_eq!((eye.color(), eye.real), (Color::Black, true));
    assert!(found.black_life.unwrap().stones.contains(&point(3, 6)));
    let white = found.white_life.unwrap().stones;
    assert!(white.contains(&point(4, 6)) && !white.contains(&point(0, 6)));
}
