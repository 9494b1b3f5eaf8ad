//! The player's feed, from now on and through any outage.

use std::time::Duration;

use hoshi_proto::v1::feed_event::Kind;
use hoshi_proto::v1::{WatchFeedRequest, WatchFeedResponse};
use tokio::sync::mpsc;
use tonic::Status;

use super::api::{Api, is_final};

const REOPEN_PAUSE: Duration = Duration::from_millis(300);

/// An event of the feed, or a change in its connection.
pub enum FeedUpdate {
    /// The stream is open. Whatever is read from the lobby after this, the feed keeps current.
    Connected,
    Disconnected,
    Event(Box<Kind>),
    /// The club refuses the stream for good, and nothing follows.
    Refused(Status),
}

/// Follows the feed in the background, until the receiver is dropped.
pub fn watch(api: &Api) -> mpsc::Receiver<FeedUpdate> {
    let (sender, receiver) = mpsc::channel(64);
    let api = api.clone();
    tokio::spawn(async move { relay(&api, &sender).await });
    receiver
}

/// Ends early when nobody listens.
async fn relay(api: &Api, sender: &mpsc::Sender<FeedUpdate>) -> Option<()> {
    let mut request = WatchFeedRequest { skip_history: true, ..Default::default() };
    loop {
        let mut connected = false;
        let failure = match api.client.feed().watch_feed(request.clone()).await {
            Err(status) => Some(status),
            Ok(mut stream) => loop {
                let WatchFeedResponse { cursor, event, .. } = match stream.get_mut().message().await
                {
                    Ok(Some(message)) => message,
                    ended => break ended.err(),
                };
                request.cursor = cursor;
                if !std::mem::replace(&mut connected, true) {
                    sender.send(FeedUpdate::Connected).await.ok()?;
                }
                if let Some(kind) = event.and_then(|event| event.kind) {
                    sender.send(FeedUpdate::Event(Box::new(kind))).await.ok()?;
                }
            },
        };
        if let Some(status) = failure.filter(is_final) {
            return sender.send(FeedUpdate::Refused(status)).await.ok();
        }
        if connected {
            sender.send(FeedUpdate::Disconnected).await.ok()?;
        }
        tokio::time::sleep(REOPEN_PAUSE).await;
    }
}
