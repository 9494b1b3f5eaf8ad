//! How a player who has left the club appears in what others have written.

use regex::RegexBuilder;

/// What stands for them.
pub const NAME: &str = "a former player";

/// A name with fewer characters is more often a word or a number than a player.
const SHORTEST_NAME: usize = 3;

/// An id, and what people would call its owner: "app:kuro" and "kuro@example.org" are both "kuro".
pub fn forms(id: &str) -> impl Iterator<Item = &str> {
    let unprefixed = id.rsplit([':', '/', '|']).next().unwrap_or(id);
    [id, unprefixed, unprefixed.split('@').next().unwrap_or(id)].into_iter()
}

/// A text with [`NAME`] wherever one of the [`forms`] of a player's id or name stands as a whole word, in any letter case.
pub fn redact(text: &str, names: &[&str]) -> String {
    let names = names.iter().flat_map(|name| forms(name));
    let mut names: Vec<_> = names.filter(|name| name.chars().count() >= SHORTEST_NAME).collect();
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    let names = names.into_iter().map(regex::escape).collect::<Vec<_>>().join("|");
    let mut pattern = RegexBuilder::new(&format!(r"\b{{start-half}}(?:{names})\b{{end-half}}"));
    match pattern.case_insensitive(true).build() {
        Ok(pattern) if !names.is_empty() => pattern.replace_all(text, format!("[{NAME}]")).into(),
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::redact;

    #[test]
    fn only_a_whole_name_is_redacted() {
        let redacted = redact("Куро, APP:КУРО и курорт", &["app:куро"]);
        assert_eq!(redacted, "[a former player], [a former player] и курорт");
        assert_eq!(redact("what a game", &["a"]), "what a game");
        assert_eq!(redact("(k.+o) kuro", &["(k.+o)"]), "[a former player] kuro");
    }
}
