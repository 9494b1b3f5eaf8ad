use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GBK, ISO_2022_JP, KOI8_R, SHIFT_JIS, UTF_8, WINDOWS_1251,
    WINDOWS_1252,
};
use hoshi_sgf::Record;

use crate::{assert_warns, line, read};

/// Each has a label for `CA`, a name for Black, and a rank.
const LEGACY: &[(&Encoding, &str, &str, &str)] = &[
    (GBK, "gb2312", "黑方棋手", "3级"),
    (GBK, "CP936", "李某", "九段"),
    (BIG5, "Big-5", "黑方成功", "3級"),
    (SHIFT_JIS, "SJIS", "くろの代表", "初段"),
    (EUC_JP, "EUC_JP", "くろの代表", "初段"),
    (EUC_KR, "cp949", "흑돌 선수", "9단"),
    (WINDOWS_1251, "CP-1251", "Чёрные камни", "3 кю"),
    (KOI8_R, "koi8-r", "Черные камни", "3 кю"),
    (WINDOWS_1252, "ISO-8859-1", "Pièces noires", "3k"),
];

fn game(charset: &str, name: &str, rank: &str) -> String {
    format!("(;PB[{name}]{charset}BR[{rank}]SZ[9];B[cc];W[gg])")
}

fn read_named(file: impl AsRef<[u8]>, name: &str) -> Record {
    let record = read(file);
    assert_eq!(record.players.black.name.as_deref(), Some(name));
    assert_eq!(line(&record), "Bcc Wgg");
    record
}

#[test]
fn a_declared_encoding_is_used_even_when_ca_comes_after_the_text() {
    for &(encoding, label, name, rank) in LEGACY {
        let text = game(&format!("CA[{label}]"), name, rank);
        assert_eq!(read_named(encoding.encode(&text).0, name).warnings, []);
    }
}

#[test]
fn declared_latin_1_is_believed_whatever_its_letters() {
    for name in ["ÅÄÖ", "äää", "Þórður", "Émile à «Noël»"] {
        let text = game("CA[ISO-8859-1]", name, "");
        assert_warns(&read_named(WINDOWS_1252.encode(&text).0, name), &[]);
    }
}

#[test]
fn the_caller_overrules_the_mark_which_overrules_ca() {
    for &(encoding, label, name, rank) in LEGACY {
        for mark in ["", "\u{feff}"] {
            let text = game("CA[UTF-8]", name, rank);
            let file = [mark.as_bytes(), b"\n", &encoding.encode(&text).0].concat();
            let record = Record::read_as(&file, Some(label.parse().unwrap())).unwrap();
            assert_eq!(record.players.black.name.as_deref(), Some(name));
            assert!(!mark.is_empty() || record.warnings.is_empty(), "{label}");
        }
        let marked = format!("\u{feff}{}", game(&format!("CA[{label}]"), name, rank));
        assert_warns(&read_named(marked, name), &[]);
    }
    assert!("ANSI".parse::<hoshi_sgf::Encoding>().is_err());
}

#[test]
fn a_guess_is_made_when_ca_is_missing_or_unknown_and_its_warning_names_the_cure() {
    for (encoding, name) in [
        (SHIFT_JIS, "くろの代表とその仲間たち"),
        (EUC_KR, "대한민국 바둑 국가대표 선수"),
        (GBK, "中国围棋国家队的年轻棋手"),
        (WINDOWS_1251, "Чёрные камни нашего клуба"),
        (UTF_8, "Jörg"),
    ] {
        for charset in ["", "CA[ANSI]", "CA[UTF-16]"] {
            let record = read_named(encoding.encode(&game(charset, name, "")).0, name);
            let guessed = format!("{} was guessed; if that is wrong, correct CA", encoding.name());
            assert_warns(&record, &[&guessed]);
        }
    }
    assert_warns(&read_named(game("", "Kuro", ""), "Kuro"), &[]);
}

#[test]
fn a_false_ca_is_believed_with_a_warning() {
    assert_warns(&read_named(game("CA[ISO-8859-1]", "Jörg", ""), "JÃ¶rg"), &["looks like UTF-8"]);
    let file = WINDOWS_1252.encode(&game("CA[UTF-8]", "Jörg", "")).0.into_owned();
    assert_warns(&read_named(file, "J\u{fffd}rg"), &["not valid UTF-8"]);
}

