//! Sends a call, and sends it again if its connection was retired before it could leave.

use std::error::Error;
use std::task::{Context, Poll};

use futures_util::future::BoxFuture;
use http::{Request, Response};
use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use tonic::body::Body;
use tonic::transport::Channel;
use tower::{BoxError, Service, ServiceExt};

use crate::Peers;

pub(crate) type Answer = Result<Response<Body>, BoxError>;

/// What a [`crate::Client`] calls through. No RPC of Hoshi's streams its requests.
#[derive(Clone)]
pub enum Link {
    One(Channel),
    Spread(Peers),
}

impl From<Channel> for Link {
    fn from(channel: Channel) -> Self {
        Self::One(channel)
    }
}

impl From<Peers> for Link {
    fn from(peers: Peers) -> Self {
        Self::Spread(peers)
    }
}

impl Service<Request<Body>> for Link {
    type Response = Response<Body>;
    type Error = BoxError;
    type Future = BoxFuture<'static, Answer>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), BoxError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        let link = self.clone();
        Box::pin(async move {
            let (head, body) = request.into_parts();
            let request = Request::from_parts(head, body.collect().await?.to_bytes());
            match link {
                Self::One(channel) => send(&channel, &request).await,
                Self::Spread(peers) => Box::pin(peers.send(&request)).await,
            }
        })
    }
}

/// While a stream keeps a connection open, tonic learns of its GOAWAY only by failing a call.
pub(crate) async fn send(channel: &Channel, request: &Request<Bytes>) -> Answer {
    let attempt = || {
        let request = request.clone().map(|message| Body::new(Full::new(message)));
        channel.clone().oneshot(request)
    };
    match attempt().await {
        Err(error) if has_cause(&error, is_unsent) => Ok(attempt().await?),
        answer => Ok(answer?),
    }
}

pub(crate) fn has_cause(
    error: &(dyn Error + 'static),
    is_it: fn(&(dyn Error + 'static)) -> bool,
) -> bool {
    std::iter::successors(Some(error), |&error| error.source()).any(is_it)
}

fn is_unsent(error: &(dyn Error + 'static)) -> bool {
    let is_farewell = |error: &h2::Error| {
        error.is_go_away() && error.is_remote() && error.reason() == Some(h2::Reason::NO_ERROR)
    };
    error.downcast_ref().is_some_and(hyper::Error::is_canceled)
        || error.downcast_ref().is_some_and(is_farewell)
}
