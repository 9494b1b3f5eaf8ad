//! The line that the player is typing.

use termion::event::Key;

/// Room for the longest complaint.
const LONGEST: usize = 2100;

#[derive(Default)]
pub struct Line {
    pub before_cursor: String,
    pub after_cursor: String,
    last: String,
}

impl Line {
    pub fn is_empty(&self) -> bool {
        self.before_cursor.is_empty() && self.after_cursor.is_empty()
    }

    /// Returns the line when it is entered.
    pub fn press(&mut self, key: Key) -> Option<String> {
        let Self { before_cursor: before, after_cursor: after, last } = self;
        match key {
            Key::Char('\n') => {
                *last = std::mem::take(before) + &std::mem::take(after);
                return Some(last.clone());
            }
            Key::Char(typed)
                if !typed.is_control() && before.chars().chain(after.chars()).count() < LONGEST =>
            {
                before.push(typed);
            }
            Key::Backspace | Key::Ctrl('h') => drop(before.pop()),
            Key::Delete if !after.is_empty() => drop(after.remove(0)),
            Key::Left => after.insert(0, before.pop()?),
            Key::Right if !after.is_empty() => before.push(after.remove(0)),
            Key::Home | Key::Ctrl('a') => *after = std::mem::take(before) + after,
            Key::End | Key::Ctrl('e') => before.push_str(&std::mem::take(after)),
            Key::Ctrl('w') => {
                before.truncate(before.trim_end().rfind(' ').map_or(0, |space| space + 1))
            }
            Key::Ctrl('u') => before.clear(),
            Key::Up => (*before, *after) = (last.clone(), String::new()),
            Key::Down | Key::Esc => (*before, *after) = Default::default(),
            _ => {}
        }
        None
    }
}
