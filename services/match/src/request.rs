//! Request ids, which make a write safe to repeat.

use hoshi_proto::{Refusal, field};
use sha2::{Digest, Sha256};

/// The same bits for the same caller, RPC and request id; with no request id, random ones.
pub fn bits(caller: &str, rpc: &str, request_id: &str) -> Result<u128, Refusal> {
    Ok(field::request_id(request_id)?.map_or_else(rand::random, |id| digest(&[caller, rpc, id])))
}

/// What it gives is stored, so it must stay the same in every version.
pub fn digest(parts: &[&str]) -> u128 {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_be_bytes());
        hasher.update(part);
    }
    hasher.finalize().iter().take(16).fold(0, |bits, &byte| bits << 8 | u128::from(byte))
}
