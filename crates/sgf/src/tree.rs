//! The syntax of a game tree, checked in one loop.
//!
//! The main line is everything before the first `)`, so no tree is built and nesting is a counter.

use crate::frame::{find_game, find_move, is_blank, leading_name, swallowed_bracket};
use crate::limits::{MAX_DEPTH, MAX_NODES, MAX_VALUES};
use crate::source::Source;
use crate::text::excerpt;
use crate::{Cause, Defect, ReadError, rules};

/// The properties that a record is made of. The rest are checked for syntax and dropped.
const KEPT: &[&str] = &[
    "B",
    "W",
    "BL",
    "WL",
    "OB",
    "OW",
    "AB",
    "AW",
    "AE",
    "PL",
    "TB",
    "TW",
    "GM",
    "FF",
    "AP",
    "SZ",
    "KM",
    "KO",
    "HA",
    "RU",
    "PB",
    "PW",
    "BR",
    "WR",
    "DT",
    "RD",
    "EV",
    "TE",
    "PC",
    "GN",
    "RE",
    "TM",
    "OT",
    rules::PROPERTY,
];

/// One value of a property on the main line.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    pub(crate) name: &'static str,
    /// The text between the brackets, with its escapes.
    pub(crate) raw: &'a str,
    /// The offset of the `[`.
    pub(crate) at: usize,
    /// Which node it is in, from 1.
    pub(crate) node: usize,
    /// Whether it follows another value with no name between them.
    pub(crate) listed: bool,
}

/// The values on the main line of the first game, in order.
pub(crate) fn main_line<'a>(source: &mut Source<'a>) -> Result<Vec<Value<'a>>, ReadError> {
    let text = source.text;
    let start = find_game(text).ok_or_else(|| source.error(0, Cause::NoGame))?;
    if let Some(at) = find_move(&text[..start]) {
        return Err(source.error(at, Cause::StrayNode));
    }
    let mut parser = Parser {
        source,
        at: start,
        last: Last::Open,
        depth: 0,
        nodes: 0,
        on_main_line: true,
        values: Vec::new(),
    };
    parser.game()?;
    parser.trailer()?;
    Ok(parser.values)
}

/// The last piece of structure that was passed.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Open,
    Node,
    Close,
}

struct Parser<'s, 'a> {
    source: &'s mut Source<'a>,
    at: usize,
    last: Last,
    depth: usize,
    nodes: usize,
    on_main_line: bool,
    values: Vec<Value<'a>>,
}

