//! Keeps the reporter out of the texts that others read.

use std::collections::HashSet;

use hoshi_proto::former::forms;

use crate::stored::Case;

/// A shorter name is masked only as a whole word. Masking it inside words would ruin the text, and
/// the gaps would spell it.
const SHORTEST_INSIDE_WORDS: usize = 4;
/// The letters and digits in a row that make a quotation.
const QUOTATION: usize = 20;
/// A shorter text is a quotation when it is repeated whole, down to this length.
const SHORTEST_QUOTATION: usize = 8;

/// Replaces the reporter's id, and the game's, which would lead to it.
pub struct Mask<'a> {
    /// Longest first. No replacement means that the name stays.
    names: Vec<(Vec<char>, Option<&'a str>)>,
}

impl<'a> Mask<'a> {
    /// The mask for one case's reporter and game.
    pub fn of(case: &'a Case) -> Self {
        // Masking a move's number, or the accused's name, would show what was being hidden.
        let is_number = |name: &str| {
            name.len() < SHORTEST_INSIDE_WORDS && name.bytes().all(|byte| byte.is_ascii_digit())
        };
        let is_shared = |name: &str| {
            name != case.reporter
                && forms(&case.accused).any(|theirs| theirs.eq_ignore_ascii_case(name))
        };
        let telling = forms(&case.reporter).filter(|name| !is_number(name) && !is_shared(name));
        let hidden = telling.map(|name| (name, Some(case.pseudonym.as_str())));
        // Were "kuro2" the accused, then "PSEUDONYM2" would say that the reporter is "kuro".
        let kept = forms(&case.accused).map(|name| (name, None));
        let all = hidden.chain([(case.game_id.as_str(), Some("[game]"))]).chain(kept);
        let mut names: Vec<(Vec<char>, _)> =
            all.map(|(name, instead)| (name.chars().map(fold).collect(), instead)).collect();
        names.retain(|(name, _)| !name.is_empty());
        names.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        Self { names }
    }

    /// The text with the reporter's pseudonym and `[game]` in place of their ids.
    pub fn apply(&self, text: &str) -> String {
        let written: Vec<char> = text.chars().collect();
        let folded: Vec<char> = written.iter().copied().map(fold).collect();
        let mut masked = String::with_capacity(text.len());
        let mut at = 0;
        while at < written.len() {
            let found = self.names.iter().find(|(name, _)| stands_at(&folded, at, name));
            let (length, instead) = found.map_or((1, None), |(name, with)| (name.len(), *with));
            match instead {
                Some(instead) => masked.push_str(instead),
                None => masked.extend(&written[at..at + length]),
            }
            at += length;
        }
        masked
    }
}

/// Whether `text` shares a long run with any of `sources`, whatever the case and punctuation.
pub fn quotes(text: &str, mut sources: impl Iterator<Item = String>) -> bool {
    let letters = |text: &str| -> Vec<char> {
        text.chars().filter(|letter| letter.is_alphanumeric()).map(fold).collect()
    };
    let text = letters(text);
    let runs: HashSet<&[char]> = text.windows(QUOTATION).collect();
    sources.any(|source| match letters(&source) {
        short if (SHORTEST_QUOTATION..QUOTATION).contains(&short.len()) => {
            text.windows(short.len()).any(|run| run == short)
        }
        source => source.windows(QUOTATION).any(|run| runs.contains(run)),
    })
}

fn stands_at(text: &[char], at: usize, name: &[char]) -> bool {
    let is_letter = |at: usize| text.get(at).is_some_and(|letter| letter.is_alphanumeric());
    let in_word = || at.checked_sub(1).is_some_and(is_letter) || is_letter(at + name.len());
    text[at..].starts_with(name) && (name.len() >= SHORTEST_INSIDE_WORDS || !in_word())
}

/// One character for one, so that places in the folded text are places in the written one.
fn fold(letter: char) -> char {
    letter.to_lowercase().next().unwrap_or(letter)
}
