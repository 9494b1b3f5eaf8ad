//! The errors of setting a client up.

use tonic::metadata::errors::InvalidMetadataValue;

/// Why a client or its connection cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("expected an address such as http://127.0.0.1:50051")]
    Address,
    #[error("cannot set up TLS")]
    Tls(#[from] tonic::transport::Error),
    #[error("the token has characters that no token has")]
    Token(#[from] InvalidMetadataValue),
}
