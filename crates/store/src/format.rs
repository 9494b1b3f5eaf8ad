//! A stored record is one byte that gives its format, and then a protobuf message.

use prost::Message;

use crate::error::StoreError;

/// Raise it when an older version would lose or misread something by rewriting a record.
const FORMAT: u8 = 1;

/// A message as it is stored.
pub fn pack(message: &impl Message) -> Vec<u8> {
    [&[FORMAT][..], &message.encode_to_vec()].concat()
}

/// Reads what [`pack`] made. A record in a newer format is refused.
pub fn unpack<M: Message + Default>(bytes: &[u8]) -> Result<M, StoreError> {
    match bytes.split_first() {
        Some((&FORMAT, body)) => M::decode(body).map_err(|_| StoreError::Damaged("its content")),
        Some((&found, _)) if found > FORMAT => Err(StoreError::TooNew("a format")),
        _ => Err(StoreError::Damaged("its format")),
    }
}
