//! Reading a command's words back.

use redis::{Arg, Cmd};

pub(crate) fn word(command: &Cmd, index: usize) -> Option<&[u8]> {
    match command.args_iter().nth(index)? {
        Arg::Simple(bytes) => Some(bytes),
        _ => None,
    }
}

pub(crate) fn first_key(command: &Cmd) -> Option<&[u8]> {
    match word(command, 0)? {
        b"EVALSHA" if word(command, 2)? != b"0" => word(command, 3),
        b"EVALSHA" | b"SCRIPT" | b"INFO" => None,
        _ => word(command, 1),
    }
}
