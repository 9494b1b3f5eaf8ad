//! Standard input, read on a thread of its own.

use std::io::{self, BufRead, Read};

use termion::event::Key;
use tokio::sync::mpsc;

const ESCAPE: u8 = 0x1b;
const LONGEST_SEQUENCE: usize = 32;

pub enum Input {
    Key(Key),
    Line(String),
}

/// The channel closes at the end of input, and at Ctrl-C or Ctrl-D.
pub fn read(by_line: bool) -> mpsc::Receiver<Input> {
    let (sender, receiver) = mpsc::channel(64);
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        if by_line {
            let mut lines = input.lines().map_while(Result::ok);
            return lines.try_for_each(|line| sender.blocking_send(Input::Line(line))).ok();
        }
        let keys = std::iter::from_fn(|| key(&mut input));
        let mut keys = keys.take_while(|key| !matches!(key, Key::Ctrl('c' | 'd')));
        keys.try_for_each(|key| sender.blocking_send(Input::Key(key))).ok()
    });
    receiver
}

/// termion's own reader panics on some sequences that terminals send. `Null` is any other key.
fn key(input: &mut impl BufRead) -> Option<Key> {
    let is_alone = input.fill_buf().ok()?.len() == 1;
    let mut bytes = Read::bytes(input).map_while(Result::ok);
    Some(match bytes.next()? {
        ESCAPE if is_alone => Key::Esc,
        ESCAPE => sequence(bytes),
        b'\r' | b'\n' => Key::Char('\n'),
        0x7f => Key::Backspace,
        control @ 1..=26 => Key::Ctrl(char::from(b'a' + control - 1)),
        first => {
            let length = first.leading_ones().clamp(1, 4) as usize;
            let encoded: Vec<_> = std::iter::once(first).chain(bytes).take(length).collect();
            let text = str::from_utf8(&encoded).unwrap_or_default();
            text.chars().next().map_or(Key::Null, Key::Char)
        }
    })
}

fn sequence(mut bytes: impl Iterator<Item = u8>) -> Key {
    if !matches!(bytes.next(), Some(b'[' | b'O')) {
        return Key::Null;
    }
    let mut numbers = Vec::new();
    let last = bytes.take(LONGEST_SEQUENCE).find(|&byte| {
        numbers.push(byte);
        (b'@'..=b'~').contains(&byte)
    });
    match (last, &numbers[..]) {
        (Some(b'A'), _) => Key::Up,
        (Some(b'B'), _) => Key::Down,
        (Some(b'C'), _) => Key::Right,
        (Some(b'D'), _) => Key::Left,
        (Some(b'H'), _) | (_, b"1~" | b"7~") => Key::Home,
        (Some(b'F'), _) | (_, b"4~" | b"8~") => Key::End,
        (_, b"3~") => Key::Delete,
        (_, b"5~") => Key::PageUp,
        (_, b"6~") => Key::PageDown,
        _ => Key::Null,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_read_and_strange_sequences_passed_over() {
        let mut input = "d\x1b[27;5;1078~碁\x1b[5~\x1bOD\x17\r\x1b".as_bytes();
        let keys: Vec<_> = std::iter::from_fn(|| key(&mut input)).collect();
        let (typed, word) = (Key::Char, Key::Ctrl('w'));
        assert_eq!(
            keys,
            [
                typed('d'),
                Key::Null,
                typed('碁'),
                Key::PageUp,
                Key::Left,
                word,
                typed('\n'),
                Key::Esc
            ]
        );
    }
}
