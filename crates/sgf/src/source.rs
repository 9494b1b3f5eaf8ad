//! A file's text while it is read: the values found in it, and the places of its faults.

use std::mem::discriminant;

use crate::{Cause, Defect, Limit, Place, ReadError, Warning};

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
    /// Whether a `(` comes just before its node.
    pub(crate) branches: bool,
}

/// A file's text, which turns byte offsets into places and gathers warnings.
pub(crate) struct Source<'a> {
    pub(crate) text: &'a str,
    warnings: Vec<Warning>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, warnings: Vec::new() }
    }

    pub(crate) fn error(&self, at: usize, cause: Cause) -> ReadError {
        ReadError { place: self.place(at), cause, encoding: None }
    }

    /// Fails if `count` is over a limit.
    pub(crate) fn limit(&self, at: usize, count: usize, limit: Limit) -> Result<(), ReadError> {
        if count > limit.most() { Err(self.error(at, Cause::Limit { limit })) } else { Ok(()) }
    }

    /// Keeps the first warning of each kind, which bounds their number and the search for places.
    pub(crate) fn warn(&mut self, at: usize, defect: Defect) {
        let same_kind = |earlier: &Warning| match (&earlier.defect, &defect) {
            (Defect::Ignored { property: one, .. }, Defect::Ignored { property: other, .. }) => {
                one == other
            }
            (one, other) => discriminant(one) == discriminant(other),
        };
        if !self.warnings.iter().any(same_kind) {
            self.warnings.push(Warning { place: self.place(at), defect });
        }
    }

    pub(crate) fn into_warnings(mut self) -> Vec<Warning> {
        self.warnings.sort_by_key(|warning| (warning.place.line, warning.place.column));
        self.warnings
    }

    fn place(&self, at: usize) -> Place {
        let before = self.text.get(..at).unwrap_or(self.text);
        let line_ends = before.matches(['\r', '\n']).count() - before.matches("\r\n").count();
        let line = before.rsplit(['\r', '\n']).next().unwrap_or_default();
        Place { line: line_ends + 1, column: line.chars().count() + 1 }
    }
}
