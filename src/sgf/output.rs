//! What is printed. A file's name and text are a stranger's, and must not steer the terminal.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

/// The outcome for one file. Its fields are its JSON.
pub trait Report: Serialize {
    /// For people. The first follows the file's name.
    fn lines(&self) -> Vec<String>;

    fn is_well(&self) -> bool {
        true
    }
}

/// Prints what concerns one file.
pub struct Output<'a> {
    file: Cow<'a, str>,
    json: bool,
}

#[derive(Serialize)]
struct JsonLine<'a, T> {
    file: &'a str,
    #[serde(flatten)]
    fields: T,
}

impl<'a> Output<'a> {
    pub fn new(path: &'a Path, json: bool) -> Self {
        Self { file: path.to_string_lossy(), json }
    }

    pub fn report(&self, report: &impl Report) -> io::Result<()> {
        if self.json {
            return self.json_line(report);
        }
        let lines: Vec<_> = report.lines().iter().map(|line| harmless(line)).collect();
        writeln!(io::stdout(), "{}: {}", harmless(&self.file), lines.join("\n"))
    }

    pub fn error(&self, error: &anyhow::Error) -> io::Result<()> {
        if self.json {
            return self.json_line(serde_json::json!({ "error": format!("{error:#}") }));
        }
        print_error(&format!("{}: {error:#}", self.file));
        Ok(())
    }

    pub fn warning(&self, warning: &str) {
        print_error(&format!("{}: warning: {warning}", self.file));
    }

    fn json_line(&self, fields: impl Serialize) -> io::Result<()> {
        let line = serde_json::to_string(&JsonLine { file: &self.file, fields })?;
        writeln!(io::stdout(), "{}", harmless(&line))
    }
}

pub fn print_error(text: &str) {
    // With standard error closed, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "hoshi: {}", harmless(text));
}

/// Escapes controls, line separators and changes of writing direction. The escapes are JSON's, so
/// a line of JSON keeps its meaning.
fn harmless(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if crate::terminal::is_unsafe(character) {
            safe.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            safe.push(character);
        }
    }
    safe
}
