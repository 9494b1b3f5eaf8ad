//! The compact form of a finished game's log.
//!
//! One element takes the place of all but the last, so the log still ends as it did, and can grow.
//! It holds the digest of the last of them, a zero byte, with which no entry starts, the format,
//! then their entries, each after its length, deflated. The other digests follow from the entries.

use hoshi_store::StoreError;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use prost::encoding::{decode_varint, encode_varint};

use super::Logs;
use super::log::{Element, Log};
use crate::game::{GameId, Head};

const DIGEST_BYTES: usize = 8;
const MARK: u8 = 0;
const FORMAT: u8 = 1;
const DEFLATE_LEVEL: u8 = 6;
/// A longer log is left as it is.
const MAX_UNPACKED_BYTES: usize = 16 << 20;

/// The element that replaces `count` others, and the elements that a log must have around them.
pub struct Packed {
    element: Element,
    count: usize,
    first: Element,
    next: Element,
}

impl Log {
    /// All but the last element, packed. `None` if that would save nothing.
    pub fn packed(&self) -> Option<Packed> {
        let (next, earlier) = self.elements.split_last()?;
        let (first, next) = (earlier.first()?.clone(), next.clone());
        Some(Packed { element: pack(earlier)?, count: earlier.len(), first, next })
    }
}

impl Logs {
    /// Packs a stored log, unless it is packed already or no longer starts with these elements.
    pub async fn put_packed(&self, id: GameId, packed: Packed) -> Result<(), StoreError> {
        let (key, mut transaction) = (id.key(&self.store, "log"), self.store.begin());
        transaction.check("LINDEX", &key, 0, packed.first);
        transaction.check("LINDEX", &key, packed.count, packed.next);
        transaction.write("LTRIM", &key, (packed.count - 1, -1));
        transaction.write("LSET", &key, (0, packed.element)).commit().await.map(drop)
    }
}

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
        head = head.after(entry);
        elements.push([&head.digest.to_be_bytes()[..], entry].concat());
    }
    if head.digest != u64::from_be_bytes(*digest) {
        return Err(damaged());
    }
    elements.extend(stored.drain(1..));
    Ok(elements)
}

fn pack(elements: &[Element]) -> Option<Element> {
    let mut entries = Vec::new();
    for element in elements {
        let entry = element.get(DIGEST_BYTES..)?;
        encode_varint(entry.len() as u64, &mut entries);
        entries.extend(entry);
    }
    let digest = elements.last()?.get(..DIGEST_BYTES)?;
    let packed = [digest, &[MARK, FORMAT], &compress_to_vec(&entries, DEFLATE_LEVEL)].concat();
    let saves = packed.len() < elements.iter().map(Vec::len).sum();
    (saves && entries.len() <= MAX_UNPACKED_BYTES).then_some(packed)
}

#[cfg(test)]
mod tests {
    use super::super::log::tests::logged;
    use super::*;

    fn packed_logs() -> impl Iterator<Item = (Vec<Element>, Vec<Element>)> {
        (0..100).filter_map(|seed| {
            let elements = logged(seed).0.elements;
            let (last, earlier) = elements.split_last()?;
            Some((vec![pack(earlier)?, last.clone()], elements))
        })
    }

    #[test]
    fn a_packed_log_unpacks_to_the_same_bytes() {
        assert!(packed_logs().count() > 50);
        for (stored, elements) in packed_logs() {
            assert_eq!(unpack(stored).unwrap(), elements);
            assert_eq!(unpack(elements.clone()).unwrap(), elements);
        }
    }

    #[test]
    fn no_change_to_a_packed_log_passes_for_another_log() {
        let (stored, elements) = packed_logs().next().unwrap();
        for index in (0..stored[0].len()).filter(|&index| index != DIGEST_BYTES) {
            let mut changed = stored.clone();
            changed[0][index] ^= 2;
            match unpack(changed) {
                Err(StoreError::TooNew(_)) => assert_eq!(index, DIGEST_BYTES + 1),
                Err(error) => assert!(matches!(error, StoreError::Damaged(_))),
                // Deflate has bits that mean nothing.
                Ok(unpacked) => assert_eq!(unpacked, elements),
            }
        }
    }
}
