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
    /// Longest first.
    names: Vec<Name<'a>>,
}

struct Name<'a> {
    letters: Vec<char>,
    /// `None` means that the name stays.
    instead: Option<&'a str>,
}

impl<'a> Mask<'a> {
    /// The mask for one case's reporter and game.
    pub fn of(case: &'a Case) -> Self {
        // Masking a move's number, or the accused's name, would show what was being hidden.
        let is_shared = |name: &str| {
            name != case.reporter
                && forms(&case.accused).any(|theirs| theirs.eq_ignore_ascii_case(name))
        };
        let telling = forms(&case.reporter)
            .chain([&*case.reporter_name])
            .filter(|name| !is_number(name) && !is_shared(name));
        let hidden = telling.map(|name| Name::new(name, Some(&case.pseudonym)));
        // Were "kuro2" the accused, then "PSEUDONYM2" would say that the reporter is "kuro". The
        // same goes for a pseudonym that already stands for a display name.
        let kept = forms(&case.accused)
            .chain([&*case.pseudonym, &case.accused_name])
            .map(|name| Name::new(name, None));
        Self::new(hidden.chain([Name::new(&case.game_id, Some("[game]"))]).chain(kept))
    }

    /// Puts the pseudonym for the reporter's display name, but not inside the accused's. It
    /// leaves ids whole, for [`Self::of`] to find.
    pub fn of_display_names(case: &'a Case, reporter: &str, accused: &str) -> Self {
        let ids = Self::of(case).names.into_iter().map(|id| Name { instead: None, ..id });
        let name = |name, instead| Name::new(if is_number(name) { "" } else { name }, instead);
        Self::new(ids.chain([name(reporter, Some(&*case.pseudonym)), name(accused, None)]))
    }

    /// Of two names that are the same, the earlier counts.
    fn new(names: impl Iterator<Item = Name<'a>>) -> Self {
        let mut names: Vec<_> = names.filter(|name| !name.letters.is_empty()).collect();
        names.sort_by_key(|name| std::cmp::Reverse(name.letters.len()));
        Self { names }
    }

    /// The text with the reporter's pseudonym and `[game]` in place of their ids.
    pub fn apply(&self, text: &str) -> String {
        let written: Vec<char> = text.chars().collect();
        let folded: Vec<char> = written.iter().copied().map(fold).collect();
        let mut masked = String::with_capacity(text.len());
        let mut at = 0;
        while at < written.len() {
            let found = self.names.iter().find(|name| name.stands_at(&folded, at));
            let (length, instead) =
                found.map_or((1, None), |name| (name.letters.len(), name.instead));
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

impl<'a> Name<'a> {
    fn new(name: &str, instead: Option<&'a str>) -> Self {
        let letters: Vec<char> = name.chars().map(fold).collect();
        Self { letters, instead }
    }

    fn stands_at(&self, text: &[char], at: usize) -> bool {
        let is_letter = |at: usize| text.get(at).is_some_and(|letter| letter.is_alphanumeric());
        let in_word =
            || at.checked_sub(1).is_some_and(is_letter) || is_letter(at + self.letters.len());
        text[at..].starts_with(&self.letters)
            && (self.letters.len() >= SHORTEST_INSIDE_WORDS || !in_word())
    }
}

fn is_number(name: &str) -> bool {
    name.len() < SHORTEST_INSIDE_WORDS && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// One character for one, so that places in the folded text are places in the written one.
fn fold(letter: char) -> char {
    letter.to_lowercase().next().unwrap_or(letter)
}
