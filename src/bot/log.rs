//! The bot's account of its games, on standard output.

use std::io::{self, Write};

use crate::client::text;

/// Prints a line, which may hold text from an opponent or an engine.
pub fn log(line: &str) {
    // The games go on even if nobody reads this.
    let _ = writeln!(io::stdout(), "{}", text::sanitize(line));
}
