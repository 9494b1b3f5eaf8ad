//! Scores and dead stones.

use std::{env, fs};

use hoshi_proto::v1::*;
use serde_json::Value;

use super::*;

#[tokio::test]
async fn a_position_is_scored_with_its_dead_stones_lifted() {
    let server = Server::start(serve("rules")).await;
    let score = async |x, y| {
        let dead = vec![Point { x: Some(x), y: Some(y) }];
        let request = ScorePositionRequest {
            setup: setup("O.X.O. O.X.O. ..X.O."),
            dead,
            ..Default::default()
        };
        server
            .player("kuro")
            .rules()
            .score_position(request)
            .await
            .map(|answer| answer.into_inner().score.unwrap())
    };

    let counted = score(0, 0).await.unwrap();
    assert_eq!((counted.text.as_str(), counted.dead.len()), ("W+4.5", 2));
    assert_eq!(counted.ownership, rows("bbX.Ow bbX.Ow bbX.Ow"));
    let black = counted.black.unwrap();
    assert_eq!((black.stones, black.territory, black.shared, black.total), (3.0, 6.0, 1.5, 10.5));
    assert_eq!(reason(score(1, 0).await), Reason::NoStone);
    assert_eq!(reason(score(6, 0).await), Reason::OffBoard);
}

#[tokio::test]
async fn a_handicap_with_set_up_stones_needs_no_fixed_layout() {
    let (_server, client) = start().await;
    let settings =
        Some(Settings { handicap: 3, rules: preset(RulesPreset::Aga), ..Default::default() });
    let request =
        ScorePositionRequest { settings, setup: setup("..XO. ..XO."), ..Default::default() };
    let score = client.rules().score_position(request).await.unwrap().into_inner().score.unwrap();
    assert_eq!((score.text.as_str(), score.white.unwrap().compensation), ("W+0.5", 2.0));
}

#[tokio::test]
async fn a_proposal_counts_the_captures_from_before_its_set_up() {
    let (_server, client) = start().await;
    let captures = Some(Captures { by_black: 0, by_white: 10 });
    let request = ProposeDeadStonesRequest {
        settings: Some(under(RulesPreset::Japanese, 7)),
        setup: setup(ENDING).map(|setup| Setup { captures, ..setup }),
        moves: vec![],
    };
    let proposal = client.rules().propose_dead_stones(request).await.unwrap().into_inner();
    assert_eq!(proposal.dead, [point(0, 6)]);
    assert_eq!(proposal.score.unwrap().text, "W+6.5");
}

#[tokio::test]
#[ignore = "needs HOSHI_CORPUS"]
async fn finished_positions_count_as_the_corpus_says() {
    let path = format!("{}/scoring/positions.jsonl", env::var("HOSHI_CORPUS").unwrap());
    let lines = fs::read_to_string(path).unwrap();
    assert!(!lines.is_empty());
    let (_server, client) = start().await;
    for line in lines.lines() {
        let row: Value = serde_json::from_str(line).unwrap();
        let map = |name: &str| serde_json::from_value::<Vec<String>>(row[name].clone()).unwrap();
        let dead: Vec<(i32, i32)> = serde_json::from_value(row["dead"].clone()).unwrap();
        let count = async |rules| {
            let request = ScorePositionRequest {
                settings: Some(Settings { rules: preset(rules), ..Default::default() }),
                setup: setup(&map("rows").join(" ")),
                dead: dead.iter().map(|&(x, y)| point(x, y)).collect(),
                moves: vec![],
            };
            let answer = client.rules().score_position(request).await;
            answer
                .unwrap_or_else(|status| panic!("{}: {status}", row["name"]))
                .into_inner()
                .score
                .unwrap()
        };
        let (japanese, club) = (count(RulesPreset::Japanese).await, count(RulesPreset::Club).await);

        let name = &row["name"];
        let territory = japanese.ownership.concat().replace(['X', 'O'], ".");
        assert_eq!(territory, map("territory").concat(), "{name}");
        let area = club.ownership.concat().replace('X', "b").replace('O', "w");
        assert_eq!(area, map("area").concat(), "{name}");
        let total = |line: &str| row["totals"][line].as_f64().unwrap();
        assert_eq!(
            [japanese.black.unwrap().total, japanese.white.unwrap().total - 6.5],
            [
                total("black_territory") + total("white_dead"),
                total("white_territory") + total("black_dead")
            ],
            "{name}"
        );
    }
}
