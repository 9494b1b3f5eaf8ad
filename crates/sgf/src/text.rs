//! Reads, writes and quotes the values of properties that are text.

use crate::swallowed::swallowed;

const QUOTED_CHARS: usize = 40;

/// Reads SGF's SimpleText: escapes are undone, and each line end or tab is a space.
pub(crate) fn unescape(raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    let mut chars = raw.chars().peekable();
    while let Some(first) = chars.next() {
        let escaped = first == '\\';
        match if escaped { chars.next() } else { Some(first) } {
            Some(end @ ('\r' | '\n')) => {
                chars.next_if_eq(if end == '\r' { &'\n' } else { &'\r' });
                if !escaped {
                    text.push(' ');
                }
            }
            Some(control) if control.is_control() => text.push(' '),
            other => text.extend(other),
        }
    }
    text.trim().to_owned()
}

/// Writes SimpleText.
pub(crate) fn escape(text: &str) -> String {
    let mut raw = String::with_capacity(text.len());
    for character in text.chars() {
        if matches!(character, ']' | '\\') {
            raw.push('\\');
        }
        raw.push(if character.is_control() { ' ' } else { character });
    }
    // Bare, a "[" would make this text look like a value that lost its "]".
    if swallowed(&raw).is_some() { raw.replace('[', "\\[") } else { raw }
}

/// As much of a value as a message quotes.
pub(crate) fn excerpt(raw: &str) -> String {
    match raw.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("{}...", &raw[..end]),
        None => raw.to_owned(),
    }
}
