//! Turns a file's bytes into text. This comes before parsing, because in Shift-JIS, GBK and Big5
//! the second byte of a character can be `]` or `\`.

use std::borrow::Cow;
use std::str::FromStr;

use chardetng::EncodingDetector;
use encoding_rs::UTF_8;

use crate::error::Defect;
use crate::frame::{find_game, find_move};
use crate::names;

/// How much the detector reads from the first byte that is not ASCII, which bounds its time.
const SAMPLE_BYTES: usize = 32 << 10;

/// A character encoding, parsed from a name such as `Shift_JIS`, `gb2312`, `CP949` or `latin1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

/// The name is not that of an encoding which can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected an encoding such as UTF-8, Shift_JIS, GBK, Big5, EUC-KR or ISO-8859-1")]
#[non_exhaustive]
pub struct UnknownEncoding;

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(name: &str) -> Result<Self, UnknownEncoding> {
        let bare = name.replace(['-', '_', ' '], "").to_ascii_lowercase();
        // Windows and Java have names that the web's list lacks.
        let alias = match bare.as_str() {
            "cp932" | "shiftjis" => "shift_jis",
            "cp936" | "ms936" | "euccn" | "windows936" => "gbk",
            "cp949" | "ms949" | "uhc" | "euckr" => "euc-kr",
            "cp950" | "ms950" | "windows950" => "big5",
            "eucjp" => "euc-jp",
            "win1251" | "windows1251" => "windows-1251",
            bare => bare,
        };
        let labelled =
            |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_ref());
        labelled(name).or_else(|| labelled(alias)).map(Self).ok_or(UnknownEncoding)
    }
}

/// Returns a file's text, and any doubt about it. The encoding is the `chosen` one, else that of
/// the byte-order mark, else that of `CA`, else a guess.
pub(crate) fn decode(bytes: &[u8], chosen: Option<Encoding>) -> (Cow<'_, str>, Vec<Defect>) {
    let marked = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let certain = chosen.map(|chosen| chosen.0).or(marked);
    let stated = certain.or_else(|| declared(bytes));
    let encoding = stated.unwrap_or_else(|| guess(bytes));
    let (text, damaged) = encoding.decode_with_bom_removal(bytes);

    let (name, mut defects) = (encoding.name(), Vec::new());
    // ASCII reads the same whatever is guessed. Zeros at the start may be UTF-16 with no mark.
    let is_plain = text.is_ascii() && !bytes.iter().take(2).any(|&byte| byte == 0);
    if stated.is_none() && !is_plain {
        defects.push(Defect::GuessedEncoding { encoding: name });
    } else if certain.is_none() && encoding != UTF_8 && !bytes.is_ascii() {
        // Editors convert a file to UTF-8 and leave its CA, and any bytes at all fit Latin-1.
        defects
            .extend(str::from_utf8(bytes).is_ok().then_some(Defect::ReallyUtf8 { declared: name }));
    }
    defects.extend(damaged.then_some(Defect::DamagedText { encoding: name }));
    (text, defects)
}

/// Returns the encoding that `CA` names before the game's first move, unless `CA` itself could not
/// have been written in it. A `CA[...\]` that a comment quotes has a `\`, and so names none.
fn declared(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let text = String::from_utf8_lossy(bytes);
    let game = &text[find_game(&text)?..];
    let pieces = game[..find_move(game).unwrap_or(game.len())].split('[');
    pieces.clone().zip(pieces.skip(1)).find_map(|(before, after)| {
        let name = before.trim_end().rsplit(|next: char| !next.is_ascii_alphabetic()).next()?;
        let (label, _) = after.split_once(']').filter(|_| names::known(name) == Some("CA"))?;
        let Encoding(encoding) = label.parse().ok()?;
        (encoding.output_encoding() == encoding).then_some(encoding)
    })
}

fn guess(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    let end = bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new();
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, true)
}
