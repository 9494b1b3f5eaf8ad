//! A value that lost its `]` is closed by the next property's, and hides that property.
//!
//! It then has a `[` that nothing closes. A text that only quotes `W[cc\]` has none.

use crate::frame::is_blank;
use crate::number::number;
use crate::{names, parse_point, rules};

/// No point, size, komi or name of rules is longer.
const LONGEST_VALUE: usize = 32;

/// What a value seems to have run on over.
#[derive(Clone, Copy)]
pub(crate) enum Swallowed {
    /// A node's move, or stones, size, komi, handicap or rules.
    Surely,
    /// Another property, or a move that could be part of a sentence.
    Perhaps,
}

pub(crate) fn swallowed(raw: &str) -> Option<Swallowed> {
    let mut closed = 0_usize;
    for (at, bracket) in raw.rmatch_indices(['[', ']']) {
        if bracket == "]" {
            closed += 1;
        } else if closed > 0 {
            closed -= 1;
        } else if let Some(found) = property(&raw[..at], &raw[at + 1..]) {
            return Some(found);
        }
    }
    None
}

fn property(before: &str, inside: &str) -> Option<Swallowed> {
    let before = before.trim_end_matches(is_blank);
    let word = before.trim_end_matches(|letter: char| letter.is_ascii_alphabetic()).len();
    let (text, word) = before.split_at(word);
    // The name may be run together with the text: it starts at one of the last two capitals.
    let capital = |nth| word.rmatch_indices(char::is_uppercase).nth(nth).map(|(at, _)| &word[at..]);
    let name = [capital(1), capital(0), Some(word)].into_iter().flatten().find_map(names::known);
    let Some(name) = name else {
        let is_name = word.ends_with(char::is_uppercase) || word == "Comment";
        return is_name.then_some(Swallowed::Perhaps);
    };

    let value = (inside.len() <= LONGEST_VALUE).then(|| inside.trim());
    let parts = |fits: fn(&str) -> bool| value.is_some_and(|value| value.split(':').all(fits));
    let is_points = parts(|part| parse_point(part).is_some());
    let is_sure = match name {
        "B" | "W" if is_points || matches!(value, Some("" | "pass")) => {
            text.trim_end_matches(is_blank).ends_with(';')
        }
        // Any name with one capital can pass for these: "Bob [2k".
        "B" | "W" if word.len() > 1 => return None,
        "SZ" | "KM" | "HA" => parts(|part| number(part).is_some()),
        "RU" => value.and_then(rules::preset_named).is_some(),
        _ => names::is_stones(name) && is_points,
    };
    Some(if is_sure { Swallowed::Surely } else { Swallowed::Perhaps })
}
