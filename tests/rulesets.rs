//! Whole games under the other presets, and their export.

use hoshi_go::Color::{Black, White};
use hoshi_proto::v1::*;
use hoshi_sgf::{Record, Step};

use crate::harness::*;
use crate::play::ENDING;
use crate::rules::under;

/// Black has 12 points and a dead stone, White has 8, and five points are neutral.
const WITH_NEUTRAL_POINTS: &str = "
    .X.XO.O
    XXXXOOO
    ..X.O.O
    ..X.OOO
    ..X.O..
    ..X.O..
    O.X.O..";

fn game_with(settings: Settings) -> CreateGameRequest {
    CreateGameRequest { settings: Some(settings), ..game(0) }
}

/// Both pass and accept the proposal.
async fn count(table: &mut Table) -> Score {
    table.play(&[PASS, PASS]).await;
    let revision = table.proposed().await.revision;
    table.accept(Black, revision).await.unwrap();
    table.accept(White, revision).await.unwrap().result.unwrap().score.unwrap()
}

async fn export(table: &Table) -> String {
    let request = ExportGameRequest { game_id: table.id.clone() };
    table.clients.black.matches().export_game(request).await.unwrap().into_inner().sgf
}

#[tokio::test]
async fn free_placement_is_a_phase_on_blacks_clock_with_no_passing() {
    let club = Club::start().await;
    let mut table =
        club.table(game_with(Settings { handicap: 3, ..under(RulesPreset::Chinese, 5) })).await;

    for next in [at(0, 0), at(4, 0), at(2, 3)] {
        let game = table.get().await;
        let clock = game.clock.unwrap();
        assert_eq!((game.phase(), clock.turn()), (Phase::Placing, Color::Black));
        assert!(clock.deadline.is_some());
        assert_eq!(reason(table.try_play(PASS).await), Reason::PassInPlacement);
        assert_eq!(reason(table.send(White, table.request(next)).await), Reason::NotYourTurn);
        table.play(&[next]).await;
    }
    let game = table.get().await;
    assert_eq!((game.phase(), game.to_move()), (Phase::Playing, Color::White));
    assert_eq!(game.board.unwrap().rows, rows("X...X ..... ..... ..X.. ....."));
    let white = count(&mut table).await.white.unwrap();
    assert_eq!((white.komi, white.compensation), (0.5, 3.0));
}

#[tokio::test]
async fn running_out_of_time_while_placing_aborts_the_game() {
    let club = Club::with(1, &["--lag-wait", "0s", "--first-move-extra", "0s"]).await;
    let settings = Settings { handicap: 2, ..under(RulesPreset::Chinese, 9) };
    let table =
        club.table(CreateGameRequest { time_control: per_move(1), ..game_with(settings) }).await;
    let game = table.until("the end", |game| game.result.is_some()).await;
    assert_eq!(game.result.unwrap().kind(), ResultKind::Abort);
}

#[tokio::test]
async fn a_triple_ko_is_no_result_under_japanese_rules_and_superko_under_the_clubs() {
    let club = Club::start().await;
    let cycle = [at(2, 1), at(5, 1), at(10, 1), at(1, 1), at(6, 1), at(9, 1)];
    let start = async |preset| {
        let board_size = Some(BoardSize { width: 12, height: 3 });
        let mut table = club.table(game_with(Settings { board_size, ..under(preset, 0) })).await;
        table.build(".XO..XO..XO. XO.OX.XOXO.O .XO..XO..XO.").await;
        table.play(&cycle[..5]).await;
        table
    };
    assert_eq!(reason(start(RulesPreset::Club).await.try_play(cycle[5]).await), Reason::Superko);

    let mut table = start(RulesPreset::Japanese).await;
    table.play(&cycle[5..]).await;
    table.play(&cycle).await;
    let result = table.get().await.result.unwrap();
    assert_eq!(
        (result.kind(), result.winner(), result.text.as_str()),
        (ResultKind::NoResult, Color::Unspecified, "Void")
    );
}

#[tokio::test]
async fn tromp_taylor_counts_the_board_as_it_stands_at_two_passes() {
    let club = Club::start().await;
    let mut table = club.table(game_with(under(RulesPreset::TrompTaylor, 7))).await;
    table.build(ENDING).await;
    table.play(&[PASS]).await;
    assert_eq!(table.try_play(PASS).await.unwrap().phase(), Phase::Finished);

    // White's lone stone lives, so the 14 points around it are shared.
    let score = table.get().await.result.unwrap().score.unwrap();
    assert_eq!((score.text.as_str(), score.dead.len()), ("W+16.5", 0));
}

#[tokio::test]
async fn a_chain_may_take_itself_off_only_where_the_rules_allow() {
    let club = Club::start().await;
    let suicide = async |preset| {
        let mut table = club.table(game_with(under(preset, 4))).await;
        table.build("X.O. OO.. .... ...X").await;
        table.try_play(at(1, 0)).await?;
        Ok(table.get().await)
    };
    assert_eq!(reason(suicide(RulesPreset::Aga).await), Reason::Suicide);
    for preset in [RulesPreset::TrompTaylor, RulesPreset::NewZealand] {
        let game = suicide(preset).await.unwrap();
        assert_eq!(game.board.unwrap().rows, rows("..O. OO.. .... ...X"));
        assert_eq!(game.captures.unwrap().by_white, 2);
    }
}

