//! Calls from one service to all the processes of another.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use http::{Request, Response};
use hyper::body::Bytes;
use tokio::sync::{Notify, watch};
use tonic::body::Body;
use tonic::{Status, TimeoutExpired};

use crate::ClientError;
use crate::discovery::{Discovery, Peer, Target, Usable};
use crate::send::{Answer, has_cause, send};

const MOST_ATTEMPTS: usize = 3;

/// Takes turns among the addresses of a URL's name, and passes a failed call on to the next. So
/// every call must be safe to repeat. Clones share the connections.
#[derive(Clone)]
pub struct Peers {
    usable: watch::Receiver<Usable>,
    refresh: Arc<Notify>,
    turn: Arc<AtomicUsize>,
}

impl Peers {
    /// `authorities`, in PEM, replace the system's for an https URL.
    pub fn new(url: &str, authorities: Option<&[u8]>) -> Result<Self, ClientError> {
        Self::found_by(url, authorities, |host, port| async move {
            Ok(tokio::net::lookup_host((host, port)).await?.collect())
        })
    }

    /// With something other than DNS to turn the URL's host and port into addresses.
    pub fn found_by<F>(
        url: &str,
        authorities: Option<&[u8]>,
        resolve: impl Fn(String, u16) -> F + Send + 'static,
    ) -> Result<Self, ClientError>
    where
        F: Future<Output = io::Result<Vec<SocketAddr>>> + Send + 'static,
    {
        let (report, usable) = watch::channel(None);
        let refresh = Arc::new(Notify::new());
        let discovery =
            Discovery::new(Target::new(url, authorities)?, report, Arc::clone(&refresh));
        tokio::spawn(discovery.follow(resolve));
        Ok(Self { usable, refresh, turn: Arc::default() })
    }

    pub(crate) async fn send(mut self, request: &Request<Bytes>) -> Answer {
        let peers = self.usable.wait_for(Option::is_some).await?.clone().unwrap_or_default();
        let turn = self.turn.fetch_add(1, Ordering::Relaxed) % peers.len().max(1);

        let mut failure = Err(Status::unavailable("the service has no address").into());
        for peer in peers.iter().cycle().skip(turn).take(peers.len().min(MOST_ATTEMPTS)) {
            match self.attempt(peer, request).await {
                Ok(response) if !is_unavailable(&response) => {
                    return Ok(response);
                }
                Err(error) if has_cause(&*error, |cause| cause.is::<TimeoutExpired>()) => {
                    return Err(error);
                }
                failed => failure = failed,
            }
            self.refresh.notify_one();
        }
        self.refresh.notify_one();
        failure
    }

    /// A peer that has frozen or lost its network never fails a call by itself.
    async fn attempt(&mut self, peer: &Peer, request: &Request<Bytes>) -> Answer {
        let is_replaced = |usable: &Usable| {
            let peers = usable.as_deref().unwrap_or_default();
            !peers.is_empty() && peers.iter().all(|other| other.address != peer.address)
        };
        let replaced = async { self.usable.wait_for(is_replaced).await.map(drop) };
        tokio::select! {
            answer = send(&peer.channel, request) => answer,
            _ = replaced => Err(Status::unavailable("the peer has stopped serving").into()),
        }
    }
}

fn is_unavailable(response: &Response<Body>) -> bool {
    response.headers().get(Status::GRPC_STATUS).is_some_and(|code| code == "14")
}
