//! What the gate knows of the connection that a request came by.

use std::sync::Arc;

use http::{Request, Version};
use tokio::sync::Semaphore;

use crate::LastHeard;

/// Headers that only a proxy adds.
const PROXY_HEADERS: [&str; 5] =
    ["forwarded", "via", "x-forwarded-for", "x-forwarded-proto", "x-real-ip"];

/// The other end of a connection.
#[derive(Clone)]
pub(crate) struct Peer {
    pub heard: LastHeard,
    /// It is over the limit of connections.
    pub is_surplus: bool,
    /// Room for its lasting streams.
    pub watches: Arc<Semaphore>,
}

/// Whether the server's pings reach the request's author, as far as the request shows. HTTP/1 has
/// no pings, and a proxy answers them itself.
pub(crate) fn pings_reach_client<B>(request: &Request<B>) -> bool {
    request.version() == Version::HTTP_2
        && !PROXY_HEADERS.iter().any(|&name| request.headers().contains_key(name))
}
