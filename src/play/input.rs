//! Reads standard input on a thread of its own.

use std::io;

use crossterm::event::{self, KeyCode, KeyModifiers};
use tokio::sync::mpsc;

/// What the player has typed: single keys in a terminal, and whole lines otherwise.
pub enum Input {
    Key(Key),
    Line(String),
}

/// A key that was pressed alone or with Shift, or a letter with Ctrl.
#[derive(Clone, Copy)]
pub enum Key {
    Plain(KeyCode),
    Ctrl(char),
}

/// Starts to read. The channel closes at the end of input, and at Ctrl-C or Ctrl-D.
pub fn read(by_line: bool) -> mpsc::Receiver<Input> {
    let (sender, receiver) = mpsc::channel(64);
    std::thread::spawn(move || {
        if by_line {
            let mut lines = io::stdin().lines().map_while(Result::ok);
            return lines.try_for_each(|line| sender.blocking_send(Input::Line(line))).ok();
        }
        loop {
            let Some(pressed) = event::read().ok()?.as_key_press_event() else { continue };
            let key = match (pressed.modifiers, pressed.code) {
                (KeyModifiers::CONTROL, KeyCode::Char('c' | 'd')) => return None,
                // Pasted text may end its lines with a line feed.
                (KeyModifiers::CONTROL, KeyCode::Char('j')) => Key::Plain(KeyCode::Enter),
                (KeyModifiers::CONTROL, KeyCode::Char(letter)) => Key::Ctrl(letter),
                (KeyModifiers::NONE | KeyModifiers::SHIFT, code) => Key::Plain(code),
                _ => continue,
            };
            sender.blocking_send(Input::Key(key)).ok()?;
        }
    });
    receiver
}
