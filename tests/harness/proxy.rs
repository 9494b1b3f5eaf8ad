//! A TCP proxy on loopback, which fails as a network does.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use tokio::io::{self, AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{ReadHalf, WriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::watch;

/// A thread apart, so that a test which blocks or computes holds up no traffic.
static NETWORK: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap());

/// A Redis command.
pub type Words = Vec<Vec<u8>>;
type Rewrite = Arc<dyn Fn(Words) -> Option<Words> + Send + Sync>;

/// Its connections close when it is dropped.
pub struct Proxy {
    pub address: String,
    line: watch::Sender<Line>,
}

#[derive(Clone, Default)]
struct Line {
    server: String,
    delay: Duration,
    closed: bool,
    cuts: u64,
    silences: u64,
    rewrite: Option<Rewrite>,
}

impl Proxy {
    pub async fn to(server: &str) -> Self {
        let line = watch::Sender::new(Line { server: server.to_owned(), ..Line::default() });
        let listener = NETWORK.spawn(TcpListener::bind("127.0.0.1:0")).await.unwrap().unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let (mut owner, watched) = (line.subscribe(), line.subscribe());
        NETWORK.spawn(async move {
            let serve = async {
                while let Ok((near, _)) = listener.accept().await {
                    tokio::spawn(carry(near, watched.clone()));
                }
            };
            tokio::select! { () = serve => {}, _ = owner.wait_for(|_| false) => {} }
        });
        Self { address, line }
    }

    pub fn port(&self) -> &str {
        self.address.rsplit(':').next().unwrap()
    }

    /// For new connections only, as when a name gets a new address.
    pub fn repoint(&self, server: &str) {
        self.line.send_modify(|line| server.clone_into(&mut line.server));
    }

    /// Closes the connections that are open.
    pub fn cut(&self) {
        self.line.send_modify(|line| line.cuts += 1);
    }

    /// Cuts, and turns new connections away until [`Self::mend`].
    pub fn close(&self) {
        self.line.send_modify(|line| (line.closed, line.cuts) = (true, line.cuts + 1));
    }

    /// The connections that are open stay so but carry nothing more, like a phone's in a tunnel.
    pub fn fall_silent(&self) {
        self.line.send_modify(|line| line.silences += 1);
    }

    /// In each direction, until [`Self::mend`].
    pub fn delay(&self, delay: Duration) {
        self.line.send_modify(|line| line.delay = delay);
    }

    pub fn mend(&self) {
        self.line.send_modify(|line| (line.closed, line.delay) = (false, Duration::ZERO));
    }

    /// Changes or swallows each Redis command on the connections that open from now on.
    pub fn rewrite(&self, rewrite: impl Fn(Words) -> Option<Words> + Send + Sync + 'static) {
        self.line.send_modify(|line| line.rewrite = Some(Arc::new(rewrite)));
    }
}

async fn carry(mut near: TcpStream, line: watch::Receiver<Line>) -> io::Result<()> {
    let first = line.borrow().clone();
    if first.closed {
        return Ok(());
    }
    let mut far = TcpStream::connect(&first.server).await?;
    near.set_nodelay(true)?;
    far.set_nodelay(true)?;
    let ((from_near, to_near), (from_far, to_far)) = (near.split(), far.split());
    let mut changes = line.clone();
    tokio::select! {
        biased;
        _ = changes.wait_for(|now| (now.cuts, now.silences) != (first.cuts, first.silences)) => {}
        ended = pump(from_near, to_far, &line, first.rewrite.as_ref()) => return ended,
        ended = pump(from_far, to_near, &line, None) => return ended,
    }
    // If this was a silence, both sockets stay open.
    drop(changes.wait_for(|now| now.cuts != first.cuts).await);
    Ok(())
}

async fn pump(
    mut from: ReadHalf<'_>,
    mut to: WriteHalf<'_>,
    line: &watch::Receiver<Line>,
    rewrite: Option<&Rewrite>,
) -> io::Result<()> {
    let mut pending = Vec::with_capacity(1 << 16);
    while from.read_buf(&mut pending).await? > 0 {
        let delay = line.borrow().delay;
        if !delay.is_zero() {
            tokio::time::sleep(delay).await;
        }
        if let Some(rewrite) = rewrite {
            while let Some((words, length)) = parse_command(&pending) {
                pending.drain(..length);
                if let Some(words) = rewrite(words) {
                    let packed = redis::Cmd::new().arg(words).get_packed_command();
                    to.write_all(&packed).await?;
                }
            }
        }
        if rewrite.is_none() || !pending.starts_with(b"*") {
            to.write_all(&pending).await?;
            pending.clear();
        }
    }
    Ok(())
}

/// The first command and its length in bytes, if it is all there.
fn parse_command(bytes: &[u8]) -> Option<(Words, usize)> {
    fn header(bytes: &[u8], mark: u8) -> Option<(usize, &[u8])> {
        let bytes = bytes.strip_prefix(&[mark])?;
        let end = bytes.iter().position(|&byte| byte == b'\r')?;
        Some((str::from_utf8(&bytes[..end]).ok()?.parse().ok()?, bytes.get(end + 2..)?))
    }
    let (count, mut rest) = header(bytes, b'*')?;
    let mut words = Vec::new();
    for _ in 0..count {
        let (length, tail) = header(rest, b'$')?;
        words.push(tail.get(..length)?.to_vec());
        rest = tail.get(length + 2..)?;
    }
    Some((words, bytes.len() - rest.len()))
}
