//! Estimates, and the referee's view of boards on which the players passed too soon.

use std::fs;

use hoshi_proto::v1::*;
use serde_json::Value;

use super::*;

/// [`ENDING`] has a dead white stone here.
const DEAD: usize = 6 * 7;

#[tokio::test]
async fn an_estimate_gives_the_lead_and_the_owner_of_each_point() {
    let (_server, client) = start().await;
    let estimate =
        async |request| client.rules().estimate_score(request).await.unwrap().into_inner();

    let empty = estimate(EstimateScoreRequest::default()).await;
    assert!(empty.black_lead.abs() < 3.0 && empty.ownership.len() == 361, "{empty:?}");

    let captures = Some(Captures { by_black: 0, by_white: 10 });
    let setup = setup(ENDING).map(|setup| Setup { captures, ..setup });
    for (rules, count) in [(RulesPreset::Japanese, -6.5), (RulesPreset::Club, -0.5)] {
        let settings = Some(under(rules, 7));
        let ended =
            estimate(EstimateScoreRequest { settings, setup: setup.clone(), moves: vec![] });
        let EstimateScoreResponse { black_lead, ownership } = ended.await;
        assert!((black_lead - count).abs() < 0.5, "{black_lead} under {rules:?}");
        assert_eq!([ownership[0], ownership[6], ownership[DEAD]], [1.0, -1.0, 1.0]);
    }
}

#[tokio::test]
async fn a_picture_shows_the_estimate() {
    let (_server, client) = start().await;
    let request =
        RenderBoardRequest { setup: setup(ENDING), show_estimate: true, ..Default::default() };
    let svg = client.rules().render_board(request.clone()).await.unwrap().into_inner().svg;
    let has = |shape, x, y| svg.contains(&format!(r##"#{shape}" transform="translate({x} {y})"##));
    assert!(has("hXt", 0, 0) && has("hOt", 200, 0) && has("hXt", 0, 240), "{svg}");
    assert!(!has("hXt", 40, 0), "a living stone needs no mark");

    let both = RenderBoardRequest { show_territory: true, ..request };
    assert_eq!(reason(client.rules().render_board(both).await), Reason::InvalidField);
}

#[test]
fn the_command_line_prints_and_draws_an_estimate() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.sgf"), "(;SZ[9]RU[Chinese]KM[7];B[ee];W[];B[cc];W[];B[gg])")
        .unwrap();
    let run = |args: &str| {
        let output = hoshi(["sgf"]).args(args.split(' ')).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let json = |args| serde_json::from_str::<Value>(&run(args)).unwrap();

    let (first, last) = (json("estimate a.sgf --json --move 0"), json("estimate a.sgf --json"));
    assert!(first["black_lead"].as_f64().unwrap().abs() < 3.0, "{first}");
    assert!(last["black_lead"].as_f64().unwrap() > 10.0, "{last}");
    assert_eq!(last["ownership"].as_array().unwrap().len(), 81);
    let text = run("estimate a.sgf");
    assert!(text.starts_with("a.sgf: Black leads by about ") && text.contains("b X b"), "{text}");

    run("render a.sgf --estimate");
    let svg = fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert!(svg.contains(r##"#hXt" transform="##));
}

async fn propose(
    client: &Client,
    settings: Settings,
    board: Option<Setup>,
    played: &[hoshi_go::Move],
) -> ProposeDeadStonesResponse {
    let request =
        ProposeDeadStonesRequest { settings: Some(settings), setup: board, moves: moves(played) };
    client.rules().propose_dead_stones(request).await.unwrap().into_inner()
}

#[tokio::test]
async fn two_passes_in_the_opening_kill_nothing_and_settle_nothing() {
    let (_server, client) = start().await;
    let stars = [at(3, 3), at(15, 15), at(15, 3), at(3, 15), PASS, PASS];
    for (lines, played) in [(9, &[at(2, 2), at(6, 6), PASS, PASS][..]), (19, &stars)] {
        let proposal = propose(&client, square(lines), None, played).await;
        assert_eq!((proposal.dead, proposal.sure_of_winner), (vec![], false));
        assert_eq!(proposal.unsettled.len(), (lines * lines) as usize - (played.len() - 2));
    }
}

#[tokio::test]
async fn a_point_that_must_be_filled_whoever_moves_is_not_counted() {
    let (_server, client) = start().await;
    let board =
        "..XO..... ..XO..... ..XOO.... ..X.OO... ..XO.OOOO ..X.OXXXX ..XXXX... ......... .........";
    let settings = Settings { komi: Some(17.5), ..under(RulesPreset::Japanese, 9) };
    let forced = propose(&client, settings, setup(board), &[]).await;
    assert_eq!(forced.score.unwrap().text, "B+0.5");

    let undecided =
        propose(&client, settings, setup(&board.replace("..X.OXXXX", "..XOOXXXX")), &[]).await;
    assert_eq!(
        (undecided.unsettled, undecided.sure_of_winner),
        (vec![point(3, 3), point(4, 4)], false)
    );
}

#[tokio::test]
async fn the_eye_of_a_group_whose_area_is_still_open_counts() {
    let (_server, client) = start().await;
    let request = ScorePositionRequest {
        settings: Some(Settings { rules: preset(RulesPreset::Japanese), ..Default::default() }),
        setup: setup("X.XO... XXXO... ..XO... ..XO... ...O... ...O..."),
        ..Default::default()
    };
    let score = client.rules().score_position(request).await.unwrap().into_inner().score.unwrap();
    assert_eq!(score.ownership[0], "XbXOwww");
}
