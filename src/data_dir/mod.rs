//! The folder in which `hoshi dev` keeps its stores.

mod redis;

use std::fs::{File, TryLockError};
use std::path::{self, Path};

use anyhow::{Context, Result, bail};

pub use self::redis::PrivateRedis;

/// The socket of the folder's Redis, unless that path is too long for one.
pub const SOCKET: &str = "redis.sock";
pub const ARCHIVE: &str = "archive.db";

/// The URL of a file, for SQLite or for a Redis socket.
pub fn url(scheme: &str, file: &Path) -> Result<String> {
    let escape = |&byte: &u8| match byte {
        b'/' | b'.' | b'-' | b'_' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let path: String =
        path::absolute(file)?.as_os_str().as_encoded_bytes().iter().map(escape).collect();
    Ok(format!("{scheme}://{path}"))
}

/// Keeps any other process from running the folder's Redis. The system lets go of the lock however
/// this one ends.
pub fn lock(data_dir: &Path) -> Result<File> {
    let path = data_dir.join("lock");
    let file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => bail!(
            "the data folder {} is in use by another `hoshi dev`: stop that, or choose another with --data-dir",
            data_dir.display()
        ),
        Err(TryLockError::Error(error)) => {
            Err(error).with_context(|| format!("cannot lock {}", path.display()))
        }
    }
}
