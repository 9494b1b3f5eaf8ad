//! Files with no reading or with several, and files beyond the limits.

use hoshi_sgf::{Cause, Defect, Limit, Record};

use crate::{assert_fault, defects, read};

fn cause(file: impl AsRef<[u8]>) -> Cause {
    Record::read(file.as_ref()).unwrap_err().cause
}

#[test]
fn other_files_hold_no_game() {
    for file in [&b""[..], b" \n", b"hello (world)", b"PK\x03\x04\xff\xfe", b"{\"moves\":[[3,3]]}"]
    {
        assert_eq!(cause(file), Cause::NoGame);
    }
    assert_fault("(;GM[3];B[e4])", 5, "GM is \"3\", which is not Go");
}

#[test]
fn a_place_counts_characters_and_any_line_ends() {
    for end in ["\n", "\r", "\r\n"] {
        let error =
            Record::read(format!("(;CA[UTF-8]{end}{end}PB[黑];B[D4])").as_bytes()).unwrap_err();
        assert_eq!(
            error.to_string(),
            "line 3, column 8: B needs a point like \"pd\", or nothing for a pass, not \"D4\""
        );
    }
}

#[test]
fn a_file_cut_inside_a_property_is_refused() {
    assert_fault("(;B[aa];W[b", 10, "no closing \"]\"");
    assert_fault("(;B[aa];W", 9, "\"W\" has no value");
}

#[test]
fn a_value_that_lost_its_bracket_does_not_hide_the_next_property() {
    for rest in [
        ";B[aa])",
        "\\];W[])",
        "SZ[9])",
        " KM[0.5])",
        "AB[aa][bb])",
        ";White[cc])",
        ";W [cc])",
        " SiZe[9])",
        "SiZe[9])",
        " AB[aa:cc])",
        " KM[6,5])",
        " RU[NZ])",
        " Km[7])",
        ";w[cc])",
    ] {
        assert_fault(&format!("(;C[text{rest}"), 4, "no closing \"]\"");
    }
}

#[test]
fn a_text_that_may_have_lost_its_bracket_gets_a_warning() {
    for text in ["hi W[cc", "Kuro PW[Shiro", "a\\]PW[b", "KuroRE[B+R", "Kuro C[x [2k\\]: hi"] {
        let record = read(format!("(;PB[{text}];B[dd])"));
        assert_eq!(defects(&record), [Defect::OpenBracket], "{text}");
    }
}

#[test]
fn a_text_may_quote_properties_and_ranks() {
    for text in ["try W[cc\\]", ";B[aa\\];W[bb\\] SZ[9\\]", "Bob [2k\\]: hi", "Bob [2k", "sad :["] {
        assert_eq!(read(format!("(;C[{text}];B[dd])")).warnings, [], "{text}");
    }
}

#[test]
fn an_unescaped_bracket_in_a_text_is_refused_with_the_cure() {
    assert_fault("(;C[guest [3k]: hi];B[aa])", 15, "write \"]\" there as \"\\]\"");
    assert_fault("(;C[a [b] c];B[aa])", 11, "\"c\" has no value");
}

#[test]
fn a_misplaced_parenthesis_does_not_shorten_the_game() {
    assert_fault("(;B[aa]);W[bb])", 9, "outside the game's variations");
    assert_fault("(;B[aa](;W[bb]);B[cc])", 16, "outside the game's variations");
    assert_fault("aa];W[bb](;B[cc])(;B[dd]))", 4, "outside the game's variations");
}

#[test]
fn a_broken_root_is_not_skipped_for_its_variation() {
    assert_fault("(;?SZ[9](;B[aa])(;B[bb]))", 3, "unexpected '?'");
    assert_eq!(read("SZ[9](;B[aa])(;B[bb]))").size.width(), 9);
}

#[test]
fn two_answers_to_one_question_are_refused() {
    assert_fault("(;SZ[9]SZ[13])", 10, "SZ is given twice");
    assert_fault("(;KM[6.5][7.5])", 10, "KM is given twice");
    assert_fault("(;HA[2];HA[3])", 11, "HA is given twice");
    assert_fault("(;RU[AGA]RU[NZ])", 12, "RU is given twice");
    assert_fault("(;B[aa][bb])", 8, "B is given twice");
    assert_fault("(;AB[aa:cc]AW[bb])", 14, "\"bb\" is set up in two ways");
}

#[test]
fn a_board_or_set_up_that_cannot_exist_is_refused() {
    assert_fault("(;SZ[26])", 5, "2 to 25 lines a side, not 26x26");
    assert_fault("(;SZ[9:-1])", 5, "not 9x-1");
    assert_fault("(;SZ[big])", 5, "SZ needs a size");
    assert_fault("(;AB[aa:jj]SZ[9])", 5, "\"jj\" is off the 9x9 board");
    assert_fault("(;AW[a])", 5, "AW needs a point");
}

#[test]
fn a_message_quotes_little_and_no_control_characters() {
    let message = cause(format!("(;B[\u{1b}[2J{}])", "é".repeat(10_000))).to_string();
    assert!(message.len() < 200 && !message.contains('\u{1b}'), "{message}");
}

#[test]
fn each_limit_is_exact() {
    let check = |most: usize, of: &str, file: &dyn Fn(usize) -> String| {
        assert!(Record::read(file(most).as_bytes()).is_ok(), "{of}");
        assert_eq!(
            cause(file(most + 1)).to_string(),
            format!("the file has more than {most} {of}")
        );
    };
    check(Limit::Bytes.most(), "bytes", &|n| format!("(;C[{}])", "x".repeat(n - 6)));
    check(500_000, "nodes", &|n| format!("({})", ";".repeat(n)));
    check(100_000, "levels of nesting", &|n| "(;C[]".repeat(n) + &")".repeat(n));
    check(100_000, "values on its main line", &|n| format!("(;AB{})", "[]".repeat(n)));
    check(20_000, "moves and set-ups on its main line", &|n| "(;B[]".repeat(n) + &")".repeat(n));
}
