//! Edits the line that the player is typing.

use crossterm::event::KeyCode;

use super::input::Key::{self, Ctrl, Plain};

/// Room for the longest complaint.
const LONGEST: usize = 2100;

/// The text on each side of the cursor, and the line that was last entered.
#[derive(Default)]
pub struct LineEditor {
    pub before_cursor: String,
    pub after_cursor: String,
    last: String,
}

impl LineEditor {
    pub fn is_empty(&self) -> bool {
        self.before_cursor.is_empty() && self.after_cursor.is_empty()
    }

    /// Returns the line when it is entered.
    pub fn press(&mut self, key: Key) -> Option<String> {
        let Self { before_cursor: before, after_cursor: after, last } = self;
        match key {
            Plain(KeyCode::Enter) => {
                *last = std::mem::take(before) + &std::mem::take(after);
                return Some(last.clone());
            }
            Plain(KeyCode::Char(typed))
                if !typed.is_control() && before.chars().chain(after.chars()).count() < LONGEST =>
            {
                before.push(typed);
            }
            Plain(KeyCode::Backspace) | Ctrl('h') => drop(before.pop()),
            Plain(KeyCode::Delete) if !after.is_empty() => drop(after.remove(0)),
            Plain(KeyCode::Left) => after.insert(0, before.pop()?),
            Plain(KeyCode::Right) if !after.is_empty() => before.push(after.remove(0)),
            Plain(KeyCode::Home) | Ctrl('a') => *after = std::mem::take(before) + after,
            Plain(KeyCode::End) | Ctrl('e') => before.push_str(&std::mem::take(after)),
            Ctrl('w') => before.truncate(before.trim_end().rfind(' ').map_or(0, |space| space + 1)),
            Ctrl('u') => before.clear(),
            Plain(KeyCode::Up) => (*before, *after) = (last.clone(), String::new()),
            Plain(KeyCode::Down) | Plain(KeyCode::Esc) => (*before, *after) = Default::default(),
            _ => {}
        }
        None
    }
}
