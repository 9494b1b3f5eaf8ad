//! Why a JWKS cannot be used.

use crate::HttpError;

/// Each message completes a sentence about the JWKS.
#[derive(Debug, thiserror::Error)]
pub enum JwksError {
    #[error(transparent)]
    Address(#[from] HttpError),
    #[error("it cannot be read: {0}")]
    Read(String),
    #[error("it is not a JWKS: {0}")]
    Json(serde_json::Error),
    #[error("it has no RSA, P-256, P-384 or Ed25519 key for signatures")]
    NoKey,
}
