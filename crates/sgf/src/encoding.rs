//! From bytes to text. This comes before parsing, because in Shift-JIS, GBK and Big5 the second
//! byte of a character can be `]` or `\`.

use std::borrow::Cow;

use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE};

use crate::Defect;
use crate::guess::guess;

const LONGEST_LABEL: usize = 32;

/// A file's text, and what was wrong with its encoding.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, Vec<Defect>) {
    let (encoding, bytes, defect) = match Encoding::for_bom(bytes) {
        // An editor may put UTF-8's mark on any bytes at all, so only the others are believed.
        Some((encoding, mark)) if encoding != UTF_8 => (encoding, &bytes[mark..], None),
        marked => {
            let bytes = &bytes[marked.map_or(0, |(_, mark)| mark)..];
            let (encoding, defect) = choose(bytes);
            (encoding, bytes, defect)
        }
    };
    let (text, damaged) = encoding.decode_without_bom_handling(bytes);
    let damage = damaged.then(|| Defect::DamagedText(encoding.name()));
    (text, defect.into_iter().chain(damage).collect())
}

fn choose(bytes: &[u8]) -> (&'static Encoding, Option<Defect>) {
    if let Some(wide) = unmarked_utf16(bytes) {
        return (wide, None);
    }
    if bytes.is_ascii() {
        // Japanese mail spells its characters in ASCII bytes, after this escape.
        let shifts = bytes.windows(3).any(|three| three == b"\x1b$B");
        return (if shifts { ISO_2022_JP } else { UTF_8 }, None);
    }
    let utf8 = Utf8Evidence::of(bytes);
    let Some(legacy) = declared(bytes).filter(|&encoding| encoding != UTF_8) else {
        return if utf8.is_likely() { (UTF_8, None) } else { guessed(bytes) };
    };
    let fits = |encoding: &'static Encoding| !encoding.decode_without_bom_handling(bytes).1;
    // A short name in a two-byte encoding is often valid UTF-8 by chance, as two-byte characters.
    let by_chance = !legacy.is_single_byte() && utf8.long == 0 && fits(legacy);
    if utf8.is_likely() && !by_chance {
        return (UTF_8, Some(Defect::ReallyUtf8(legacy.name())));
    }
    if fits(legacy) {
        return (legacy, None);
    }
    // A few bad bytes in the declared encoding are damage; many mean that it is the wrong one.
    let text = legacy.decode_without_bom_handling(bytes).0;
    let bad = text.matches(char::REPLACEMENT_CHARACTER).count();
    let foreign = text.chars().filter(|character| !character.is_ascii()).count();
    if bad * 10 <= foreign { (legacy, None) } else { guessed(bytes) }
}

fn guessed(bytes: &[u8]) -> (&'static Encoding, Option<Defect>) {
    let encoding = guess(bytes);
    (encoding, Some(Defect::GuessedEncoding(encoding.name())))
}

/// SGF is mostly ASCII, which UTF-16 pads with a zero on one side.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let units = || bytes.chunks_exact(2).take(256);
    let padded = |side: usize| units().filter(move |unit| unit[side] == 0 && unit[1 - side] != 0);
    let mostly = |side| padded(side).count() * 3 > units().count().max(3);
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|&(side, _)| mostly(side)).map(|(_, wide)| wide)
}

/// What `CA` names, if that could be how `CA` itself was written.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let opens = |four: &[u8]| !four[0].is_ascii_uppercase() && four.ends_with(b"CA[");
    let rest = &bytes[bytes.windows(4).position(opens)? + 4..];
    let label = &rest[..rest.iter().take(LONGEST_LABEL).position(|&byte| byte == b']')?];
    let bare: Vec<u8> = label
        .iter()
        .filter(|byte| byte.is_ascii_alphanumeric())
        .map(u8::to_ascii_lowercase)
        .collect();
    // Names from Windows and Java that the web's list of labels lacks.
    let label = match bare.as_slice() {
        b"cp932" | b"shiftjis" => b"shift_jis".as_slice(),
        b"cp936" | b"ms936" | b"euccn" | b"windows936" => b"gbk",
        b"cp949" | b"ms949" | b"uhc" | b"euckr" => b"euc-kr",
        b"cp950" | b"ms950" | b"big5" | b"windows950" => b"big5",
        b"eucjp" => b"euc-jp",
        b"win1251" | b"windows1251" => b"windows-1251",
        _ => label,
    };
    Encoding::for_label_no_replacement(label)
        .or_else(|| Encoding::for_label_no_replacement(&bare))
        .filter(|encoding| encoding.is_ascii_compatible())
}

/// How well bytes read as UTF-8.
#[derive(Default)]
struct Utf8Evidence {
    /// Characters of two bytes.
    short: usize,
    /// Characters of three or four bytes.
    long: usize,
    errors: usize,
}

impl Utf8Evidence {
    fn of(bytes: &[u8]) -> Self {
        let mut evidence = Self::default();
        for chunk in bytes.utf8_chunks() {
            for byte in chunk.valid().bytes() {
                evidence.short += usize::from(matches!(byte, 0xC0..0xE0));
                evidence.long += usize::from(byte >= 0xE0);
            }
            evidence.errors += usize::from(!chunk.invalid().is_empty());
        }
        evidence
    }

    /// Servers cut names in the middle of a character, so a few errors are allowed.
    fn is_likely(&self) -> bool {
        self.short + 2 * self.long >= 4 * self.errors
    }
}
