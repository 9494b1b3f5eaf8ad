use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GBK, ISO_2022_JP, KOI8_R, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252,
};
use hoshi_sgf::{Defect, Record};

use crate::{assert_warns, defects, line, read};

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
fn an_encoding_is_guessed_when_ca_is_missing_unknown_or_wrong() {
    for &(encoding, _, name, rank) in LEGACY {
        for charset in ["", "CA[UTF-8]", "CA[ANSI]", "CA[UTF-16]"] {
            let record = read_named(encoding.encode(&game(charset, name, rank)).0, name);
            assert!(matches!(defects(&record)[..], [Defect::GuessedEncoding { .. }]), "{name}");
        }
    }
}

#[test]
fn utf8_is_recognised_whatever_ca_says() {
    for &(encoding, label, name, rank) in LEGACY {
        assert_eq!(read_named(game("", name, rank), name).warnings, []);
        let record = read_named(game(&format!("CA[{label}]"), name, rank), name);
        assert_warns(&record, &[&format!("CA names {}, but", encoding.name())]);
    }
}

#[test]
fn a_declared_name_that_is_utf8_by_chance_keeps_its_encoding() {
    let file = GBK.encode(&game("CA[GBK]", "小时", "")).0.into_owned();
    assert!(str::from_utf8(&file).is_ok());
    read_named(file, "小时");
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
fn unicode_is_read_with_or_without_a_byte_order_mark() {
    for mark in ["", "\u{feff}"] {
        let text = format!("{mark}{}", game("CA[UTF-8]", "黑 ⚫ 𠮷", "1d"));
        let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for file in [little, big, text.into_bytes()] {
            assert_eq!(read_named(file, "黑 ⚫ 𠮷").warnings, []);
        }
    }
}

#[test]
fn japanese_mail_is_read() {
    read_named(ISO_2022_JP.encode(&game("", "くろぽん", "初段")).0, "くろぽん");
}

#[test]
fn a_character_cut_in_half_spoils_only_itself() {
    let file =
        ["(;PB[黑方棋手]PW[白".as_bytes(), &"方".as_bytes()[..2], b"];B[cc];W[gg])"].concat();
    let record = read_named(file, "黑方棋手");
    assert_warns(&record, &["not valid UTF-8"]);
    assert_eq!(record.players.white.name.unwrap(), "白\u{fffd}");
}

#[test]
fn utf8_of_two_byte_letters_overrules_a_stale_two_byte_ca() {
    for (mark, label, name) in [
        ("", "gb2312", "Илья Шикшин"),
        ("", "Shift_JIS", "Jörg"),
        ("", "EUC-KR", "René"),
        ("\u{feff}", "Shift_JIS", "Jörg"),
        ("\u{feff}", "GBK", "Ян"),
    ] {
        let file = format!("{mark}{}", game(&format!("CA[{label}]"), name, ""));
        assert_warns(&read_named(file, name), &["the text is UTF-8"]);
    }
}

#[test]
fn ca_is_the_first_games_property_and_not_any_text_like_it() {
    for charset in ["CA [Big5]", "ChArset[Big5]", "C[not CA[GBK\\] or CA[SJIS\\]]CA[Big5]"] {
        assert_warns(&read_named(BIG5.encode(&game(charset, "許功蓋", "")).0, "許功蓋"), &[]);
    }
    let quoted = game("C[CA[Big5\\]]", "古力", "九段");
    assert_warns(&read_named(GBK.encode(&quoted).0, "古力"), &["taken to be GBK"]);
    let two = game("", "古力", "九段") + "(;CA[Big5])";
    assert_warns(&read_named(GBK.encode(&two).0, "古力"), &["taken to be GBK", "more games"]);
}

#[test]
fn the_text_around_a_game_does_not_decide_its_encoding() {
    let text = game("CA[UTF-8]", "Jörg", "");
    let file = [b"From: Ren\xe9 M\xfcller\n\n", text.as_bytes(), b"\nGr\xfc\xdfe"].concat();
    assert_eq!(defects(&read_named(file, "Jörg")), [Defect::TrailingText]);
}

#[test]
fn a_declared_latin_1_gives_way_to_text_that_cannot_be_latin() {
    for (encoding, name, rank) in
        [(GBK, "古力", "九段"), (SHIFT_JIS, "井山裕太", "九段"), (WINDOWS_1251, "Иван", "")]
    {
        let record = read_named(encoding.encode(&game("CA[ISO-8859-1]", name, rank)).0, name);
        assert_warns(&record, &[encoding.name()]);
    }
    for name in ["Åsa Öö", "Þórður", "Émile à «Noël»"] {
        let text = game("CA[ISO-8859-1]", name, "");
        assert_warns(&read_named(WINDOWS_1252.encode(&text).0, name), &[]);
    }
}

#[test]
fn a_name_alone_is_enough_to_guess_by() {
    for (encoding, names) in [
        (GBK, "古力 柯洁 时越 常昊 聂卫平 陈耀烨 马晓春 李世石 周睿羊 唐韦星 连笑 孔杰"),
        (BIG5, "周俊勳 林海峰 許皓鋐 王元均"),
        (EUC_KR, "이세돌 이창호 박정환 신진서 조훈현 최정 김지석"),
        (SHIFT_JIS, "井山裕太 一力遼 小林光一"),
        (WINDOWS_1251, "Иван Илья Сова Александр Ольга Пётр"),
        (WINDOWS_1252, "Jörg René Åsa Émile"),
    ] {
        for name in names.split(' ') {
            let record = read_named(encoding.encode(&game("", name, "")).0, name);
            assert_warns(&record, &["taken to be"]);
        }
    }
    for name in ["Иван", "Ян", "Jörg", "é", "Νίκος", "Łukasz", "½"] {
        assert_warns(&read_named(game("", name, ""), name), &[]);
    }
}
