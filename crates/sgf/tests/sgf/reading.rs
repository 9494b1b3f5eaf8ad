//! Files that have one reading, however they are spelt.

use std::time::Duration;

use hoshi_go::{HalfPoints, Placement, Point, Preset};
use hoshi_sgf::{Defect, Record, Step, parse_point, point_text};

use crate::{assert_warns, defects, line, points, read};

const GAME: &str = "(;FF[4]GM[1]CA[UTF-8]SZ[9]KM[6.5]RU[Japanese]\nPB[Black Stone]BR[3k]PW[White]\n\
                    AB[aa][ab][ba][bb]\n;W[ee]C[one\ntwo]\n;B[cc]\n;W[])\n";

fn assert_same_game(file: &str, expected: &[Defect]) {
    let mut record = read(file);
    assert_eq!(defects(&record), expected, "{file}");
    record.warnings.clear();
    assert_eq!(record, read(GAME), "{file}");
}

#[test]
fn game_information_is_read() {
    let record = read(
        "(;SZ[9:13]KM[-3]HA[2]PB[b]BR[1k]PW[w]WR[2d]GN[n]EV[e]PC[p]DT[2026-01-31]RE[W+R]\
         TM[600]OT[5x30 byo-yomi]AB[aa][bb];W[cc]WL[12.25]OW[4]BL[9])",
    );
    assert_eq!(record.size.to_string(), "9x13");
    assert_eq!((record.komi, record.handicap), (Some(HalfPoints(-6)), 2));
    let (black, white) = (record.players.black, record.players.white);
    let texts = [black.name, black.rank, white.name, white.rank, record.name, record.event];
    assert_eq!(texts.map(Option::unwrap), ["b", "1k", "w", "2d", "n", "e"]);
    let texts = [record.place, record.date, record.result, record.overtime];
    assert_eq!(texts.map(Option::unwrap), ["p", "2026-01-31", "W+R", "5x30 byo-yomi"]);
    assert_eq!(record.main_time, Some(Duration::from_secs(600)));
    let Step::Turn(turn) = record.steps[1] else { panic!("{:?}", record.steps) };
    assert_eq!(turn.time_left, Some(Duration::from_millis(12_250)));
    assert_eq!(turn.overtime_left, Some(4));
    assert_eq!(record.warnings, []);
}

#[test]
fn an_empty_game_is_19x19_and_says_nothing_else() {
    for file in ["(;)", "(;SZ[]KM[]HA[]RU[]PB[ ]TM[]AB[])"] {
        let record = read(file);
        assert_eq!(record.size.to_string(), "19x19");
        assert_eq!((record.komi, record.preset, record.players.black.name), (None, None, None));
        assert_eq!((record.steps, record.warnings), (vec![], vec![]));
    }
}

#[test]
fn ordinary_spellings_read_the_same_with_no_warning() {
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " \t\n\n"),
        ("\n", "\u{a0}\u{3000}"),
        (")\n", ")"),
        (")\n", ")\n\u{1a}\0\0"),
        ("[", " ["),
        ("SZ[9]", "SiZe[ 9 ]"),
        ("SZ[9]", "SZ[9:9]SZ[9x9]"),
        ("KM[6.5]", "KoMi[6,5]"),
        ("KM[6.5]", "KM[6.500000][+6.5]"),
        ("KM[6.5]", "KM[６．５]HA[1]"),
        ("KM[6.5]", "KM[6目半]HA[0]"),
        (";W[", ";White["),
        ("W[]", "W[tt]"),
        ("W[]", "W[pass]"),
        ("[cc]", "[c\nc]"),
        ("[aa][ab][ba][bb]", "[aa:bb]"),
        ("[aa][ab][ba][bb]", "[bb:ab]AB[aa][ba][aa]"),
        ("\nAB", ";AB"),
        ("Black Stone", "Black\r\nSto\\\r\nn\\e"),
        ("one\n", "a \\] ) ;B[aa\\] \0 \\\\"),
        (";B[cc]", ";;XX1[?]B[cc]();"),
        (";B[cc]\n;W[])", "(;B[cc](;W[])(;W[dd]))(;B[dd]SZ[5]))"),
    ] {
        assert!(GAME.contains(from));
        assert_same_game(&GAME.replace(from, to), &[]);
    }
}

