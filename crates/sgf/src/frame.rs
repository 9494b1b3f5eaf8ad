//! Recognising SGF by its look: a game among other text, or a property where none should be.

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
        // Prose has parentheses too, so a game that lacks its ";" must show more.
        let has_node = text[open..from].contains(';');
        let name = leading_name(rest);
        let is_root = name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_uppercase());
        if starts_with_property(rest) && (has_node || is_root || open == first) {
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

/// The offset of the `[` of a move, stone, size or komi that a value ends with. A value that lost
/// its `]` is closed by the next property's, and would hide that property.
pub(crate) fn swallowed_bracket(raw: &str) -> Option<usize> {
    let (before, inside) = raw.rsplit_once('[')?;
    let is_point = matches!(inside.as_bytes(), [b'a'..=b'z', b'a'..=b'z']);
    let is_number =
        !inside.is_empty() && inside.bytes().all(|byte| b"0123456789.:-".contains(&byte));
    let after = |names: &[&str]| names.iter().any(|name| before.ends_with(name));
    let after_mover = before
        .strip_suffix(['B', 'W'])
        .is_some_and(|node| node.trim_end_matches(is_blank).ends_with(';'));
    let swallowed = (after_mover && (is_point || inside.is_empty()))
        || (is_point && after(&["AB", "AW", "AE"]))
        || (is_number && after(&["SZ", "KM", "HA"]));
    swallowed.then_some(before.len())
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
