//! Sharded pub/sub that says when it may have lost something.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use redis::aio::{AsyncPushSender, ConnectionLike};
use redis::{
    AsyncConnectionConfig, Client, ProtocolVersion, PushInfo, PushKind, RedisResult, Value,
};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::Redis;
use crate::connection::{ANSWER_LIMIT, Link, cluster};

/// Subscribing again proves that the connection lives, and follows a slot that has moved.
const RENEW_EVERY: Duration = Duration::from_secs(2);
const RECONNECT_AFTER: Duration = Duration::from_millis(200);

pub enum Delivery<'a> {
    Message(&'a [u8]),
    /// The subscription has just been made. Whatever was published before it is lost.
    Subscribed,
}

impl Redis {
    /// Delivers the channels' messages for as long as this future lives. `deliver` runs on the
    /// connection's own task, and must not block.
    pub async fn subscribe(
        &self,
        channels: &[String],
        deliver: impl Fn(Delivery<'_>) + Send + Sync + 'static,
    ) -> Infallible {
        let deliver = Arc::new(deliver);
        loop {
            if let Err(error) = self.subscribe_once(channels, Arc::clone(&deliver)).await {
                tracing::debug!(%error, "the subscription broke");
            }
            sleep(RECONNECT_AFTER).await;
        }
    }

    async fn subscribe_once(
        &self,
        channels: &[String],
        deliver: Arc<impl Fn(Delivery<'_>) + Send + Sync + 'static>,
    ) -> RedisResult<()> {
        let broken = Arc::new(Notify::new());
        let pushes = pushes(Arc::clone(&deliver), Arc::clone(&broken));
        let settings = self.address.redis_settings().clone().set_protocol(ProtocolVersion::RESP3);
        let address = self.address.clone().set_redis_settings(settings);
        match self.link {
            Link::Node(_) => {
                let config = AsyncConnectionConfig::new()
                    .set_connection_timeout(Some(ANSWER_LIMIT))
                    .set_response_timeout(Some(ANSWER_LIMIT))
                    .set_push_sender(pushes);
                let client = Client::open(address)?;
                let connection =
                    client.get_multiplexed_async_connection_with_config(&config).await?;
                hold(connection, channels, &*deliver, &broken).await
            }
            Link::Cluster(_) => {
                let client =
                    cluster(&address).use_protocol(ProtocolVersion::RESP3).push_sender(pushes);
                hold(client.build()?.get_async_connection().await?, channels, &*deliver, &broken)
                    .await
            }
        }
    }
}

fn pushes(
    deliver: Arc<impl Fn(Delivery<'_>) + Send + Sync + 'static>,
    broken: Arc<Notify>,
) -> impl AsyncPushSender {
    move |push: PushInfo| {
        match (push.kind, push.data.get(1)) {
            (PushKind::SMessage, Some(Value::BulkString(bytes))) => {
                deliver(Delivery::Message(bytes))
            }
            (PushKind::Disconnection | PushKind::SUnsubscribe, _) => broken.notify_one(),
            _ => {}
        }
        Ok::<(), Infallible>(())
    }
}

async fn hold(
    mut connection: impl ConnectionLike,
    channels: &[String],
    deliver: &impl Fn(Delivery<'_>),
    broken: &Notify,
) -> RedisResult<()> {
    let mut first = true;
    loop {
        for channel in channels {
            redis::cmd("SSUBSCRIBE").arg(channel).exec_async(&mut connection).await?;
        }
        if std::mem::take(&mut first) {
            deliver(Delivery::Subscribed);
        }
        if timeout(RENEW_EVERY, broken.notified()).await.is_ok() {
            return Ok(());
        }
    }
}
