//! The errors that stop a file from being read, and the warnings that do not.

use std::fmt;

use hoshi_go::{HalfPoints, Size, SizeError};

use crate::Limit;

/// What to do about text that may have been read in the wrong encoding.
const CURE: &str = "correct CA, or name the right encoding with --encoding or ReadSgf's `encoding`";

/// A place in a file's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The line, from 1. LF, CR and CR LF each end one.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
}

/// Why a file cannot be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}{}", .encoding.as_ref().map(|doubt| format!(" ({doubt})")).unwrap_or_default())]
#[non_exhaustive]
pub struct ReadError {
    /// Where the fault is. A fault of the whole file is at its start.
    pub place: Place,
    /// What the fault is.
    pub cause: Cause,
    /// A doubt about the encoding, which may be what lies behind the fault.
    pub encoding: Option<Box<Defect>>,
}

/// A fault that leaves a file with no reading, or with several. Quoted text is cut short.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// A limit is exceeded.
    #[error("the file has more than {} {}", .limit.most(), .limit.unit())]
    #[non_exhaustive]
    Limit {
        /// Which one.
        limit: Limit,
    },
    /// Nothing in the file opens a game.
    #[error("no SGF game was found: one starts with \"(;\"")]
    NoGame,
    /// `GM` names another game.
    #[error("GM is {value:?}, which is not Go (1)")]
    #[non_exhaustive]
    NotGo {
        /// What the file has.
        value: String,
    },
    /// The file ends inside a value, or a value runs on over the next move or set-up.
    #[error("this value has no closing \"]\"")]
    UnclosedValue,
    /// A word has no value after it.
    #[error(
        "{word:?} has no value in brackets; if it is part of a text, write \"]\" there as \"\\]\""
    )]
    #[non_exhaustive]
    NoValue {
        /// The word.
        word: String,
    },
    /// A character stands where the format allows none.
    #[error("unexpected {character:?}; if it is part of a text, write \"]\" there as \"\\]\"")]
    #[non_exhaustive]
    Unexpected {
        /// The character.
        character: char,
    },
    /// A node is in no variation, so the order of play is unknown.
    #[error("this node is outside the game's variations: a parenthesis is missing or misplaced")]
    StrayNode,
    /// A game's first node comes again in the course of play, so two games may be run together.
    #[error("{property} comes again, as if a new game began: a \")\" or \"(\" may be missing")]
    #[non_exhaustive]
    SecondRoot {
        /// The property that is repeated.
        property: &'static str,
    },
    /// A value is not of its property's kind.
    #[error("{property} needs {}, not {value:?}", expected(.property))]
    #[non_exhaustive]
    BadValue {
        /// The property.
        property: &'static str,
        /// What it holds.
        value: String,
    },
    /// A property that decides the game has two different values.
    #[error("{property} is given twice, with different values")]
    #[non_exhaustive]
    Conflict {
        /// The property, such as `KM`.
        property: &'static str,
    },
    /// `SZ` is too small or too large.
    #[error("{error}")]
    #[non_exhaustive]
    Size {
        /// What is wrong with it.
        error: SizeError,
    },
    /// A set-up stone is off the board.
    #[error("the set-up point {point:?} is off the {size} board")]
    #[non_exhaustive]
    SetupOffBoard {
        /// The point, as SGF writes it.
        point: String,
        /// The board.
        size: Size,
    },
    /// One node sets a point up in two ways.
    #[error("{point:?} is set up in two ways in one node")]
    #[non_exhaustive]
    SetupTwice {
        /// The point, as SGF writes it.
        point: String,
    },
}

/// A defect that was read past, and where it first occurs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// Where the defect is. A defect of the whole file is at its start.
    pub place: Place,
    /// What the defect is.
    pub defect: Defect,
}

/// A fault that leaves the game with one reading. Quoted text is cut short.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Defect {
    /// Nothing names a known encoding, and the text is not all ASCII.
    #[error("no CA names a known encoding, so {encoding} was guessed; if that is wrong, {CURE}")]
    #[non_exhaustive]
    GuessedEncoding {
        /// The encoding that was used, by its name on the web.
        encoding: &'static str,
    },
    /// The text was read in the legacy encoding that `CA` names, though it is also valid UTF-8.
    #[error("the text was read as {declared}, as CA says, but looks like UTF-8; if it is, {CURE}")]
    #[non_exhaustive]
    ReallyUtf8 {
        /// The encoding that `CA` names.
        declared: &'static str,
    },
    /// Some bytes are no characters, and became U+FFFD.
    #[error("some text is not valid {encoding}, and became U+FFFD; {CURE}")]
    #[non_exhaustive]
    DamagedText {
        /// The encoding that was used, by its name on the web.
        encoding: &'static str,
    },
    /// The game starts with no `(`.
    #[error("the \"(\" that opens the game is missing")]
    Unopened,
    /// A node starts with no `;`.
    #[error("a \";\" is missing")]
    MissingSemicolon,
    /// The game ends with no `)`.
    #[error("the game has no closing \")\"; the file may be cut short")]
    Unclosed,
    /// A value holds what looks like the start of a property, which was read as text.
    #[error(
        "this value may have lost its \"]\": what looks like a property in it was read as text"
    )]
    OpenBracket,
    /// A property's name has small letters where capitals belong.
    #[error("a property's name is not in capitals")]
    LowerCaseName,
    /// `\n` or `\r` stands between properties, as if copied from JSON.
    #[error("a line end is written as \\n or \\r")]
    EscapedLineEnd,
    /// Text follows the game that is not another game.
    #[error("the text after the game was ignored")]
    TrailingText,
    /// The file is a collection.
    #[error("the file holds more games; only the first was read")]
    MoreGames,
    /// The komi is in another unit than points.
    #[error("the komi {value:?} was read as {komi} points")]
    #[non_exhaustive]
    KomiUnit {
        /// What the file has.
        value: String,
        /// What it was read as.
        komi: HalfPoints,
    },
    /// Fox wrote `KM[0]` for an even game, which it does when the komi is the usual one.
    #[error("Fox writes KM[0] for an even game's usual komi, so it was read as {komi} points")]
    #[non_exhaustive]
    FoxKomi {
        /// What it was read as.
        komi: HalfPoints,
    },
    /// A property that no move depends on has a value that cannot be read.
    #[error("{property} was ignored: {value:?} cannot be read")]
    #[non_exhaustive]
    Ignored {
        /// The property, such as `KM`.
        property: &'static str,
        /// What the file has.
        value: String,
    },
    /// `RU` names no preset.
    #[error("the rules {value:?} are not known")]
    #[non_exhaustive]
    UnknownRules {
        /// What the file has.
        value: String,
    },
    /// `RU` was changed after Hoshi wrote the file, and overrules the private property.
    #[error("HOSHI was ignored: it is out of date, since RU names other rules")]
    StaleRules,
    /// `HA` is not borne out by Black's stones.
    #[error("HA is {handicap}, but Black starts with {stones} stones")]
    #[non_exhaustive]
    HandicapStones {
        /// What `HA` says.
        handicap: u8,
        /// How many Black has.
        stones: usize,
    },
}

fn expected(property: &str) -> &'static str {
    match property {
        "B" | "W" => "a point like \"pd\", or nothing for a pass",
        "SZ" => "a size like 19 or 9:13",
        _ => "a point like \"pd\", or a rectangle like \"aa:cc\"",
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.defect)
    }
}