#[test]
fn mail_headers_and_prose_before_the_game_are_skipped() {
    let mail = "From: Club (games) <games@example.org>\r\nSubject: [go] Re[2]: our game (;-)\r\n\
                Content-Type: text/plain; charset=us-ascii\r\n\r\nLook (B[cc] is slow) (;):\r\n";
    assert_same_game(&format!("{mail}{GAME}"), &[]);
    assert_same_game(&format!("{mail}{GAME}-- \r\nBye :)"), &[Defect::TrailingText]);
}

#[test]
fn a_defect_with_one_reading_is_read_with_a_warning() {
    for (from, to, defect) in [
        ("(;", "(", Defect::MissingSemicolon),
        (";B[cc]", "B[cc]", Defect::MissingSemicolon),
        (";W[])", "(W[]))", Defect::MissingSemicolon),
        ("(;", ";", Defect::Unopened),
        (")", "", Defect::Unclosed),
        (")", "))", Defect::TrailingText),
        ("SZ", "sz", Defect::LowerCaseName),
        ("\n;", "\\r\\n;", Defect::EscapedLineEnd),
        (")", ")(;GM[2]SZ[8];B[aa])", Defect::MoreGames),
        ("SZ[9]KM", "Sz[9]Km", Defect::LowerCaseName),
        ("SZ[9]KM", "Size[9]Komi", Defect::LowerCaseName),
        ("BR[3k]PW[White]\nAB", "Br[3k]pW[White]Ab", Defect::LowerCaseName),
    ] {
        assert_same_game(&GAME.replace(from, to), &[defect]);
    }
}

#[test]
fn a_value_that_no_move_depends_on_is_left_out_if_it_cannot_be_read() {
    for (name, value) in [("TM", "soon"), ("HA", "-2"), ("TB", "zz")] {
        let mut record = read(GAME.replace("W[]", &format!("W[]{name}[{value}]")));
        assert_warns(&record, &[&format!("{name} was ignored: {value:?}")]);
        record.warnings.clear();
        assert_eq!(record, read(GAME));
    }
}

#[test]
fn an_unclosed_game_does_not_run_on_into_the_next() {
    let file = GAME.replace(')', "") + "(;GM[1]SZ[19];B[pd])";
    assert_same_game(&file, &[Defect::MoreGames, Defect::Unclosed]);
}

#[test]
fn a_warning_gives_the_first_place_of_its_kind() {
    let record = read("(;B[aa]\r\n  W[bb]\r\nB[cc])");
    let warnings: Vec<_> = record.warnings.iter().map(ToString::to_string).collect();
    assert_eq!(warnings, ["line 2, column 4: a \";\" is missing"]);
}

#[test]
fn a_file_laid_out_as_smartgo_writes_it_is_read() {
    let record = read(
        "(;GM[1]FF[4]SZ[19]AP[SmartGo Kifu:3.1]CA[utf-8]\rGN[2026-01-31a]\rPW[White]\rKM[6.5]\r\
         RU[Simple]\rTM[1800.0];B[qd]BL[1795.3]V[0.5];W[dc]TE[1]\r(;B[pq]LB[dp:A][oc:\\:])\r(;B[dp]))",
    );
    assert_eq!(line(&record), "Bqd Wdc Bpq");
    assert_eq!((record.event, record.main_time), (None, Some(Duration::from_secs(1800))));
}

#[test]
fn the_cyberoro_dialect_gives_its_event_date_and_komi() {
    let record = read("(TE[Cup]RD[2026-01-31]KO[6.5];B[pd])");
    assert_eq!(record.event.unwrap(), "Cup");
    assert_eq!(record.date.unwrap(), "2026-01-31");
    assert_eq!(record.komi, Some(HalfPoints(13)));
}

#[test]
fn tt_is_a_point_only_on_a_board_that_has_it() {
    for (size, expected) in [("19", "B"), ("20", "Btt"), ("25:5", "B")] {
        assert_eq!(line(&read(format!("(;SZ[{size}];B[tt])"))), expected);
    }
}

#[test]
fn komi_in_stones_or_hundredths_becomes_points_with_a_warning() {
    for (properties, written, halves) in [
        ("AP[foxwq]", "375", 15),
        ("AP[foxwq]", "650", 13),
        ("AP[foxwq]", "350", 14),
        ("AP[foxwq]", "50", 1),
        ("", "325", 13),
        ("", "3.75", 15),
    ] {
        let record = read(format!("(;{properties}KM[{written}])"));
        assert_eq!(record.komi, Some(HalfPoints(halves)));
        assert_warns(&record, &[&format!("{written:?} was read as {}", HalfPoints(halves))]);
    }
    assert_eq!(read("(;KM[50])").komi, Some(HalfPoints(100)));
}

