//! Text on its way to a terminal.

use hoshi_proto::Refusal;
use tonic::{Code, Status};
use tonic_types::StatusExt;

/// Replaces whatever would command a terminal, or reorder the text around it.
pub fn sanitize(text: &str) -> String {
    let replace = |character: char| match character {
        '\n' | '\t' | '\u{2028}' | '\u{2029}' => ' ',
        _ if crate::terminal::is_unsafe(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(replace).collect()
}

/// A refusal in the player's words, or in the server's if those say what to change.
pub fn explain(status: &Status) -> String {
    if Refusal::from_status(status).is_none() {
        return sanitize(&format!("The club did not answer: {}", status.message()));
    }
    let localized = status.get_details_localized_message();
    match localized.filter(|_| status.code() != Code::InvalidArgument) {
        Some(localized) => sanitize(&localized.message),
        None => sanitize(status.message()),
    }
}

/// `SCORE_CHEATING` as `score-cheating`, from an enum value's name and its type's prefix.
pub fn word(name: &str, prefix: &str) -> String {
    name.trim_start_matches(prefix).to_lowercase().replace('_', "-")
}
