//! Where the first game starts and ends.

use hoshi_sgf::Defect;

use crate::{assert_fault, defects, line, read};

#[test]
fn brackets_in_a_mail_header_are_not_a_game() {
    for header in [
        "Received: from unknown (HELO [192.168.1.5]) by mx",
        "Subject: game (KGS [2k])",
        "Subject: (FWD [go-list] game)",
        "Subject: (RE [go-list] game) (PC [home])",
        "(KGS [2k])",
    ] {
        let record = read(format!("{header}\n\n(;GM[1]FF[4]SZ[9];B[ee];W[cc])"));
        assert_eq!((line(&record), record.warnings), ("Bee Wcc".into(), vec![]), "{header}");
    }
    let record = read("Subject: game\n\n(GM[1]SZ[9];B[ee])");
    assert_eq!((line(&record), defects(&record)), ("Bee".into(), vec![Defect::MissingSemicolon]));
}

#[test]
fn a_game_with_no_end_stops_at_the_next_root() {
    for (first, second) in [
        ("(;GM[1]SZ[9]AB[aa]", "(;GM[1]SZ[9]AB[cc]AW[dd];B[ee])"),
        ("(;PB[a];B[ee];W[cc]", "(;PB[b];B[dd];W[ff])"),
        ("(;PB[a]", "(;PB[b];B[dd])"),
        ("(;DT[2026];B[ee]", "(;DT[2026];B[dd])"),
    ] {
        let mut record = read(format!("{first}\n{second}"));
        assert_eq!(defects(&record), [Defect::MoreGames, Defect::Unclosed], "{first}");
        record.warnings.clear();
        assert_eq!(record, read(format!("{first})")));
    }
}

#[test]
fn games_that_are_run_together_are_refused() {
    assert_fault("(;GM[1]SZ[9];B[ee];W[cc];GM[1]SZ[9];B[dd];W[ff])", 28, "GM comes again");
    assert_fault("(;PB[a];B[ee];PB[b];B[dd])", 17, "PB comes again");
    assert_fault("(;SZ[9]AB[aa](;SZ[9]AB[cc]))", 18, "SZ comes again");
}

#[test]
fn a_header_that_is_only_repeated_starts_no_game() {
    for file in [
        "(;GM[1]SZ[9];GM[1]SZ[9];B[ee];W[cc])",
        "(;GM[1]PB[a];B[ee];W[cc];GM[1]PB[a]RE[B+R])",
        "(;SZ[9]PB[a];B[ee];SZ[9]PB[a]W[cc])",
        "(;SZ[9];B[ee](;PB[a];W[cc])(;PB[b];W[dd]))",
    ] {
        let record = read(file);
        assert_eq!((line(&record), record.warnings), ("Bee Wcc".into(), vec![]), "{file}");
    }
}

#[test]
fn a_stray_parenthesis_before_a_variation_does_not_shorten_the_game() {
    let message = "outside the game's variations";
    assert_fault("(;SZ[9];B[ee])(;W[cc](;B[gg](;W[cg]))))", 15, message);
    assert_fault("(;SZ[9];B[ee](;W[cc]))(;B[gg](;W[cg]))))", 23, message);
    assert_fault("(;SZ[9];B[ee](;W[cc])(;B[gg](;W[cg]))))", 22, message);
    assert_fault("(;SZ[9];B[ee])(;W[cc])", 15, message);
    assert_eq!(defects(&read("(;B[ee])(;B[cc])")), [Defect::MoreGames]);
    assert_eq!(defects(&read("(;B[ee](;W[cc];B[aa])(;W[dd])))")), [Defect::TrailingText]);
}
