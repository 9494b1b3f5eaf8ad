//! A connection to one server.

use std::time::Duration;

use http::Uri;
use tonic::transport::{Channel, ClientTlsConfig, Endpoint};

use crate::ClientError;

const CONNECT_LIMIT: Duration = Duration::from_secs(3);
const HANDSHAKE_LIMIT: Duration = Duration::from_secs(10);
const PING_AFTER: Duration = Duration::from_secs(10);

/// A connection to `host:port` or a URL. It connects when first used, and again when it breaks.
/// For https it trusts the system's authorities, or those in `SSL_CERT_FILE`.
pub fn channel(address: &str) -> Result<Channel, ClientError> {
    let url = parse(address)?;
    let is_secure = url.scheme_str() == Some("https");
    let tls = is_secure.then(|| ClientTlsConfig::new().with_native_roots());
    Ok(endpoint(url, tls)?.connect_lazy())
}

pub(crate) fn parse(address: &str) -> Result<Uri, ClientError> {
    let url =
        if address.contains("://") { address.to_owned() } else { format!("http://{address}") };
    let url: Uri = url.parse().map_err(|_| ClientError::Address)?;
    match (url.scheme_str(), url.host()) {
        (Some("http" | "https"), Some(host)) if !host.is_empty() => Ok(url),
        _ => Err(ClientError::Address),
    }
}

pub(crate) fn endpoint(url: Uri, tls: Option<ClientTlsConfig>) -> Result<Endpoint, ClientError> {
    let endpoint = Endpoint::from(url)
        .connect_timeout(CONNECT_LIMIT)
        .http2_keep_alive_interval(PING_AFTER)
        .keep_alive_timeout(PING_AFTER);
    match tls {
        Some(tls) => Ok(endpoint.tls_config(tls.timeout(HANDSHAKE_LIMIT))?),
        None => Ok(endpoint),
    }
}
