//! Connections that remember when their peer was last heard, and notice if it is nginx.
//!
//! A handler cannot tell a stream that was closed from one whose pings went unanswered. The time
//! of the last read tells it: that is now for the first, and the last sign of life for the second.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::time::{Sleep, sleep};

/// The length of HTTP/2's preface. From there on, the protocol's own time-outs apply.
const PREFACE_BYTES: usize = 24;
/// nginx's `grpc_pass` adds no header that tells of a proxy, but it opens every connection with the
/// same settings: no header table, no push, and the largest window.
const NGINX_OPENING: &[u8] = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\
    \0\0\x12\x04\0\0\0\0\0\0\x01\0\0\0\0\0\x02\0\0\0\0\0\x04\x7f\xff\xff\xff";

/// When a connection's peer last sent anything. A stream's request has it among its extensions,
/// but only if the server's pings reach the client. Without it, an open stream proves nothing.
#[derive(Clone, Debug)]
pub struct LastHeard(Arc<(Instant, AtomicU64)>);

impl LastHeard {
    /// How long the peer has been silent.
    pub fn silence(&self) -> Duration {
        let (opened, heard_ms) = &*self.0;
        opened.elapsed().saturating_sub(Duration::from_millis(heard_ms.load(Ordering::Relaxed)))
    }

    fn touch(&self) {
        let (opened, heard_ms) = &*self.0;
        heard_ms.store(opened.elapsed().as_millis() as u64, Ordering::Relaxed);
    }
}

/// A stream of bytes whose reads are watched.
pub(crate) struct Connection<S> {
    stream: S,
    pub heard: LastHeard,
    /// It is set, if at all, before the first request.
    pub is_nginx: Arc<AtomicBool>,
    /// The rest of [`NGINX_OPENING`], for as long as the peer's bytes have matched it.
    unmatched: &'static [u8],
    /// Until the peer has said which protocol it speaks: the bytes still awaited, and for how long.
    preface: Option<(usize, Pin<Box<Sleep>>)>,
}

impl<S> Connection<S> {
    pub(crate) fn new(stream: S, silence_limit: Duration) -> Self {
        let heard = LastHeard(Arc::new((Instant::now(), 0.into())));
        let preface = Some((PREFACE_BYTES, Box::pin(sleep(silence_limit))));
        Self { stream, heard, is_nginx: Arc::default(), unmatched: NGINX_OPENING, preface }
    }

    fn match_opening(&mut self, read: &[u8]) {
        let (expected, rest) = self.unmatched.split_at(read.len().min(self.unmatched.len()));
        let matches = read.starts_with(expected);
        self.unmatched = if matches { rest } else { &[] };
        self.is_nginx.store(matches && rest.is_empty(), Ordering::Relaxed);
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Connection<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        let read = Pin::new(&mut self.stream).poll_read(context, buffer);
        if !self.unmatched.is_empty() {
            self.match_opening(&buffer.filled()[before..]);
        }
        if let Some((awaited, deadline)) = &mut self.preface {
            *awaited = awaited.saturating_sub(buffer.filled().len() - before);
            if *awaited == 0 {
                self.preface = None;
            } else if read.is_pending() && deadline.as_mut().poll(context).is_ready() {
                return Poll::Ready(Err(io::ErrorKind::TimedOut.into()));
            }
        }
        let read = ready!(read);
        // These come from a peer that is alive enough to hang up, if not to take leave of TLS.
        let hung_up = |error: &io::Error| {
            matches!(error.kind(), io::ErrorKind::ConnectionReset | io::ErrorKind::UnexpectedEof)
        };
        if read.as_ref().map_or_else(hung_up, |()| true) {
            self.heard.touch();
        }
        Poll::Ready(read)
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Connection<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