#[test]
fn a_komi_of_zero_from_fox_is_the_usual_komi_in_an_even_game_only() {
    for (properties, halves) in
        [("HA[0]RU[Japanese]", 13), ("HA[0]RU[Chinese]", 15), ("AP[GNU Go:3.8]", 13)]
    {
        let record = read(format!("(;KM[0]{properties}AP[foxwq];B[pd];W[dd])"));
        assert_eq!(record.komi, Some(HalfPoints(halves)), "{properties}");
        assert_warns(&record, &["Fox writes KM[0]"]);
    }
    for properties in
        ["HA[1]AP[foxwq]", "HA[2]AP[foxwq];AB[dd][pp]", "AP[foxwq]AB[dd][pp]", "HA[0]RU[Japanese]"]
    {
        let record = read(format!("(;KM[0]{properties})"));
        assert_eq!((record.komi, record.warnings), (Some(HalfPoints(0)), vec![]), "{properties}");
    }
}

#[test]
fn komi_that_cannot_be_read_is_not_guessed() {
    for written in ["6.3", "NaN", "inf", "1e1", "5000", "some", "400]AP[foxwq"] {
        let record = read(format!("(;KM[{written}])"));
        assert_eq!(record.komi, None);
        assert_warns(&record, &["KM was ignored"]);
    }
}

#[test]
fn times_may_have_units() {
    let seconds = |text| read(format!("(;TM[{text}])")).main_time.map(|time| time.as_secs());
    assert_eq!(["1h15m", "2 Hours", "3시간", "-4"].map(seconds), [4500, 7200, 10_800, 0].map(Some));
    assert_eq!(["20s/move", "h", "1h15", "99999999999"].map(seconds), [None; 4]);
}

#[test]
fn rules_are_known_by_their_usual_names() {
    for (name, preset) in [
        ("japanese", Preset::Japanese),
        ("JP", Preset::Japanese),
        ("Korean", Preset::Korean),
        ("Chinese rules", Preset::Chinese),
        ("中国规则", Preset::Chinese),
        ("AGA", Preset::Aga),
        ("NZ", Preset::NewZealand),
        ("Tromp-Taylor", Preset::TrompTaylor),
    ] {
        let record = read(format!("(;CA[UTF-8]RU[{name}])"));
        assert_eq!((record.preset, record.rules), (Some(preset), Some(preset.rules())));
    }
    let record = read("(;RU[Ing])");
    assert_eq!((record.preset, record.rules), (None, None));
    assert_warns(&record, &["\"Ing\" are not known"]);
}

#[test]
fn a_private_ruleset_that_is_unknown_or_out_of_date_gives_way_to_ru() {
    for (private, why) in [
        ("[club]", "out of date"),
        ("[japanese][gravity=yes]", "cannot be read"),
        ("[martian]", "cannot be read"),
    ] {
        let record = read(format!("(;RU[Japanese]HOSHI{private})"));
        assert_eq!(record.rules, Some(Preset::Japanese.rules()));
        assert_warns(&record, &[why]);
    }
}

#[test]
fn a_handicap_without_its_stones_gets_a_warning_and_no_stones() {
    let record = read("(;HA[3];W[dd])");
    assert_warns(&record, &["HA is 3, but Black starts with 0"]);
    assert_eq!(record.steps.len(), 1);
    assert_eq!(read("(;HA[2];B[pd];B[dp];W[dd])").warnings, []);
}

#[test]
fn a_handicap_with_no_fixed_layout_was_placed_freely() {
    let settings = read("(;SZ[5]RU[Japanese]HA[2]AB[bb][dd])").settings().unwrap();
    assert_eq!((settings.handicap(), settings.rules().placement), (2, Placement::Free));
}

#[test]
fn only_territory_marked_after_the_last_move_is_kept() {
    let black = |record: Record| record.territory.black;
    assert_eq!(black(read("(;B[cc]TB[dd];W[];TB[aa:ab];C[end])")), points("aa ab"));
    assert_eq!(black(read("(;B[cc]TB[dd];W[ee])")), points(""));
}

#[test]
fn a_point_is_its_column_then_its_row() {
    assert_eq!(parse_point("cA"), Some(Point::new(2, 26)));
    assert_eq!(["", "a", "abc", "a1", "é"].map(parse_point), [None; 5]);
    assert_eq!(point_text(Point::new(15, 3)), "pd");
    assert_eq!(point_text(Point::new(26, 200)), "AZ");
}