#[tokio::test]
async fn territory_counting_adds_captures_and_dead_stones() {
    let club = Club::start().await;
    let mut table = club.table(game_with(under(RulesPreset::Traditional, 7))).await;
    table.play(&[at(5, 0)]).await;
    // White's stones at the top capture that one.
    table.build(ENDING).await;

    let score = count(&mut table).await;
    let (black, white) = (score.black.unwrap(), score.white.unwrap());
    assert_eq!(
        (black.territory, black.captures, black.dead_stones, black.total),
        (17.0, 0.0, 1.0, 18.0)
    );
    assert_eq!((white.territory, white.captures, white.komi, white.total), (8.0, 1.0, 5.5, 14.5));
    assert_eq!(score.text, "B+3.5");
}

#[tokio::test]
async fn in_the_final_play_out_capturing_dead_stones_is_free_and_neutral_points_earn_nothing() {
    let club = Club::start().await;
    let mut table = club.table(game_with(under(RulesPreset::Japanese, 7))).await;
    table.build(WITH_NEUTRAL_POINTS).await;
    for _ in 0..3 {
        table.play(&[PASS, PASS]).await;
        let scoring = table.proposed().await;
        assert_eq!(scoring.score.unwrap().text, "W+1.5");
        table.play_on(White, scoring.revision).await.unwrap();
    }
    let game = table.get().await;
    assert_eq!((game.final_play_out, game.to_move()), (true, Color::Black));
    assert_eq!(reason(table.try_play(PASS).await), Reason::DeadStonesStanding);

    table.play(&[at(0, 5), at(3, 2), at(1, 6), at(3, 3), PASS, at(3, 4), PASS, PASS]).await;
    let score = table.get().await.result.unwrap().score.unwrap();
    let black = score.black.unwrap();
    assert_eq!((black.territory, black.captures, black.proving_moves), (10.0, 1.0, 2.0));
    assert_eq!(score.text, "W+1.5");
}

#[tokio::test]
async fn an_export_has_the_players_the_clock_the_result_and_the_territory() {
    let club = Club::start().await;
    let (black, white) = ("Куро];B[aa", "白\\");
    let byo_yomi =
        time_control::ByoYomi { main_time: seconds(600), period: seconds(30), periods: 3 };
    let time_control = Some(TimeControl { system: Some(time_control::System::ByoYomi(byo_yomi)) });
    let request =
        CreateGameRequest { black: black.into(), white: white.into(), time_control, ..game(7) };
    let mut table = club.table(request).await;
    table.build(ENDING).await;
    count(&mut table).await;

    let game = table.get().await;
    let record = Record::read(export(&table).await.as_bytes()).unwrap();
    assert_eq!(record.warnings, []);
    let names = [Black, White].map(|color| record.players[color].name.as_deref());
    assert_eq!(names, [Some(black), Some(white)]);
    assert_eq!(record.date.as_deref(), Some(&game.create_time.unwrap().to_string()[..10]));
    assert_eq!(record.main_time.unwrap().as_secs(), 600);
    assert_eq!(record.overtime.as_deref(), Some("3x30 byo-yomi"));
    assert_eq!(record.result.as_deref(), Some("W+0.5"));
    assert_eq!((record.territory.black.len(), record.territory.white.len()), (17, 8));

    let times = record.steps.iter().filter_map(|step| match step {
        Step::Turn(turn) if turn.color == White => Some(turn.time_left.unwrap()),
        _ => None,
    });
    let times: Vec<_> = times.collect();
    assert!(times.is_sorted_by(|earlier, later| earlier >= later));
    let left = game.clock.unwrap().white.unwrap().main_time.unwrap();
    assert_eq!(times.last(), Some(&left.try_into().unwrap()));
}

#[tokio::test]
async fn an_export_reads_back_as_the_same_game_under_every_preset() {
    let club = Club::start().await;
    let rules = club.rules.player("kuro");
    let listed = rules.rules().list_rulesets(ListRulesetsRequest {}).await.unwrap().into_inner();
    let changed = Rules {
        suicide_allowed: Some(true),
        counting: Counting::Territory.into(),
        ..Default::default()
    };
    for choices in listed.rulesets.iter().map(|ruleset| ruleset.rules).chain([Some(changed)]) {
        for (handicap, komi) in [(0, Some(-3.0)), (3, None)] {
            let settings = Settings { rules: choices, handicap, komi, ..square(9) };
            let mut table = club.table(game_with(settings)).await;
            table.play(&[at(0, 0), at(1, 0), at(4, 4), at(0, 1), PASS, at(5, 5)]).await;

            let game = table.get().await;
            let request = ReadSgfRequest { sgf: export(&table).await.into(), ..Default::default() };
            let file = rules.rules().read_sgf(request).await.unwrap().into_inner();
            let replay = file.replay.unwrap();
            assert_eq!((file.record.unwrap().settings, file.warnings), (game.settings, vec![]));
            assert_eq!(
                (replay.board, replay.captures, replay.to_move, replay.illegal),
                (game.board, game.captures, game.to_move, None)
            );
        }
    }
}
