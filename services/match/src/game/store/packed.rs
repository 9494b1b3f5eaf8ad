//! The compact form in which version 0.1 kept a finished game's log in Redis.
//!
//! One element takes the place of all but the last. It holds the digest of the last of them, a zero
//! byte, with which no entry starts, the format, then their entries, each after its length, deflated.

use hoshi_store::StoreError;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use prost::encoding::decode_varint;

use super::log::{DIGEST_BYTES, Element};
use crate::game::Head;

const MARK: u8 = 0;
const FORMAT: u8 = 1;
const MAX_UNPACKED_BYTES: usize = 16 << 20;

/// A stored list as the elements that were appended to it.
pub(super) fn unpack(mut stored: Vec<Element>) -> Result<Vec<Element>, StoreError> {
    let damaged = || StoreError::Damaged("a packed log");
    let first = stored.first().and_then(|first| first.split_first_chunk::<DIGEST_BYTES>());
    let Some((digest, [MARK, format, deflated @ ..])) = first else { return Ok(stored) };
    if *format != FORMAT {
        return Err(StoreError::TooNew("a packed log"));
    }
    let entries =
        decompress_to_vec_with_limit(deflated, MAX_UNPACKED_BYTES).map_err(|_| damaged())?;

    let (mut rest, mut head, mut elements) = (&entries[..], Head::default(), Vec::new());
    while !rest.is_empty() {
        let length = decode_varint(&mut rest).ok().and_then(|length| length.try_into().ok());
        let entry = length.and_then(|length| rest.split_off(..length)).ok_or_else(damaged)?;
        elements.push(head.append(entry));
    }
    if head.digest != u64::from_be_bytes(*digest) {
        return Err(damaged());
    }
    elements.extend(stored.drain(1..));
    Ok(elements)
}
