//! Reading a command's words back, to find the slot that it belongs to.

use redis::{Arg, Cmd};

/// One of the command's words. Its name is word 0.
pub(crate) fn word(command: &Cmd, index: usize) -> Option<&[u8]> {
    match command.args_iter().nth(index)? {
        Arg::Simple(bytes) => Some(bytes),
        _ => None,
    }
}

/// The key that decides where the command goes, if it has one.
pub(crate) fn first_key(command: &Cmd) -> Option<&[u8]> {
    match word(command, 0)? {
        b"EVALSHA" if word(command, 2)? != b"0" => word(command, 3),
        b"EVALSHA" | b"SCRIPT" | b"INFO" => None,
        _ => word(command, 1),
    }
}

/// The part of one of our keys that decides its slot: what its first braces hold, or else all.
pub(crate) fn tag(key: &[u8]) -> &[u8] {
    key.split(|byte| b"{}".contains(byte)).nth(1).unwrap_or(key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_braces_decide_a_slot() {
        assert_eq!(tag(b"hoshi:match:{s7}:player:{s8}"), b"s7");
        assert_eq!(tag(b"hoshi:match:shards"), b"hoshi:match:shards");
    }
}
