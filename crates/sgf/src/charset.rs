//! Finding the first game and its `CA` in bytes that are not yet decoded.

use encoding_rs::{Encoding, UTF_8};

use crate::frame::{Token, find_game, tokens};
use crate::names;

const LONGEST_LABEL: usize = 32;

/// Each costs a decoding of the game.
const MAX_CANDIDATES: usize = 4;

/// The first game, without the mail around it or later games, which have their own encodings.
pub(crate) fn first_game(bytes: &[u8]) -> &[u8] {
    let outline = outline(bytes);
    let start = find_game(&outline).unwrap_or(0);
    let mut depth = usize::from(!outline[start..].starts_with('('));
    for (at, token) in tokens(&outline[start..]) {
        match token {
            Token::Open => depth += 1,
            // After text, it is in a value that seemed to end at a character's second byte.
            Token::Close if ends_structure(&bytes[..start + at]) => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 {
            return &bytes[start..=start + at];
        }
    }
    &bytes[start..]
}

fn ends_structure(bytes: &[u8]) -> bool {
    matches!(bytes.trim_ascii_end().last(), Some(b']' | b'(' | b')' | b';'))
}

/// What a game's `CA` names, if that could be how `CA` itself was written.
///
/// Where values end depends on the encoding. So each thing that looks like `CA` is tried, and is
/// believed if it is the game's property when the game is decoded as it says, or is UTF-8.
pub(crate) fn declared(game: &[u8], is_utf8: bool) -> Option<&'static Encoding> {
    let read_as = |encoding: &'static Encoding| {
        let text = encoding.decode_without_bom_handling(game).0;
        let mut trunk = tokens(&text)
            .map(|(_, token)| token)
            .skip_while(|token| matches!(token, Token::Open))
            .take_while(|token| !matches!(token, Token::Open | Token::Close));
        trunk.find_map(|token| match token {
            Token::Value { name, raw } if names::known(name) == Some("CA") => labelled(raw),
            _ => None,
        })
    };
    if is_utf8 && let Some(encoding) = read_as(UTF_8) {
        return Some(encoding);
    }
    let outline = outline(game);
    let mut tried = Vec::new();
    for (before, after) in outline.split('[').zip(outline.split('[').skip(1)) {
        let name = before.trim_end().rsplit(|next: char| !next.is_ascii_alphabetic()).next();
        if name.and_then(names::known) != Some("CA") {
            continue;
        }
        let Some(encoding) = after.split(']').next().and_then(labelled) else { continue };
        if tried.len() < MAX_CANDIDATES && !tried.contains(&encoding) {
            if read_as(encoding) == Some(encoding) {
                return Some(encoding);
            }
            tried.push(encoding);
        }
    }
    None
}

/// The ASCII of a file, at the same offsets.
fn outline(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| if byte.is_ascii() { char::from(byte) } else { ' ' }).collect()
}

fn labelled(label: &str) -> Option<&'static Encoding> {
    let label = Some(label.as_bytes()).filter(|label| label.len() <= LONGEST_LABEL)?;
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