impl<'a> Parser<'_, 'a> {
    fn game(&mut self) -> Result<(), ReadError> {
        if self.peek() != Some('(') {
            self.source.warn(self.at, Defect::Unopened);
            self.depth = 1;
        }
        while let Some(next) = self.peek() {
            match next {
                '(' => self.open()?,
                ')' => self.close(),
                ';' => {
                    self.node()?;
                    self.at += 1;
                }
                _ if next.is_ascii_alphabetic() => self.property()?,
                _ => return Err(self.source.error(self.at, Cause::Unexpected(next))),
            }
            if self.depth == 0 {
                return Ok(());
            }
        }
        self.source.warn(self.at, Defect::Unclosed);
        self.drop_next_game();
        Ok(())
    }

    fn open(&mut self) -> Result<(), ReadError> {
        let at = self.at;
        self.at += 1;
        // An empty pair is no variation, and must not end the main line.
        if self.peek() == Some(')') {
            self.at += 1;
            return Ok(());
        }
        self.last = Last::Open;
        self.depth += 1;
        self.source.limit(at, self.depth, MAX_DEPTH, "levels of nesting")
    }

    fn close(&mut self) {
        self.at += 1;
        self.last = Last::Close;
        self.depth = self.depth.saturating_sub(1);
        self.on_main_line = false;
    }

    fn node(&mut self) -> Result<(), ReadError> {
        if self.last == Last::Close {
            return Err(self.source.error(self.at, Cause::StrayNode));
        }
        self.last = Last::Node;
        self.nodes += 1;
        self.source.limit(self.at, self.nodes, MAX_NODES, "nodes")
    }

    fn property(&mut self) -> Result<(), ReadError> {
        let start = self.at;
        let word = leading_name(self.rest());
        if self.last != Last::Node {
            self.node()?;
            self.source.warn(start, Defect::MissingSemicolon);
        }
        self.at += word.len();
        if self.peek() != Some('[') {
            return Err(self.source.error(start, Cause::NoValue(excerpt(word))));
        }
        let name = self.kept_name(word, start).filter(|_| self.on_main_line);
        let mut listed = false;
        while self.peek() == Some('[') {
            let at = self.at;
            let raw = self.value()?;
            if let Some(name) = name {
                self.values.push(Value { name, raw, at, node: self.nodes, listed });
                self.source.limit(at, self.values.len(), MAX_VALUES, "values on its main line")?;
            }
            listed = true;
        }
        Ok(())
    }

    /// Before FF[4] a name could be padded with small letters: `KoMi` is `KM`.
    fn kept_name(&mut self, word: &str, at: usize) -> Option<&'static str> {
        if !word.bytes().any(|byte| byte.is_ascii_uppercase()) {
            self.source.warn(at, Defect::LowerCaseName);
            return KEPT.iter().copied().find(|name| name.eq_ignore_ascii_case(word));
        }
        let short: String = word.chars().filter(|letter| !letter.is_ascii_lowercase()).collect();
        KEPT.iter().copied().find(|&name| name == short)
    }

    fn value(&mut self) -> Result<&'a str, ReadError> {
        let inside = &self.rest()[1..];
        let mut escaped = false;
        let end = inside.bytes().position(|byte| {
            let closes = byte == b']' && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        });
        match end.map(|end| &inside[..end]) {
            Some(raw) if swallowed_bracket(raw).is_none() => {
                self.at += raw.len() + 2;
                Ok(raw)
            }
            _ => Err(self.source.error(self.at, Cause::UnclosedValue)),
        }
    }

    /// In a collection, a game with no `)` would take the next game for its continuation.
    fn drop_next_game(&mut self) {
        let is_move = |value: &Value| matches!(value.name, "B" | "W");
        let Some(first_move) = self.values.iter().find(|value| is_move(value)) else { return };
        let is_root = |value: &&Value| {
            value.node > first_move.node && matches!(value.name, "GM" | "FF" | "SZ")
        };
        if let Some(&root) = self.values.iter().find(is_root) {
            self.source.warn(root.at, Defect::MoreGames);
            self.values.retain(|value| value.node < root.node);
        }
    }

    fn trailer(&mut self) -> Result<(), ReadError> {
        self.peek();
        let rest = self.rest();
        let next_game = find_game(rest).filter(|&at| rest[at..].starts_with('('));
        let between = &rest[..next_game.unwrap_or(rest.len())];
        // Moves out here mean that a stray ")" ended the game early.
        if let Some(at) = find_move(between) {
            return Err(self.source.error(self.at + at, Cause::StrayNode));
        }
        if !between.is_empty() {
            self.source.warn(self.at, Defect::TrailingText);
        }
        if let Some(at) = next_game {
            self.source.warn(self.at + at, Defect::MoreGames);
        }
        Ok(())
    }

    /// Skips blanks, and gives the character after them.
    fn peek(&mut self) -> Option<char> {
        loop {
            let rest = self.rest().trim_start_matches(is_blank);
            self.at = self.source.text.len() - rest.len();
            if !rest.starts_with("\\n") && !rest.starts_with("\\r") {
                return rest.chars().next();
            }
            self.source.warn(self.at, Defect::EscapedLineEnd);
            self.at += 2;
        }
    }

    fn rest(&self) -> &'a str {
        &self.source.text[self.at..]
    }
}
