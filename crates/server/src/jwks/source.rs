//! Where a JWKS is read from.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use http::Request;
use http::header::ACCEPT;
use http_body_util::{BodyExt, Limited};
use tower::BoxError;

use super::error::JwksError;
use crate::{Authorities, HttpClient};

const MOST_BYTES: usize = 1 << 20;

pub(super) enum Source {
    File(PathBuf),
    Url(Box<HttpClient>),
}

impl Source {
    pub fn at(url: &str, authorities: Option<&Authorities>) -> Result<Self, JwksError> {
        Ok(Self::Url(Box::new(HttpClient::new(url, authorities)?)))
    }

    pub async fn fetch(&self) -> Result<Vec<u8>, JwksError> {
        self.try_fetch().await.map_err(|error| JwksError::Read(error.to_string()))
    }

    async fn try_fetch(&self) -> Result<Vec<u8>, BoxError> {
        match self {
            Self::File(file) => {
                let file = file.clone();
                Ok(tokio::task::spawn_blocking(move || read(&file)).await??)
            }
            Self::Url(client) => {
                let get =
                    Request::builder().header(ACCEPT, "application/jwk-set+json, application/json");
                let body = client.send(get, String::new()).await?.into_body();
                Ok(Limited::new(body, MOST_BYTES).collect().await?.to_bytes().into())
            }
        }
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
