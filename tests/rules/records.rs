//! Records: replayed, read and written.

use std::path::Path;
use std::{env, fs};

use hoshi_client::Client;
use hoshi_proto::Refusal;
use hoshi_proto::v1::*;
use tonic::{Code, Status};

use super::*;

fn stone(color: Color, x: i32, y: i32) -> RecordedMove {
    let action = Some(recorded_move::Action::Point(point(x, y)));
    RecordedMove { action, color: color.into(), ..Default::default() }
}

fn in_turn(x: i32, y: i32) -> RecordedMove {
    stone(Color::Unspecified, x, y)
}

async fn replay(client: &Client, record: GameRecord) -> Result<Replay, Status> {
    let GameRecord { settings, moves, setup, edits, .. } = record;
    let request = ReplayRecordRequest { settings, moves, setup, edits };
    Ok(client.rules().replay_record(request).await?.into_inner().replay.unwrap())
}

async fn read(client: &Client, sgf: impl Into<Vec<u8>>) -> Result<ReadSgfResponse, Status> {
    Ok(client
        .rules()
        .read_sgf(ReadSgfRequest { sgf: sgf.into(), ..Default::default() })
        .await?
        .into_inner())
}

async fn write(client: &Client, record: GameRecord) -> Result<String, Status> {
    Ok(client.rules().write_sgf(WriteSgfRequest { record: Some(record) }).await?.into_inner().sgf)
}

/// Reads a file, and checks that the answer means the same to the other calls.
async fn read_and_feed(client: &Client, sgf: &[u8], name: &str) -> ReadSgfResponse {
    let file = read(client, sgf).await.unwrap();
    let (record, replayed) = (file.record.clone().unwrap(), file.replay.clone().unwrap());
    assert_eq!(replay(client, record.clone()).await.unwrap(), replayed, "{name}");

    let again = read(client, write(client, record.clone()).await.unwrap()).await.unwrap();
    assert_eq!((&again.record, &again.replay), (&file.record, &file.replay), "{name}");

    let Replay { setup, moves, board, .. } = replayed;
    let next_move = Some(PASS.into());
    let request = ValidateMoveRequest { settings: record.settings, setup, moves, next_move };
    let validated = client.rules().validate_move(request).await.unwrap().into_inner();
    assert_eq!(validated.board, board, "{name}");
    file
}

#[tokio::test]
async fn a_replay_lets_a_colour_move_twice_and_stops_before_the_first_illegal_move() {
    let (_server, client) = start().await;
    let moves = vec![
        in_turn(0, 3),
        stone(Color::Black, 3, 3),
        stone(Color::Black, 2, 1),
        in_turn(1, 1),
        in_turn(9, 9),
    ];
    let record = GameRecord { setup: setup(KO), moves, ..Default::default() };
    let replayed = replay(&client, record).await.unwrap();

    let illegal = replayed.illegal.unwrap();
    assert_eq!(
        (illegal.move_number, illegal.color(), illegal.reason()),
        (4, Color::White, Reason::Ko)
    );
    assert_eq!(replayed.board.unwrap().rows, rows(".XO. X.XO .XO. X..X"));
    assert_eq!(replayed.captures, Some(Captures { by_black: 1, by_white: 0 }));
}

#[tokio::test]
async fn free_handicap_stones_are_blacks_first_moves_and_are_written_as_set_up() {
    let (_server, client) = start().await;
    let settings = Some(Settings { handicap: 2, ..under(RulesPreset::Chinese, 3) });
    let record = |moves: &[_]| GameRecord { settings, moves: moves.to_vec(), ..Default::default() };
    let moves = [in_turn(0, 0), in_turn(2, 2), in_turn(1, 1)];

    assert_eq!(replay(&client, record(&moves[..1])).await.unwrap().to_move(), Color::Black);
    let replayed = replay(&client, record(&moves)).await.unwrap();
    assert_eq!(replayed.board.unwrap().rows, rows("X.. .O. ..X"));
    assert!(write(&client, record(&moves)).await.unwrap().ends_with("AB[aa][cc]PL[W]\n;W[bb])\n"));
}

