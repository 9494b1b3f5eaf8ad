//! Keeps track of the addresses of a name, and of which of them serve.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use futures_util::TryFutureExt;
use futures_util::future::join_all;
use http::Uri;
use tokio::sync::{Notify, watch};
use tokio::time::{sleep, timeout};
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use crate::ClientError;
use crate::channel::{endpoint, parse};

const REFRESH_EVERY: Duration = Duration::from_secs(3);
/// However many calls fail, DNS is left in peace for this long.
const PAUSE: Duration = Duration::from_millis(250);
const LOOKUP_LIMIT: Duration = Duration::from_secs(5);
const PROBE_LIMIT: Duration = Duration::from_secs(2);

/// `None` until the name has first been looked up.
pub(crate) type Usable = Option<Arc<[Peer]>>;

#[derive(Clone)]
pub(crate) struct Peer {
    pub address: SocketAddr,
    pub channel: Channel,
}

pub(crate) struct Target {
    url: Uri,
    host: String,
    port: u16,
    tls: Option<ClientTlsConfig>,
}

pub(crate) struct Discovery {
    target: Target,
    known: Vec<Peer>,
    is_lost: bool,
    report: watch::Sender<Usable>,
    refresh: Arc<Notify>,
}

impl Target {
    pub fn new(url: &str, authorities: Option<&[u8]>) -> Result<Self, ClientError> {
        let url = parse(url)?;
        let host = url.host().unwrap_or_default().trim_matches(['[', ']']).to_owned();
        let tls = (url.scheme_str() == Some("https")).then(|| {
            let tls = ClientTlsConfig::new().domain_name(&host);
            match authorities {
                Some(pem) => tls.ca_certificate(Certificate::from_pem(pem)),
                None => tls.with_native_roots(),
            }
        });
        let port = url.port_u16().unwrap_or(if tls.is_some() { 443 } else { 80 });
        let target = Self { url, host, port, tls };
        // Any address shows whether TLS can be set up. Nothing connects.
        target.endpoint((Ipv4Addr::LOCALHOST, port).into())?;
        Ok(target)
    }

    fn endpoint(&self, address: SocketAddr) -> Result<Endpoint, ClientError> {
        let url = parse(&format!("{}://{address}", self.url.scheme_str().unwrap_or_default()))?;
        Ok(endpoint(url, self.tls.clone())?.origin(self.url.clone()))
    }
}

impl Discovery {
    pub fn new(target: Target, report: watch::Sender<Usable>, refresh: Arc<Notify>) -> Self {
        Self { target, known: Vec::new(), is_lost: false, report, refresh }
    }

    /// Ends once nobody is left to call.
    pub async fn follow<F>(mut self, resolve: impl Fn(String, u16) -> F)
    where
        F: Future<Output = io::Result<Vec<SocketAddr>>>,
    {
        while !self.report.is_closed() {
            let lookup = timeout(LOOKUP_LIMIT, resolve(self.target.host.clone(), self.target.port));
            self.learn(lookup.await.unwrap_or_else(|late| Err(late.into())));
            self.report.send_replace(Some(self.usable().await.into()));
            sleep(PAUSE).await;
            let _ = timeout(REFRESH_EVERY - PAUSE, self.refresh.notified()).await;
        }
    }

    /// A failed look-up may be DNS's own fault, so the old addresses stay for as long as they serve.
    fn learn(&mut self, found: io::Result<Vec<SocketAddr>>) {
        let was_lost = std::mem::replace(&mut self.is_lost, found.is_err());
        let mut addresses = match found {
            Ok(addresses) => addresses,
            Err(_) if was_lost => return,
            Err(error) => return tracing::warn!(host = self.target.host, %error, "no address"),
        };
        addresses.sort_unstable();
        addresses.dedup();
        let peer = |address| {
            let old = self.known.iter().find(|peer| peer.address == address).cloned();
            old.or_else(|| {
                Some(Peer { address, channel: self.target.endpoint(address).ok()?.connect_lazy() })
            })
        };
        self.known = addresses.into_iter().filter_map(peer).collect();
    }

    async fn usable(&self) -> Vec<Peer> {
        if self.known.len() == 1 && !self.is_lost {
            return self.known.clone();
        }
        let serving = join_all(self.known.iter().map(Peer::if_serving)).await;
        match serving.into_iter().flatten().collect::<Vec<_>>() {
            // They may only be slow, and if not, a call's own error says more.
            none if none.is_empty() && !self.is_lost => self.known.clone(),
            serving => serving,
        }
    }
}

impl Peer {
    async fn if_serving(&self) -> Option<Self> {
        let check = || {
            let mut health = HealthClient::new(self.channel.clone());
            async move { health.check(HealthCheckRequest::default()).await }
        };
        // The first call on a connection that the peer has retired fails, and opens a new one.
        let probe = check().or_else(|_| check());
        let status = timeout(PROBE_LIMIT, probe).await.ok()?.ok()?.get_ref().status();
        (status == ServingStatus::Serving).then(|| self.clone())
    }
}
