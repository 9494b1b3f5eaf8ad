//! From bytes to text. This comes before parsing, because in Shift-JIS, GBK and Big5 the second
//! byte of a character can be `]` or `\`.

use std::borrow::Cow;

use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Defect;
use crate::charset::{declared, first_game};
use crate::guess::{guess, is_familiar, is_garbled_latin};
use crate::script::Letters;

/// An encoding, and any doubt about it.
type Choice = (&'static Encoding, Option<Defect>);

/// A file's text, and what was wrong with its encoding.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, Vec<Defect>) {
    let mark = Encoding::for_bom(bytes);
    let bytes = &bytes[mark.map_or(0, |(_, length)| length)..];
    // An editor may put UTF-8's mark on any bytes at all, so only the others settle it.
    let wide = mark.map(|(marked, _)| marked).filter(|&marked| marked != UTF_8);
    let (game, (encoding, defect)) = match wide.or_else(|| unmarked_utf16(bytes)) {
        Some(wide) => (bytes, (wide, None)),
        None => {
            let game = if bytes.is_ascii() { bytes } else { first_game(bytes) };
            (game, choose(game, mark.is_some()))
        }
    };
    let (text, damaged) = encoding.decode_without_bom_handling(bytes);
    let damage = (damaged && !fits(encoding, game))
        .then(|| Defect::DamagedText { encoding: encoding.name() });
    (text, defect.into_iter().chain(damage).collect())
}

fn choose(game: &[u8], marked: bool) -> Choice {
    if game.is_ascii() {
        // Japanese mail spells its characters in ASCII bytes, after this escape.
        let shifts = game.windows(3).any(|three| three == b"\x1b$B");
        return (if shifts { ISO_2022_JP } else { UTF_8 }, None);
    }
    let utf8 = Utf8Evidence::of(game);
    let declared = declared(game, utf8.is_likely());
    if !utf8.is_likely() {
        return match declared {
            Some(legacy) if legacy != UTF_8 && is_borne_out(legacy, game) => (legacy, None),
            _ => guessed(guess(game)),
        };
    }
    // A short name in a two-byte encoding is often valid UTF-8 by chance, as two-byte characters.
    let letters = (!marked && utf8.long == 0).then(|| Letters::of(&String::from_utf8_lossy(game)));
    match (declared, letters.filter(|letters| letters.likely <= letters.unlikely)) {
        (Some(declared), _) if declared == UTF_8 => (UTF_8, None),
        (Some(legacy), Some(letters)) if !legacy.is_single_byte() && fits(legacy, game) => {
            if letters.are_garbled() {
                (legacy, None)
            } else {
                guessed(legacy)
            }
        }
        (Some(legacy), _) => (UTF_8, Some(Defect::ReallyUtf8 { declared: legacy.name() })),
        (None, Some(letters)) if letters.are_garbled() => {
            guessed(Some(guess(game)).filter(|&other| is_familiar(game, other)).unwrap_or(UTF_8))
        }
        (None, _) => (UTF_8, None),
    }
}

fn is_borne_out(declared: &'static Encoding, game: &[u8]) -> bool {
    // Any bytes are Latin-1, and editors declare it by default.
    if declared == WINDOWS_1252 {
        let other = guess(game);
        return !is_garbled_latin(game) && (other.is_single_byte() || !is_familiar(game, other));
    }
    // A few bad bytes in the declared encoding are damage; many mean that it is the wrong one.
    let text = declared.decode_without_bom_handling(game).0;
    let bad = text.matches(char::REPLACEMENT_CHARACTER).count();
    bad * 10 <= text.chars().filter(|character| !character.is_ascii()).count()
}

fn fits(encoding: &'static Encoding, bytes: &[u8]) -> bool {
    !encoding.decode_without_bom_handling(bytes).1
}

fn guessed(encoding: &'static Encoding) -> Choice {
    (encoding, Some(Defect::GuessedEncoding { encoding: encoding.name() }))
}

/// SGF is mostly ASCII, which UTF-16 pads with a zero on one side.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let units = || bytes.chunks_exact(2).take(256);
    let padded = |side: usize| units().filter(move |unit| unit[side] == 0 && unit[1 - side] != 0);
    let mostly = |side| padded(side).count() * 3 > units().count().max(3);
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|&(side, _)| mostly(side)).map(|(_, wide)| wide)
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
