//! The names of properties, however they are spelt.

use crate::rules;

/// What changes the board or the clock.
const OF_PLAY: &[&str] = &["B", "W", "BL", "WL", "OB", "OW", "AB", "AW", "AE", "PL", "TB", "TW"];

/// What a record keeps of the game as a whole.
#[rustfmt::skip]
const OF_GAME: &[&str] = &[
    "GM", "FF", "AP", "SZ", "KM", "KO", "HA", "RU", "PB", "PW", "BR", "WR", "DT", "RD", "EV", "TE",
    "PC", "GN", "RE", "TM", "OT", rules::PROPERTY,
];

/// What else a root may start with.
const DROPPED: &[&str] = &["CA", "ST", "AN", "BT", "WT", "CP", "GC", "ON", "RO", "SO", "US"];

const SPELT_OUT: &[(&str, &str)] = &[
    ("black", "B"),
    ("white", "W"),
    ("addblack", "AB"),
    ("addwhite", "AW"),
    ("addempty", "AE"),
    ("size", "SZ"),
    ("komi", "KM"),
    ("handicap", "HA"),
    ("rules", "RU"),
    ("charset", "CA"),
];

/// The known property that a word names.
pub(crate) fn known(word: &str) -> Option<&'static str> {
    if word.is_empty() {
        return None;
    }
    let all = || OF_PLAY.iter().chain(OF_GAME).chain(DROPPED).copied();
    let spelt_out = || SPELT_OUT.iter().find(|(long, _)| long.eq_ignore_ascii_case(word));
    all()
        .find(|name| name.eq_ignore_ascii_case(word))
        .or_else(|| all().find(|name| is_standard(word, name)))
        .or_else(|| spelt_out().map(|&(_, name)| name))
}

/// Before FF[4] a name could be padded with small letters: `KoMi` is `KM`.
pub(crate) fn is_standard(word: &str, name: &str) -> bool {
    word.bytes().filter(|letter| !letter.is_ascii_lowercase()).eq(name.bytes())
}

/// Whether a record is made of this property. The rest are checked for syntax and dropped.
pub(crate) fn is_kept(name: &str) -> bool {
    !DROPPED.contains(&name)
}

/// Whether a known property belongs in a game's first node.
pub(crate) fn is_root(name: &str) -> bool {
    !OF_PLAY.contains(&name)
}

pub(crate) fn is_move(name: &str) -> bool {
    matches!(name, "B" | "W")
}

pub(crate) fn is_stones(name: &str) -> bool {
    matches!(name, "AB" | "AW" | "AE")
}
