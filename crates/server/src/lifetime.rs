//! Ends a stream when its caller's token expires.

use std::task::Poll;
use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use hoshi_proto::v1::Reason;
use hoshi_proto::{Language, Refusal};
use tonic::Status;

/// What is left of a caller's token.
#[derive(Clone, Copy, Debug)]
pub struct Lifetime(pub(crate) Duration);

impl Lifetime {
    /// Ends a stream with `TOKEN_EXPIRED` when the token does.
    pub fn limit<T, S>(self, messages: S) -> impl Stream<Item = Result<T, Status>> + use<T, S>
    where
        S: Stream<Item = Result<T, Status>>,
    {
        let (mut messages, language) = (Box::pin(messages), Language::current());
        let mut expiry = Some(Box::pin(tokio::time::sleep(self.0)));
        stream::poll_fn(move |context| {
            let Some(sleep) = &mut expiry else { return Poll::Ready(None) };
            if sleep.as_mut().poll(context).is_pending() {
                return messages.poll_next_unpin(context);
            }
            expiry = None;
            Poll::Ready(Some(Err(Refusal::from(Reason::TokenExpired).into_status(language))))
        })
    }
}