#[tokio::test]
async fn a_file_is_read_into_a_form_that_the_other_calls_take() {
    let (_server, client) = start().await;
    let sgf = b"(;CA[windows-1251]SZ[4]RU[Japanese]KM[6,5]PB[\xca\xf3\xf0\xee \\]]WR[3k]TM[60]\
        AB[ba][ab]AW[ca][bb][db];W[cc]WL[58.5];AB[bc];B[cb]";
    let file = read_and_feed(&client, sgf, "the file").await;

    let (record, replayed) = (file.record.unwrap(), file.replay.unwrap());
    let info = record.info.unwrap();
    assert_eq!((info.black_player.as_str(), info.white_rank.as_str()), ("Куро ]", "3k"));
    let settings = record.settings.unwrap();
    assert_eq!(
        (settings.rules.unwrap().preset(), settings.komi),
        (RulesPreset::Japanese, Some(6.5))
    );
    assert_eq!((record.moves.len(), record.edits[0].move_count), (2, 1));
    assert_eq!(record.moves[0].time_left.unwrap().nanos, 500_000_000);
    assert!(file.rules_known && file.komi_known);
    assert!(file.warnings[0].text.contains("no closing"), "{:?}", file.warnings);

    let Replay { setup, moves, .. } = replayed;
    let next_move = Some(at(1, 1).into());
    let request = ValidateMoveRequest { settings: Some(settings), setup, moves, next_move };
    assert_eq!(
        client.rules().validate_move(request).await.unwrap().into_inner().reason(),
        Reason::Ko
    );
}

#[tokio::test]
async fn a_file_with_no_rules_gets_simple_ko_unless_the_caller_chooses() {
    let (_server, client) = start().await;
    let sgf = "(;SZ[4]KM[2]AB[ba][ab][bc]AW[ca][bb][db][cc];B[cb];W[];B[];W[bb])";
    let file = read(&client, sgf).await.unwrap();
    assert_eq!((file.rules_known, file.replay.unwrap().illegal), (false, None));

    let request = ReadSgfRequest {
        sgf: sgf.into(),
        rules: preset(RulesPreset::Chinese),
        ..Default::default()
    };
    let file = client.rules().read_sgf(request).await.unwrap().into_inner();
    assert_eq!(file.replay.unwrap().illegal.unwrap().reason(), Reason::Superko);
    assert_eq!(file.record.unwrap().settings.unwrap().komi, Some(2.0));
}

#[tokio::test]
async fn what_a_file_does_not_say_is_not_written_back_unless_it_is_changed() {
    let (_server, client) = start().await;
    for (header, written) in [("", ""), ("RU[Ing]", "RU[Ing]\n"), ("KM[3]", "KM[3]\n")] {
        let file =
            read_and_feed(&client, format!("(;SZ[9]{header};B[cc])").as_bytes(), header).await;
        let sgf = write(&client, file.record.unwrap()).await.unwrap();
        assert!(sgf.ends_with(&format!("SZ[9]\n{written};B[cc])\n")), "{sgf}");
    }
    let mut record = read(&client, "(;SZ[9];B[cc])").await.unwrap().record.unwrap();
    record.settings = Some(Settings { komi: Some(2.0), ..under(RulesPreset::Japanese, 9) });
    assert!(write(&client, record).await.unwrap().contains("RU[Japanese]KM[2]"));
}

#[tokio::test]
async fn a_handicap_that_was_read_as_moves_is_written_as_set_up() {
    let (_server, client) = start().await;
    for (moves, written) in [
        (";B[cc];B[gg];W[ee]", "AB[cc][gg]PL[W]\n;W[ee])\n"),
        (";B[cc];W[ee]", "]\n;B[cc];W[ee])\n"),
    ] {
        let file = read(&client, format!("(;SZ[9]RU[Chinese]HA[2]{moves})")).await.unwrap();
        let sgf = write(&client, file.record.unwrap()).await.unwrap();
        assert!(sgf.ends_with(written), "{sgf}");
    }
}

