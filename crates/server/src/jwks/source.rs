//! Where a JWKS is read from.

use std::error::Error;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use http::header::{ACCEPT, USER_AGENT};
use http::{Request, Uri};
use http_body_util::{BodyExt, Limited};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use tower::BoxError;

use super::JwksError;
use crate::{Authorities, tls};

const MOST_BYTES: usize = 1 << 20;

/// It follows no redirect, so keys come from nowhere but where the operator said.
pub(super) enum Source {
    File(PathBuf),
    /// Plain http must work on a system that has no certificates.
    Http(Uri, Client<HttpConnector, String>),
    Https(Uri, Client<HttpsConnector<HttpConnector>, String>),
}

impl Source {
    pub fn at(url: &str, authorities: Option<&Authorities>) -> Result<Self, JwksError> {
        let url: Uri = url.parse().map_err(|_| JwksError::Url)?;
        if url.authority().is_none_or(|at| at.host().is_empty() || at.as_str().contains('@')) {
            return Err(JwksError::Url);
        }
        let mut builder = Client::builder(TokioExecutor::new());
        // Fetches are far apart, and a connection that has died meanwhile would fail one.
        builder.pool_max_idle_per_host(0);
        match url.scheme_str() {
            Some("http") => Ok(Self::Http(url, builder.build_http())),
            Some("https") => {
                let tls =
                    HttpsConnectorBuilder::new().with_tls_config(tls::public_client(authorities)?);
                Ok(Self::Https(url, builder.build(tls.https_only().enable_http1().build())))
            }
            _ => Err(JwksError::Url),
        }
    }

    pub async fn fetch(&self) -> Result<Vec<u8>, JwksError> {
        self.try_fetch().await.map_err(|error| {
            // The client's own message says only "client error".
            let first: &(dyn Error + 'static) = &*error;
            let causes = std::iter::successors(Some(first), |&error| error.source());
            JwksError::Read(causes.take(16).last().unwrap_or(first).to_string())
        })
    }

    async fn try_fetch(&self) -> Result<Vec<u8>, BoxError> {
        let get = |url: &Uri| {
            Request::get(url)
                .header(ACCEPT, "application/jwk-set+json, application/json")
                .header(USER_AGENT, concat!("hoshi/", env!("CARGO_PKG_VERSION")))
                .body(String::new())
        };
        let asking = match self {
            Self::File(file) => {
                let file = file.clone();
                return Ok(tokio::task::spawn_blocking(move || read(&file)).await??);
            }
            Self::Http(url, client) => client.request(get(url)?),
            Self::Https(url, client) => client.request(get(url)?),
        };
        let response = asking.await?;
        if !response.status().is_success() {
            return Err(format!("the answer was {}", response.status()).into());
        }
        Ok(Limited::new(response.into_body(), MOST_BYTES).collect().await?.to_bytes().into())
    }
}

pub(super) fn read_file(file: &Path) -> Result<Vec<u8>, JwksError> {
    read(file).map_err(|error| JwksError::Read(error.to_string()))
}

fn read(file: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(file)?.take(MOST_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
