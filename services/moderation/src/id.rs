//! Ids are wholly random, so that none tells when it was made or what it belongs with.

use sha2::{Digest, Sha256};

pub const LENGTH: usize = 20;

pub fn random() -> String {
    hex(&rand::random::<[u8; LENGTH / 2]>())
}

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
    hex(&hasher.finalize()[..16])
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
