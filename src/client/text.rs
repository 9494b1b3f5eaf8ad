//! Text on its way to a terminal.

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use prost_types::Timestamp;
use tonic::{Code, Status};
use tonic_types::StatusExt;

use super::{language, pick, tr};

/// Replaces whatever would command a terminal, or reorder the text around it.
pub fn sanitize(text: &str) -> String {
    let replace = |character: char| match character {
        '\n' | '\t' | '\u{2028}' | '\u{2029}' => ' ',
        _ if crate::terminal::is_unsafe(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(replace).collect()
}

/// A refusal in the player's words, with its end if it has one. The server's own message says what
/// to change in a wrong request, but only in English.
pub fn explain(status: &Status) -> String {
    let Some(refusal) = Refusal::from_status(status) else {
        return sanitize(&tr!(
            "The club did not answer: {}",
            "Клуб не ответил: {}",
            status.message()
        ));
    };
    let end = refusal.get("end_time").filter(|_| refusal.reason == Reason::FairPlayPenalty);
    let end = end.and_then(|end| end.parse().ok()).map(moment);
    // Streams are opened without a language, so their refusals are worded here.
    let localized = status
        .get_details_localized_message()
        .filter(|localized| localized.locale == pick("en", "ru"))
        .or_else(|| refusal.into_status(language::current()).get_details_localized_message());
    let localized = localized.map(|localized| localized.message).unwrap_or_default();
    let text = sanitize(match status.code() {
        Code::InvalidArgument => pick(status.message(), &localized),
        _ => &localized,
    });
    match end {
        Some(end) => {
            tr!("{text} The wait ends at {end}.", "{text} Ограничение действует до {end}.")
        }
        None => text,
    }
}

/// Writes a time such as `2027-01-05 18:30:00 UTC`.
pub fn moment(time: Timestamp) -> String {
    Timestamp { nanos: 0, ..time }.to_string().replace('T', " ").replace('Z', " UTC")
}

/// `SCORE_CHEATING` as `score-cheating`, from an enum value's name and its type's prefix.
pub fn word(name: &str, prefix: &str) -> String {
    name.trim_start_matches(prefix).to_lowercase().replace('_', "-")
}
