//! The syntax of a game tree, checked in one loop.
//!
//! The main line is everything before the first `)`, so no tree is built and nesting is a counter.

use crate::collection::{closes_too_often, drop_next_game, first_node};
use crate::frame::{find_game, find_move, is_blank, leading_name, raw_value};
use crate::names::{self, is_move};
use crate::source::{Source, Value};
use crate::swallowed::{Swallowed, swallowed};
use crate::text::excerpt;
use crate::{Cause, Defect, Limit, ReadError};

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
        branch: 0,
        main_line_end: None,
        values: Vec::new(),
    };
    parser.game()?;
    drop_next_game(parser.source, &mut parser.values, parser.depth > 0)?;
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
    /// The main line's last node that follows a `(`.
    branch: usize,
    /// The offset after the first `)`.
    main_line_end: Option<usize>,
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
                _ => return Err(self.source.error(self.at, Cause::Unexpected { character: next })),
            }
            if self.depth == 0 {
                return Ok(());
            }
        }
        self.source.warn(self.at, Defect::Unclosed);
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
        self.source.limit(at, self.depth, Limit::Depth)
    }

    fn close(&mut self) {
        self.at += 1;
        self.last = Last::Close;
        self.depth = self.depth.saturating_sub(1);
        self.main_line_end.get_or_insert(self.at);
    }

    fn node(&mut self) -> Result<(), ReadError> {
        if self.last == Last::Close {
            return Err(self.source.error(self.at, Cause::StrayNode));
        }
        self.nodes += 1;
        if self.last == Last::Open && self.main_line_end.is_none() {
            self.branch = self.nodes;
        }
        self.last = Last::Node;
        self.source.limit(self.at, self.nodes, Limit::Nodes)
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
            return Err(self.source.error(start, Cause::NoValue { word: excerpt(word) }));
        }
        let name = self.kept_name(word, start).filter(|_| self.main_line_end.is_none());
        let mut listed = false;
        while self.peek() == Some('[') {
            let at = self.at;
            let raw = self.value()?;
            if let Some(name) = name {
                let (node, branches) = (self.nodes, self.nodes == self.branch);
                self.values.push(Value { name, raw, at, node, listed, branches });
                self.source.limit(at, self.values.len(), Limit::Values)?;
            }
            listed = true;
        }
        Ok(())
    }

    fn kept_name(&mut self, word: &str, at: usize) -> Option<&'static str> {
        let name = names::known(word);
        let is_misspelt = name.is_some_and(|name| !names::is_standard(word, name));
        if is_misspelt || !word.contains(char::is_uppercase) {
            self.source.warn(at, Defect::LowerCaseName);
        }
        name.filter(|name| names::is_kept(name))
    }

    fn value(&mut self) -> Result<&'a str, ReadError> {
        let unclosed = || self.source.error(self.at, Cause::UnclosedValue);
        let raw = raw_value(&self.rest()[1..]).ok_or_else(unclosed)?;
        match swallowed(raw) {
            Some(Swallowed::Surely) => return Err(unclosed()),
            Some(Swallowed::Perhaps) => self.source.warn(self.at, Defect::OpenBracket),
            None => {}
        }
        self.at += raw.len() + 2;
        Ok(raw)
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
        if let Some(at) = self.cut_off(next_game) {
            return Err(self.source.error(at, Cause::StrayNode));
        }
        if !between.is_empty() {
            self.source.warn(self.at, Defect::TrailingText);
        }
        if let Some(at) = next_game {
            self.source.warn(self.at + at, Defect::MoreGames);
        }
        Ok(())
    }

    /// Where the main line seems to go on, after a stray `)` that is followed by a `(`.
    fn cut_off(&self, next_game: Option<usize>) -> Option<usize> {
        let rest = self.rest();
        let mut moves = self.values.iter().filter(|value| is_move(value.name));
        let mover = |tree| first_node(tree).find(|name| is_move(name));
        if let Some(at) = next_game
            && !first_node(&rest[at..]).any(names::is_root)
        {
            // A game of its own would have a root, or at least start with Black.
            let answers = mover(&rest[at..]) == Some("W")
                && moves.next_back().is_some_and(|last| last.name == "B");
            return (answers || closes_too_often(rest)).then_some(self.at + at);
        }
        // True variations start with the same colour.
        let after = self.source.text[self.main_line_end?..].trim_start_matches(is_blank);
        let first = moves.find(|value| value.node >= self.branch)?;
        let differs = after.starts_with('(') && mover(after).is_some_and(|it| it != first.name);
        (differs && rest.starts_with(')')).then_some(self.source.text.len() - after.len())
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
