//! An identity provider on loopback: its keys, its tokens and its JWKS.

use std::sync::{Arc, Mutex};

use aws_lc_rs::encoding::AsDer;
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;

use crate::harness::Authority;

pub struct Signer {
    pub header: Header,
    pub key: EncodingKey,
}

impl Signer {
    pub fn new(id: &str, algorithm: Algorithm) -> Self {
        let pkcs8 = |kind| rcgen::KeyPair::generate_for(kind).unwrap().serialize_der();
        let key = match algorithm {
            Algorithm::ES256 => EncodingKey::from_ec_der(&pkcs8(&rcgen::PKCS_ECDSA_P256_SHA256)),
            Algorithm::ES384 => EncodingKey::from_ec_der(&pkcs8(&rcgen::PKCS_ECDSA_P384_SHA384)),
            Algorithm::EdDSA => {
                let pair = aws_lc_rs::signature::Ed25519KeyPair::generate().unwrap();
                EncodingKey::from_ed_der(pair.to_pkcs8v1().unwrap().as_ref())
            }
            Algorithm::HS256 => EncodingKey::from_secret(&[9; 32]).unwrap(),
            _ => {
                let pair = aws_lc_rs::rsa::KeyPair::generate(aws_lc_rs::rsa::KeySize::Rsa2048);
                // The library wants the key without PKCS #8's wrapping.
                EncodingKey::from_rsa_der(&pair.unwrap().as_der().unwrap().as_ref()[26..])
            }
        };
        Self { header: Header { kid: Some(id.into()), ..Header::new(algorithm) }, key }
    }

    pub fn public(&self) -> Value {
        let mut jwk = Jwk::from_encoding_key(&self.key, self.header.alg).unwrap();
        jwk.common.key_id.clone_from(&self.header.kid);
        serde_json::to_value(jwk).unwrap()
    }

    /// Kuro's token, with these claims added. One that is null is left out.
    pub fn token(&self, changes: &Value) -> String {
        let mut claims = json!({"sub": "kuro", "exp": 1_u64 << 40}).as_object().unwrap().clone();
        claims
            .extend(changes.as_object().into_iter().flatten().map(|(k, v)| (k.clone(), v.clone())));
        claims.retain(|_, value| !value.is_null());
        jsonwebtoken::encode(&self.header, &claims, &self.key).unwrap()
    }
}

pub fn key_set(signers: &[&Signer]) -> String {
    json!({"keys": signers.iter().map(|signer| signer.public()).collect::<Vec<_>>()}).to_string()
}

/// Serves one document by https.
pub struct Provider {
    pub url: String,
    pub authority: Authority,
    /// The document, and how often it has been fetched.
    state: Arc<Mutex<(String, usize)>>,
}

impl Provider {
    pub async fn start(document: String) -> Self {
        let (authority, state) = (Authority::of("localhost"), Arc::new(Mutex::new((document, 0))));
        let chain = vec![CertificateDer::from_pem_file(authority.file("cert")).unwrap()];
        let key = PrivateKeyDer::from_pem_file(authority.file("key")).unwrap();
        let crypto = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let config = rustls::ServerConfig::builder_with_provider(crypto);
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let acceptor = TlsAcceptor::from(Arc::new(config.with_single_cert(chain, key).unwrap()));

        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("https://localhost:{}/keys", listener.local_addr().unwrap().port());
        let shared = Arc::clone(&state);
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let Ok(stream) = acceptor.accept(stream).await else { continue };
                let mut head = BufReader::new(stream).lines();
                while head.next_line().await.ok().flatten().is_some_and(|line| !line.is_empty()) {}
                let body = {
                    let mut state = shared.lock().unwrap();
                    state.1 += 1;
                    state.0.clone()
                };
                let answer =
                    format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}", body.len());
                let _ = head.get_mut().write_all(answer.as_bytes()).await;
                let _ = head.get_mut().shutdown().await;
            }
        });
        Self { url, authority, state }
    }

    pub fn publish(&self, document: String) {
        self.state.lock().unwrap().0 = document;
    }

    pub fn fetches(&self) -> usize {
        self.state.lock().unwrap().1
    }
}
