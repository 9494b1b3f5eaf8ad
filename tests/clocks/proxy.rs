use tokio::io::copy_bidirectional;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;

/// Carries one connection on loopback, until it falls silent as a phone does in a tunnel.
pub struct Proxy {
    pub address: String,
    silence: oneshot::Sender<()>,
}

impl Proxy {
    pub async fn to(server: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let ((silence, silenced), server) = (oneshot::channel(), server.to_owned());
        tokio::spawn(async move {
            let (mut near, _) = listener.accept().await.unwrap();
            let mut far = TcpStream::connect(server).await.unwrap();
            tokio::select! {
                _ = copy_bidirectional(&mut near, &mut far) => {}
                _ = silenced => {}
            }
            // Both sockets stay open until the test ends.
            std::future::pending::<()>().await;
        });
        Self { address, silence }
    }

    pub fn fall_silent(self) {
        drop(self.silence);
    }
}
