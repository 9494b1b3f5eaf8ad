//! Connections that remember when their peer was last heard.
//!
//! A handler cannot tell a stream that was closed from one whose pings went unanswered. The time
//! of the last read tells it: that is now for the first, and the last sign of life for the second.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use futures_util::{Stream, stream};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Sleep, sleep};
use tonic::transport::server::Connected;

/// Keeps a lack of file descriptors from becoming a busy loop.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

/// The length of HTTP/2's preface. From there on, the protocol's own time-outs apply.
const PREFACE_BYTES: usize = 24;

/// When a connection's peer last sent anything. Every request has it among its extensions.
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

pub(crate) struct Connection {
    stream: TcpStream,
    heard: LastHeard,
    /// Until the peer has said which protocol it speaks: the bytes still awaited, and for how long.
    greeting: Option<(usize, Pin<Box<Sleep>>)>,
}

pub(crate) fn accept(
    listener: TcpListener,
    silence_limit: Duration,
) -> impl Stream<Item = io::Result<Connection>> {
    stream::unfold(listener, move |listener| async move {
        let accepted = listener.accept().await.and_then(|(stream, _)| {
            stream.set_nodelay(true)?;
            let heard = LastHeard(Arc::new((Instant::now(), 0.into())));
            Ok(Connection {
                stream,
                heard,
                greeting: Some((PREFACE_BYTES, Box::pin(sleep(silence_limit)))),
            })
        });
        if let Err(error) = &accepted {
            tracing::warn!(%error, "cannot accept a connection");
            sleep(ACCEPT_BACKOFF).await;
        }
        Some((accepted, listener))
    })
}

impl Connected for Connection {
    type ConnectInfo = LastHeard;

    fn connect_info(&self) -> LastHeard {
        self.heard.clone()
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        let read = Pin::new(&mut self.stream).poll_read(context, buffer);
        if let Some((awaited, deadline)) = &mut self.greeting {
            *awaited = awaited.saturating_sub(buffer.filled().len() - before);
            if *awaited == 0 {
                self.greeting = None;
            } else if read.is_pending() && deadline.as_mut().poll(context).is_ready() {
                return Poll::Ready(Err(io::ErrorKind::TimedOut.into()));
            }
        }
        let read = ready!(read);
        // A reset comes from a peer that is alive enough to hang up.
        if read
            .as_ref()
            .map_or_else(|error| error.kind() == io::ErrorKind::ConnectionReset, |()| true)
        {
            self.heard.touch();
        }
        Poll::Ready(read)
    }
}

impl AsyncWrite for Connection {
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