#[tokio::test]
async fn a_handicap_above_nine_keeps_its_margin() {
    let (_server, client) = start().await;
    let sgf = b"(;SZ[13]RU[Chinese]HA[13]KM[0.5]AB[ac:mc];W[gg])";
    let file = read_and_feed(&client, sgf, "13 stones").await;
    let settings = file.record.unwrap().settings.unwrap();
    assert_eq!((settings.handicap, settings.komi, file.warnings.len()), (0, Some(13.5), 1));
}

#[tokio::test]
async fn a_broken_file_is_refused_with_its_cause_and_place() {
    let (_server, client) = start().await;
    let status = read(&client, "(;SZ[9]\n;B[D4])").await.unwrap_err();
    let refusal = Refusal::from_status(&status).unwrap();
    assert_eq!((status.code(), refusal.reason), (Code::InvalidArgument, Reason::InvalidSgf));
    assert_eq!(refusal.get("line"), Some("2"));
    assert!(refusal.message.contains("B needs a point"), "{refusal}");

    assert_eq!(reason(read(&client, "").await), Reason::MissingField);
    for sgf in [
        "(;SZ[2]AB[aa:bb])".to_owned(),
        format!("(;{})", ";B[]".repeat(5001)),
        format!("(;B[]{})", ";AE[aa:ss]".repeat(100)),
    ] {
        assert_eq!(reason(read(&client, sgf).await), Reason::InvalidSgf);
    }
}

#[tokio::test]
async fn a_malformed_record_is_refused() {
    let (_server, client) = start().await;
    let moved = |moves| GameRecord { moves, ..Default::default() };
    let edited = |edit| GameRecord { edits: vec![edit], ..Default::default() };
    let corner = || vec![point(0, 0)];
    for (record, expected) in [
        (moved(vec![RecordedMove::default()]), Reason::MissingField),
        (moved(vec![RecordedMove { color: 7, ..in_turn(0, 0) }]), Reason::InvalidField),
        (
            moved(vec![RecordedMove { time_left: seconds(-1), ..in_turn(0, 0) }]),
            Reason::InvalidField,
        ),
        (moved(vec![in_turn(0, 0); 5001]), Reason::InvalidField),
        (edited(RecordEdit { move_count: 1, ..Default::default() }), Reason::InvalidField),
        (
            edited(RecordEdit { black: corner(), cleared: corner(), ..Default::default() }),
            Reason::InvalidField,
        ),
        (edited(RecordEdit { white: vec![point(19, 0)], ..Default::default() }), Reason::OffBoard),
    ] {
        assert_eq!(reason(replay(&client, record.clone()).await), expected);
        assert_eq!(reason(write(&client, record).await), expected);
    }
    assert_eq!(reason(write(&client, moved(vec![in_turn(19, 19)])).await), Reason::OffBoard);
}

#[tokio::test]
#[ignore = "needs HOSHI_CORPUS"]
async fn real_files_mean_the_same_to_every_call() {
    let (_server, client) = start().await;
    let folder = Path::new(&env::var("HOSHI_CORPUS").unwrap()).join("sgf-wild");
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    assert!(table.lines().count() > 1);
    for name in table.lines().skip(1).flat_map(|line| line.split('\t').next()) {
        read_and_feed(&client, &fs::read(folder.join(name)).unwrap(), name).await;
    }
}

#[tokio::test]
async fn the_callers_encoding_overrules_the_files() {
    let (_server, client) = start().await;
    let sgf = b"(;CA[UTF-8]PB[\x95\x5c];B[aa])".to_vec();
    let read_as = async |encoding: &str| {
        let request = ReadSgfRequest { sgf: sgf.clone(), encoding: encoding.into(), rules: None };
        client.rules().read_sgf(request).await.map(tonic::Response::into_inner)
    };
    let file = read_as("Shift_JIS").await.unwrap();
    assert_eq!(
        (file.record.unwrap().info.unwrap().black_player, file.warnings),
        ("表".into(), vec![])
    );
    assert!(read_as("").await.unwrap_err().message().contains("not valid UTF-8"));
    assert!(read_as("ANSI").await.unwrap_err().message().starts_with("encoding: "));
}
