//! JSON Web Tokens, signed with a shared secret.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use hoshi_proto::v1::Reason;
use hoshi_proto::{Refusal, field};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use quick_cache::sync::Cache;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

/// RFC 7518 asks that an HS256 key be as long as its hash.
const MIN_SECRET_BYTES: usize = 32;
/// How far the issuer's clock may differ from ours.
const LEEWAY_SECONDS: u64 = 5;
const REMEMBERED_TOKENS: usize = 20_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Player,
    /// An app's server, which acts for the player that each call names.
    Backend,
    Moderator,
    Admin,
    /// One of Hoshi's own services.
    Service,
}

impl FromStr for Role {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claims {
    pub sub: String,
    /// Seconds since the Unix epoch.
    #[serde(deserialize_with = "whole_seconds")]
    pub exp: u64,
    #[serde(default)]
    pub role: Role,
    /// Confines a backend to the player ids that start with this.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub player_prefix: String,
}

impl Claims {
    pub fn new(subject: &str, role: Role, lifetime: Duration) -> Self {
        let exp = jsonwebtoken::get_current_timestamp().saturating_add(lifetime.as_secs());
        Self { sub: subject.to_owned(), exp, role, player_prefix: String::new() }
    }

    /// Until the token is refused.
    pub(crate) fn time_left(&self) -> Duration {
        let refused_from = self.exp.saturating_add(LEEWAY_SECONDS + 1);
        Duration::from_secs(refused_from.saturating_sub(jsonwebtoken::get_current_timestamp()))
    }
}

/// RFC 7519 allows a fraction.
fn whole_seconds<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    f64::deserialize(deserializer).map(|seconds| seconds as u64)
}

#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("the token secret has {0} bytes, and needs at least {MIN_SECRET_BYTES}")]
    TooShort(usize),
    #[error(transparent)]
    Jwt(#[from] jsonwebtoken::errors::Error),
}

/// Signs and verifies tokens. Clones are cheap.
#[derive(Clone)]
pub struct Key(Arc<Keys>);

struct Keys {
    encoding: EncodingKey,
    decoding: DecodingKey,
    validation: Validation,
    /// A token that has passed can later fail only by its age.
    verified: Cache<String, Claims>,
}

impl Key {
    pub fn from_secret(secret: &[u8]) -> Result<Self, KeyError> {
        if secret.len() < MIN_SECRET_BYTES {
            return Err(KeyError::TooShort(secret.len()));
        }
        let mut validation = Validation::new(Algorithm::HS256);
        validation.leeway = LEEWAY_SECONDS;
        validation.validate_nbf = true;
        Ok(Self(Arc::new(Keys {
            encoding: EncodingKey::from_secret(secret)?,
            decoding: DecodingKey::from_secret(secret)?,
            validation,
            verified: Cache::new(REMEMBERED_TOKENS),
        })))
    }

    pub fn sign(&self, claims: &Claims) -> Result<String, KeyError> {
        Ok(jsonwebtoken::encode(&Header::new(Algorithm::HS256), claims, &self.0.encoding)?)
    }

    pub(crate) fn verify(&self, token: &str) -> Result<Claims, Refusal> {
        let is_young = |claims: &Claims| claims.exp > jsonwebtoken::get_current_timestamp();
        if let Some(claims) = self.0.verified.get(token).filter(is_young) {
            return Ok(claims);
        }
        let invalid = |why: &str| Refusal::new(Reason::TokenInvalid, why);
        let claims: Claims = jsonwebtoken::decode(token, &self.0.decoding, &self.0.validation)
            .map_err(|error| match error.kind() {
                ErrorKind::ExpiredSignature => Reason::TokenExpired.into(),
                ErrorKind::InvalidSignature => invalid("the token is signed with another key"),
                ErrorKind::ImmatureSignature => invalid("the token is not valid yet"),
                ErrorKind::InvalidAudience => invalid("the token is meant for another audience"),
                _ => invalid("expected an HS256 JWT with sub, exp and a known role"),
            })?
            .claims;
        field::player_id(&claims.sub, "sub").map_err(|refusal| invalid(&refusal.message))?;
        self.0.verified.insert(token.to_owned(), claims.clone());
        Ok(claims)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key(..)")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const SECRET: &[u8] = &[7; 32];
    const FUTURE: u64 = 1 << 40;

    fn verify(claims: &serde_json::Value, secret: &[u8]) -> Result<Claims, Reason> {
        let key = EncodingKey::from_secret(secret).unwrap();
        let token = jsonwebtoken::encode(&Header::default(), claims, &key).unwrap();
        Key::from_secret(SECRET).unwrap().verify(&token).map_err(|refusal| refusal.reason)
    }

    #[test]
    fn a_token_with_no_role_is_a_players() {
        let claims = verify(&json!({"sub": "kuro", "exp": FUTURE as f64 + 0.5}), SECRET).unwrap();
        assert_eq!((claims.sub.as_str(), claims.role), ("kuro", Role::Player));
    }

    #[test]
    fn a_remembered_token_still_expires() {
        let key = Key::from_secret(SECRET).unwrap();
        let claims = Claims { exp: 1, ..Claims::new("kuro", Role::Player, Duration::ZERO) };
        let token = key.sign(&claims).unwrap();
        key.0.verified.insert(token.clone(), claims);
        assert_eq!(key.verify(&token).unwrap_err().reason, Reason::TokenExpired);
    }

    #[test]
    fn faulty_tokens_are_refused() {
        let expired = verify(&json!({"sub": "kuro", "exp": 1}), SECRET);
        assert_eq!(expired, Err(Reason::TokenExpired));
        let forged = verify(&json!({"sub": "kuro", "exp": FUTURE}), &[8; 32]);
        assert_eq!(forged, Err(Reason::TokenInvalid));
        for claims in [
            json!({"sub": "kuro"}),
            json!({"exp": FUTURE}),
            json!({"sub": "", "exp": FUTURE}),
            json!({"sub": "a\nb", "exp": FUTURE}),
            json!({"sub": "kuro", "exp": FUTURE, "role": "emperor"}),
            json!({"sub": "kuro", "exp": FUTURE, "nbf": FUTURE - 1}),
        ] {
            assert_eq!(verify(&claims, SECRET), Err(Reason::TokenInvalid), "{claims}");
        }
    }
}
