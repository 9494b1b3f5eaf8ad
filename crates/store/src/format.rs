//! How stored data says which version it is in.

use prost::Message;

use crate::StoreError;

/// Encodes a message, after one byte for its format.
pub fn pack(format: u8, message: &impl Message) -> Vec<u8> {
    [&[format][..], &message.encode_to_vec()].concat()
}

/// Decodes what [`pack`] made. A later format is [`StoreError::TooNew`], and any other is damage.
pub fn unpack<M: Message + Default>(format: u8, bytes: &[u8]) -> Result<M, StoreError> {
    match bytes.split_first() {
        Some((&found, body)) if found == format => {
            M::decode(body).map_err(|_| StoreError::Damaged("its content"))
        }
        Some((&found, _)) if found > format => Err(StoreError::TooNew("a format")),
        _ => Err(StoreError::Damaged("its format")),
    }
}
