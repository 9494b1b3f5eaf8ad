//! The language that the client speaks. Each message has both its texts in one place.

use std::sync::OnceLock;

use hoshi_proto::Language;

static CHOSEN: OnceLock<Language> = OnceLock::new();

/// Sets the language for the rest of the run: the one asked for, or else the locale's.
pub fn choose(asked: Option<String>) {
    let variables = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter();
    let locale = variables.filter_map(|name| std::env::var(name).ok()).find(|it| !it.is_empty());
    let name = asked.or(locale).unwrap_or_default();
    CHOSEN.get_or_init(|| Language::preferred(name.split(['.', '@']).next().unwrap_or_default()));
}

/// The chosen language, or English if none has been chosen.
pub fn current() -> Language {
    CHOSEN.get().copied().unwrap_or_default()
}

/// Returns the text that is in the chosen language.
pub fn pick<'a>(english: &'a str, russian: &'a str) -> &'a str {
    match current() {
        Language::English => english,
        Language::Russian => russian,
    }
}

/// Like `format!`, with an English and a Russian template that take the same arguments.
macro_rules! tr {
    ($english:literal, $russian:literal $(, $argument:expr)* $(,)?) => {
        match $crate::client::language::current() {
            hoshi_proto::Language::English => format!($english $(, $argument)*),
            hoshi_proto::Language::Russian => format!($russian $(, $argument)*),
        }
    };
}
pub(crate) use tr;
