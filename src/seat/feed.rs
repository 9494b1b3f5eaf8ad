//! The player's feed, from now on and through any outage.

use std::time::Duration;

use hoshi_proto::v1::feed_event::Kind;
use hoshi_proto::v1::{WatchFeedRequest, WatchFeedResponse};
use tokio::sync::mpsc;
use tonic::Status;

use super::{Seat, is_final};

const REOPEN_PAUSE: Duration = Duration::from_millis(300);

pub enum News {
    /// The stream is open. Whatever is read from the lobby after this, the feed keeps current.
    Connected,
    Disconnected,
    Event(Box<Kind>),
    /// The last news.
    Refused(Status),
}

pub fn watch(seat: &Seat) -> mpsc::Receiver<News> {
    let (sender, receiver) = mpsc::channel(64);
    let seat = seat.clone();
    tokio::spawn(async move { relay(&seat, &sender).await });
    receiver
}

/// Ends early when nobody listens.
async fn relay(seat: &Seat, sender: &mpsc::Sender<News>) -> Option<()> {
    let mut request = WatchFeedRequest { skip_history: true, ..Default::default() };
    loop {
        let mut connected = false;
        let failure = match seat.client.feed().watch_feed(request.clone()).await {
            Err(status) => Some(status),
            Ok(mut stream) => loop {
                let WatchFeedResponse { cursor, event, .. } = match stream.get_mut().message().await
                {
                    Ok(Some(message)) => message,
                    ended => break ended.err(),
                };
                request.cursor = cursor;
                if !std::mem::replace(&mut connected, true) {
                    sender.send(News::Connected).await.ok()?;
                }
                if let Some(kind) = event.and_then(|event| event.kind) {
                    sender.send(News::Event(Box::new(kind))).await.ok()?;
                }
            },
        };
        if let Some(status) = failure.filter(is_final) {
            return sender.send(News::Refused(status)).await.ok();
        }
        if connected {
            sender.send(News::Disconnected).await.ok()?;
        }
        tokio::time::sleep(REOPEN_PAUSE).await;
    }
}
