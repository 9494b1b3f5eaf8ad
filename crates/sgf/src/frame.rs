//! Recognising SGF by its look: a game among other text, or a move where none should be.

use crate::names;

/// White space, and what editors and transfers leave behind: padding, Ctrl-Z, byte-order marks.
pub(crate) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\0' | '\u{1a}' | '\u{feff}' | '\u{200b}')
}

/// The property name that `text` starts with, which may be empty.
pub(crate) fn leading_name(text: &str) -> &str {
    if !text.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return "";
    }
    let end = text.find(|next: char| !next.is_ascii_alphanumeric() && next != '_');
    &text[..end.unwrap_or(text.len())]
}

/// The offset of the first game: its `(`, or its root if it opens the file without one.
pub(crate) fn find_game(text: &str) -> Option<usize> {
    let body = text.trim_start_matches(is_blank);
    let first = text.len() - body.len();
    let root_follows = |node: &str| node.trim_start_matches(is_blank).starts_with(';');
    // A broken root must be reported, not skipped as prose in favour of one of its variations.
    if body.strip_prefix('(').is_some_and(root_follows)
        || body.strip_prefix(';').is_some_and(starts_with_property)
        || ["GM[", "FF[", "SZ["].iter().any(|root| body.starts_with(root))
    {
        return Some(first);
    }
    let mut from = first;
    while let Some(found) = text[from..].find('(') {
        let open = from + found;
        let rest = skip_openers(&text[open..]);
        from = text.len() - rest.len();
        let has_node = text[open..from].contains(';');
        if starts_with_property(rest) && (has_node || is_bare_root(rest, open == first)) {
            return Some(open);
        }
    }
    None
}

/// The offset of the first thing that looks like a move: `;B[pd]`.
pub(crate) fn find_move(text: &str) -> Option<usize> {
    text.match_indices(';').map(|(at, _)| at).find(|&at| {
        let node = text[at + 1..].trim_start_matches(is_blank).as_bytes();
        matches!(
            node,
            [b'B' | b'W', b'[', b'a'..=b'z', b'a'..=b'z', b']', ..] | [b'B' | b'W', b'[', b']', ..]
        )
    })
}

/// A piece of SGF.
#[derive(Clone, Copy)]
pub(crate) enum Token<'a> {
    Open,
    Close,
    Node,
    /// With the last word before it.
    Value {
        name: &'a str,
    },
}

/// The pieces of a text with their offsets, for a look ahead. Faults are passed over.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = (usize, Token<'_>)> {
    let (mut next, mut name) = (0, "");
    std::iter::from_fn(move || {
        loop {
            let at = next;
            let rest = text.get(at..)?;
            let first = rest.chars().next()?;
            next += first.len_utf8();
            let token = match first {
                '(' => Token::Open,
                ')' => Token::Close,
                ';' => Token::Node,
                '[' => {
                    let raw = raw_value(&rest[1..]).unwrap_or(&rest[1..]);
                    next += raw.len() + 1;
                    Token::Value { name }
                }
                _ if first.is_ascii_alphabetic() => {
                    name = leading_name(rest);
                    next = at + name.len();
                    continue;
                }
                _ => continue,
            };
            return Some((at, token));
        }
    })
}

/// The text up to the first `]` that is not escaped.
pub(crate) fn raw_value(inside: &str) -> Option<&str> {
    let mut escaped = false;
    let end = inside.bytes().position(|byte| {
        let closes = byte == b']' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    end.map(|end| &inside[..end])
}

/// Prose has parentheses and brackets too, so a game that lacks its `;` must start with a root's
/// property, and go on as SGF: `(RE [club] our game)` does not.
fn is_bare_root(text: &str, opens_file: bool) -> bool {
    let Some(name) = names::known(leading_name(text)) else { return false };
    let Some((_, inside)) = text.split_once('[') else { return false };
    let Some(end) = inside.find(['[', ']']) else { return opens_file };
    let after = inside[end + 1..].trim_start_matches(is_blank);
    let goes_on = inside[end..].starts_with('[')
        || after.starts_with([';', '(', '[', '\\'])
        || (starts_with_property(after) && leading_name(after).contains(char::is_uppercase));
    opens_file || (names::is_root(name) && goes_on)
}

fn skip_openers(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|next| is_blank(next) || matches!(next, '(' | ';'));
        match text.strip_prefix("\\r").or_else(|| text.strip_prefix("\\n")) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

fn starts_with_property(text: &str) -> bool {
    let text = text.trim_start_matches(is_blank);
    let name = leading_name(text);
    !name.is_empty() && text[name.len()..].trim_start_matches(is_blank).starts_with('[')
}
