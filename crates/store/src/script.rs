//! Builds Lua scripts that write all or nothing.
//!
//! Redis does not roll a script back, so one that fails after its first write leaves half a change.
//! A script that is built here does not write by `redis.call`. It calls `write`, which checks that
//! the command will succeed and queues it, and the queue is run once the script's body has returned.

use redis::Script;

const WRITE_LUA: &str = include_str!("script.lua");

/// Makes a script of `body`, which can call `write(COMMAND, KEY, ...)`. That returns nothing, and
/// the body's reads do not see its effect.
///
/// `flags` are Redis's script flags. With none, a full Redis refuses the script before it starts.
/// With `allow-oom` it runs all the same, and with `no-writes` it only reads, and has no `write`.
pub fn script(flags: &str, body: &str) -> Script {
    Script::new(&if flags.contains("no-writes") {
        format!("#!lua flags={flags}\n{body}")
    } else {
        format!("#!lua flags={flags}\n{WRITE_LUA}\nreturn atomically(function()\n{body}\nend)")
    })
}
