//! Standard input, read on a thread of its own.

use std::io;

use termion::event::Key;
use termion::input::TermRead;
use tokio::sync::mpsc;

pub enum Input {
    Key(Key),
    Line(String),
}

/// The channel closes at the end of input, and at Ctrl-C or Ctrl-D.
pub fn read(by_line: bool) -> mpsc::Receiver<Input> {
    let (sender, receiver) = mpsc::channel(64);
    std::thread::spawn(move || {
        if by_line {
            let mut lines = io::stdin().lines().map_while(Result::ok);
            return lines.try_for_each(|line| sender.blocking_send(Input::Line(line))).ok();
        }
        let keys = io::stdin().keys().map_while(Result::ok);
        let mut keys = keys.take_while(|key| !matches!(key, Key::Ctrl('c' | 'd')));
        keys.try_for_each(|key| sender.blocking_send(Input::Key(key))).ok()
    });
    receiver
}
