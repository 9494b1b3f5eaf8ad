//! Charges a caller for the body of a reply: the CPU time that makes each chunk, and the chunk's
//! memory until it has been written to the connection.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use http::Response;
use http_body::Frame;
use hyper::body::Bytes;
use tokio::time::{Sleep, sleep};
use tonic::Status;
use tonic::body::Body;

use super::accounts::Account;
use super::share::{Held, Share};

/// About what the HTTP library keeps beside each chunk that waits.
const CHUNK_OVERHEAD_BYTES: usize = 1024;

/// Who pays for a reply. The gate leaves it among the response's extensions.
#[derive(Clone)]
pub(crate) struct Payer {
    pub share: Arc<Share>,
    /// Set for a stream, which pauses while its caller is over their share.
    pub stream_of: Option<Arc<Account>>,
}

/// Call it last, once the body is encoded as it will be sent.
pub(crate) fn meter_reply(mut response: Response<Body>) -> Response<Body> {
    match response.extensions_mut().remove::<Payer>() {
        Some(payer) => response.map(|body| Body::new(Metered { body, payer, pause: None })),
        None => response,
    }
}

struct Metered {
    body: Body,
    payer: Payer,
    pause: Option<Pin<Box<Sleep>>>,
}

struct Chunk {
    bytes: Bytes,
    _held: Held,
}

impl AsRef<[u8]> for Chunk {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl http_body::Body for Metered {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let Self { body, payer: Payer { share, stream_of }, pause } = &mut *self;
        if let Some(account) = stream_of {
            loop {
                if let Some(sleep) = pause {
                    ready!(sleep.as_mut().poll(context));
                }
                *pause = share.stream_wait().map(|wait| Box::pin(sleep(wait)));
                match pause {
                    Some(_) => account.log_throttled(None, "their streams are paused"),
                    None => break,
                }
            }
        }
        let count = |bytes: Bytes| {
            let _held = share.hold(bytes.len() + CHUNK_OVERHEAD_BYTES);
            Bytes::from_owner(Chunk { bytes, _held })
        };
        share.run(|| Pin::new(body).poll_frame(context)).map_ok(|frame| frame.map_data(count))
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }
}
