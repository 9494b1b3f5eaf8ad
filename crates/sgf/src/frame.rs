//! Where a game starts among other text: mail headers, prose, or another game.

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

/// The offset of the first game: its `(`, or its `;` if it opens the file without one.
pub(crate) fn find_game(text: &str) -> Option<usize> {
    let body = text.trim_start_matches(is_blank);
    let first = text.len() - body.len();
    if body.strip_prefix(';').is_some_and(starts_with_property) {
        return Some(first);
    }
    let mut from = first;
    while let Some(found) = text[from..].find('(') {
        let open = from + found;
        let rest = skip_openers(&text[open..]);
        from = text.len() - rest.len();
        // Prose has parentheses too, so a game that lacks its ";" must show more.
        let has_node = text[open..from].contains(';');
        let name = leading_name(rest);
        let is_root = name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_uppercase());
        if starts_with_property(rest) && (has_node || is_root || open == first) {
            return Some(open);
        }
        if open == first && has_node && (rest.is_empty() || rest.starts_with(')')) {
            return Some(open);
        }
    }
    // Broken from its first property on: parsing it will say how.
    body.starts_with("(;").then_some(first)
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
