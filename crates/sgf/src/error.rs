use std::fmt;

use hoshi_go::{HalfPoints, Size, SizeError};

/// A place in a file's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The line, from 1. LF, CR and CR LF each end one.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
}

/// Why a file cannot be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
#[non_exhaustive]
pub struct ReadError {
    /// Where the fault is. A fault of the whole file is at its start.
    pub place: Place,
    /// What the fault is.
    pub cause: Cause,
}

/// A fault that leaves a file with no reading, or with several. Quoted text is cut short.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// A limit is exceeded.
    #[error("the file has more than {most} {of}")]
    Limit {
        /// The limit.
        most: usize,
        /// What it counts.
        of: &'static str,
    },
    /// Nothing in the file opens a game.
    #[error("no SGF game was found: one starts with \"(;\"")]
    NoGame,
    /// `GM` names another game.
    #[error("GM is {0:?}, which is not Go (1)")]
    NotGo(String),
    /// The file ends inside a value, or a value runs on over the next move or set-up.
    #[error("this value has no closing \"]\"")]
    UnclosedValue,
    /// A word has no value after it.
    #[error(
        "{0:?} has no value in brackets; if it is part of a text, write \"]\" there as \"\\]\""
    )]
    NoValue(String),
    /// A character stands where the format allows none.
    #[error("unexpected {0:?}; if it is part of a text, write \"]\" there as \"\\]\"")]
    Unexpected(char),
    /// A node is in no variation, so the order of play is unknown.
    #[error("this node is outside the game's variations: a parenthesis is missing or misplaced")]
    StrayNode,
    /// A value is not of its property's kind.
    #[error("{property} needs {expected}, not {value:?}")]
    BadValue {
        /// The property.
        property: &'static str,
        /// What it takes.
        expected: &'static str,
        /// What it holds.
        value: String,
    },
    /// A property that decides the game has two different values.
    #[error("{0} is given twice, with different values")]
    Conflict(&'static str),
    /// `SZ` is too small or too large.
    #[error(transparent)]
    Size(SizeError),
    /// A set-up stone is off the board.
    #[error("the set-up point {0:?} is off the {1} board")]
    SetupOffBoard(String, Size),
    /// One node sets a point up in two ways.
    #[error("{0:?} is set up in two ways in one node")]
    SetupTwice(String),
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
    /// `CA` is missing or wrong, and the text is not UTF-8.
    #[error("CA does not give the encoding; the text was taken to be {0}")]
    GuessedEncoding(&'static str),
    /// `CA` names a legacy encoding, but the text is UTF-8.
    #[error("CA names {0}, but the text is UTF-8")]
    ReallyUtf8(&'static str),
    /// Some bytes are no characters, and became U+FFFD.
    #[error("some text is not valid {0}")]
    DamagedText(&'static str),
    /// The game starts with no `(`.
    #[error("the \"(\" that opens the game is missing")]
    Unopened,
    /// A node starts with no `;`.
    #[error("a \";\" is missing")]
    MissingSemicolon,
    /// The game ends with no `)`.
    #[error("the game has no closing \")\"; the file may be cut short")]
    Unclosed,
    /// A property's name has no capital letter.
    #[error("a property's name is in lower case")]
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
    #[error("the komi {0:?} was read as {1} points")]
    KomiUnit(String, HalfPoints),
    /// A property that no move depends on has a value that cannot be read.
    #[error("{0} was ignored: {1:?} cannot be read")]
    Ignored(&'static str, String),
    /// `RU` names no preset.
    #[error("the rules {0:?} are not known")]
    UnknownRules(String),
    /// `HA` is not borne out by Black's stones.
    #[error("HA is {0}, but Black starts with {1} stones")]
    HandicapStones(u8, usize),
}

impl Place {
    pub(crate) const START: Self = Self { line: 1, column: 1 };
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
