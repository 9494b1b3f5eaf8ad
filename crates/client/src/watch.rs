//! Follows a game's stream across broken connections.

use std::time::Duration;

use hoshi_proto::v1::{WatchGameRequest, WatchGameResponse};
use tonic::{Status, Streaming};

use crate::retry::is_passing;
use crate::{Client, retry};

/// Keeps a server that accepts streams and breaks them at once from being called in a tight loop.
const REOPEN_PAUSE: Duration = Duration::from_millis(20);

/// A game's stream, which resumes from its cursor when it breaks.
pub struct GameWatch {
    client: Client,
    request: WatchGameRequest,
    stream: Option<Streaming<WatchGameResponse>>,
}

impl GameWatch {
    /// Opens nothing until the first [`Self::next`].
    pub fn new(client: Client, request: WatchGameRequest) -> Self {
        Self { client, request, stream: None }
    }

    /// The next message. It fails on a lasting refusal, or after a minute without a server.
    pub async fn next(&mut self) -> Result<WatchGameResponse, Status> {
        loop {
            let stream = match &mut self.stream {
                Some(stream) => stream,
                closed => {
                    let open =
                        || async { self.client.matches().watch_game(self.request.clone()).await };
                    closed.insert(retry(open).await?)
                }
            };
            match stream.message().await {
                Ok(Some(message)) => {
                    self.request.cursor.clone_from(&message.cursor);
                    return Ok(message);
                }
                Err(status) if !is_passing(&status) => return Err(status),
                Ok(None) | Err(_) => self.stream = None,
            }
            tokio::time::sleep(REOPEN_PAUSE).await;
        }
    }
}
