//! Which of a document's keys may check which token.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jsonwebtoken::jwk::{AlgorithmParameters, EllipticCurve, Jwk, KeyOperations, PublicKeyUse};
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey, Header};
use serde::Deserialize;

use super::error::JwksError;

/// A token that names no key is tried against each, and anyone can send one.
const MOST_TRIED: usize = 8;

#[derive(Default, PartialEq)]
pub(super) struct KeySet(Vec<Jwk>);

impl KeySet {
    /// Leaves out keys of kinds that are not known here. A set with none at all revokes them all.
    pub fn parse(bytes: &[u8]) -> Result<Self, JwksError> {
        #[derive(Deserialize)]
        struct Document {
            keys: Vec<serde_json::Value>,
        }
        let listed = serde_json::from_slice::<Document>(bytes).map_err(JwksError::Json)?.keys;
        let keys = listed.iter().filter_map(|key| Jwk::deserialize(key).ok()).map(normalize);
        Ok(Self(keys.filter(is_usable).collect()))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matching(&self, header: &Header) -> Vec<DecodingKey> {
        let is_named = |key: &Jwk| header.kid.is_none() || header.kid == key.common.key_id;
        let keys = self.0.iter().filter(|key| is_named(key) && signs_by(key, header.alg));
        keys.filter_map(|key| DecodingKey::from_jwk(key).ok()).take(MOST_TRIED).collect()
    }
}

/// RFC 7518 asks for unpadded base64url, and for RSA's numbers with no leading zero. Some providers
/// publish what their own libraries give them instead, and the verifier would refuse that.
fn normalize(mut key: Jwk) -> Jwk {
    let is_rsa = matches!(key.algorithm, AlgorithmParameters::RSA(_));
    let fields = match &mut key.algorithm {
        AlgorithmParameters::RSA(key) => vec![&mut key.n, &mut key.e],
        AlgorithmParameters::EllipticCurve(key) => vec![&mut key.x, &mut key.y],
        AlgorithmParameters::OctetKeyPair(key) => vec![&mut key.x],
        _ => Vec::new(),
    };
    for field in fields {
        *field = field.trim_end_matches('=').replace('+', "-").replace('/', "_");
        if is_rsa && let Ok(bytes) = URL_SAFE_NO_PAD.decode(&*field) {
            let zeros = bytes.iter().take_while(|&&byte| byte == 0).count();
            *field = URL_SAFE_NO_PAD.encode(&bytes[zeros..]);
        }
    }
    key
}

fn is_usable(key: &Jwk) -> bool {
    let (purpose, operations) = (&key.common.public_key_use, &key.common.key_operations);
    purpose.as_ref().is_none_or(|purpose| *purpose == PublicKeyUse::Signature)
        && operations.as_ref().is_none_or(|allowed| allowed.contains(&KeyOperations::Verify))
        && algorithms(key).iter().any(|&algorithm| signs_by(key, algorithm))
        && DecodingKey::from_jwk(key).is_ok()
}

fn signs_by(key: &Jwk, algorithm: Algorithm) -> bool {
    let is_declared = |declared: String| declared.parse().ok() == Some(algorithm);
    algorithms(key).contains(&algorithm)
        && key.common.key_algorithm.is_none_or(|declared| is_declared(declared.to_string()))
}

/// A symmetric key has none: whoever can read the set could sign with it.
fn algorithms(key: &Jwk) -> &'static [Algorithm] {
    match &key.algorithm {
        AlgorithmParameters::RSA(_) => AlgorithmFamily::Rsa.algorithms(),
        AlgorithmParameters::EllipticCurve(key) => match key.curve {
            EllipticCurve::P256 => &[Algorithm::ES256],
            EllipticCurve::P384 => &[Algorithm::ES384],
            _ => &[],
        },
        AlgorithmParameters::OctetKeyPair(key) if key.curve == EllipticCurve::Ed25519 => {
            &[Algorithm::EdDSA]
        }
        _ => &[],
    }
}
