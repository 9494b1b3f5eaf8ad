//! Ids are random or digests, so that none tells when it was made or what it belongs with.

use sha2::{Digest, Sha256};

/// The number of hexadecimal digits in an id.
pub const LENGTH: usize = 20;

/// A new id.
pub fn random() -> String {
    hex::encode(rand::random::<[u8; LENGTH / 2]>())
}

/// Whether a text has the form of an id.
pub fn is_valid(text: &str) -> bool {
    text.len() == LENGTH && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A name for some values together, which keeps players' ids out of Redis's key names.
pub fn digest(parts: &[impl AsRef<[u8]>]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hex::encode(&hasher.finalize()[..16])
}
