//! How a player who has left the club appears in what others have written.

/// What stands for them.
pub const NAME: &str = "a former player";

/// A text with [`NAME`] wherever a player's id stands as a whole word.
pub fn redact(text: &str, id: &str) -> String {
    let is_word = |next: Option<char>| next.is_some_and(char::is_alphanumeric);
    let (mut redacted, mut from) = (String::new(), 0);
    for (start, _) in text.match_indices(id).filter(|_| !id.is_empty()) {
        let end = start + id.len();
        if !is_word(text[..start].chars().next_back()) && !is_word(text[end..].chars().next()) {
            redacted.extend([&text[from..start], "[", NAME, "]"]);
            from = end;
        }
    }
    redacted + &text[from..]
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_whole_id_is_redacted() {
        let redacted = super::redact("куро, @куро и курорт", "куро");
        assert_eq!(redacted, "[a former player], @[a former player] и курорт");
    }
}