/// A wrong encoding can take a `]` into a character, or make a `]` or `\` out of half of one.
#[test]
fn a_wrong_encoding_never_drops_a_move_or_a_property_in_silence() {
    let encodings = || LEGACY.iter().map(|&(encoding, ..)| encoding).chain([UTF_8]);
    let rest = |record: &Record| (line(record), record.komi, record.players.white.name.clone());
    for (written, declared) in encodings().flat_map(|one| encodings().map(move |it| (one, it))) {
        for word in ["表", "評", "許", "黑", "é", "Я", "돌"] {
            for place in ["KM[", "PW[", ";B[", ";W["] {
                let whole = format!("(;CA[{}]KM[6.5]PW[w];B[cc];W[gg])", declared.name());
                let text = whole.replace(place, &format!("C[{word}]{place}"));
                match Record::read(&written.encode(&text).0) {
                    Ok(record) if record.warnings.is_empty() => {
                        assert_eq!(rest(&record), rest(&read(&whole)), "{text}");
                    }
                    Ok(record) => assert_eq!(line(&record), "Bcc Wgg", "{text}"),
                    Err(_) => assert_ne!(written, declared, "{text}"),
                }
            }
        }
    }
}

#[test]
fn an_error_tells_of_a_doubt_about_the_encoding() {
    let unmarked = game("", "Kuro", "").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [unmarked, "(;CA[GBK]C[黑];B[cc])".as_bytes().to_vec()] {
        let message = Record::read(&file).unwrap_err().to_string();
        assert!(message.contains("--encoding"), "{message}");
    }
}

#[test]
fn a_second_byte_that_is_a_bracket_or_a_backslash_is_part_of_its_character() {
    for (encoding, label) in [(SHIFT_JIS, "Shift_JIS"), (GBK, "GBK"), (BIG5, "Big5")] {
        for second in [b']', b'\\'] {
            let character = [if encoding == SHIFT_JIS { 0x95 } else { 0xB3 }, second];
            let name = encoding.decode(&character).0;
            let text = game(&format!("CA[{label}]"), &name, "");
            let file = encoding.encode(&text).0;
            assert_eq!(file[5..7], character);
            read_named(file, &name);
        }
    }
}

#[test]
fn unicode_is_read_by_its_byte_order_mark() {
    let text = format!("\u{feff}{}", game("CA[UTF-8]", "黑 ⚫ 𠮷", "1d"));
    let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for file in [little, big, text.into_bytes()] {
        assert_eq!(read_named(file, "黑 ⚫ 𠮷").warnings, []);
    }
}

#[test]
fn japanese_mail_is_read() {
    read_named(ISO_2022_JP.encode(&game("", "くろぽん", "初段")).0, "くろぽん");
}

#[test]
fn a_character_cut_in_half_spoils_only_itself() {
    let file =
        ["(;CA[UTF-8]PB[黑方棋手]PW[白".as_bytes(), &"方".as_bytes()[..2], b"];B[cc];W[gg])"]
            .concat();
    let record = read_named(file, "黑方棋手");
    assert_warns(&record, &["not valid UTF-8"]);
    assert_eq!(record.players.white.name.unwrap(), "白\u{fffd}");
}

#[test]
fn ca_is_the_first_games_property_and_not_any_text_like_it() {
    for charset in ["CA [Big5]", "ChArset[Big5]", "C[not CA[GBK\\] or CA[SJIS\\]]CA[Big5]"] {
        assert_warns(&read_named(BIG5.encode(&game(charset, "許功蓋", "")).0, "許功蓋"), &[]);
    }
    let name = "中国围棋国家队的年轻棋手";
    let quoted = game("C[CA[Big5\\]]", name, "");
    assert_warns(&read_named(GBK.encode(&quoted).0, name), &["GBK was guessed"]);
    let two = game("", name, "") + "(;CA[Big5])";
    assert_warns(&read_named(GBK.encode(&two).0, name), &["GBK was guessed", "more games"]);
}
