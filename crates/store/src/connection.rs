use std::time::Duration;

use redis::aio::{ConnectionLike, ConnectionManager, ConnectionManagerConfig};
use redis::cluster::{ClusterClient, ClusterClientBuilder};
use redis::cluster_async::ClusterConnection;
use redis::{
    Client, Cmd, ConnectionInfo, FromRedisValue, InfoDict, IntoConnectionInfo, Pipeline,
    RedisFuture, ScriptInvocation, Value,
};

use crate::StoreError;

/// After this long, a command's outcome is unknown.
pub(crate) const ANSWER_LIMIT: Duration = Duration::from_secs(3);
/// Script flags and sharded pub/sub came with this version.
const OLDEST_MAJOR_VERSION: u32 = 7;

/// A shared connection that mends itself. A command may run twice, so each must be safe to repeat.
#[derive(Clone)]
pub struct Redis {
    pub(crate) address: ConnectionInfo,
    pub(crate) link: Link,
}

#[derive(Clone)]
pub(crate) enum Link {
    Node(ConnectionManager),
    Cluster(ClusterConnection),
}

impl Redis {
    /// Connects to one Redis, or to the cluster of which `url` names a node.
    pub async fn connect(url: &str) -> Result<Self, StoreError> {
        // The URL may hold a password, so no message quotes it.
        let address = url.into_connection_info().map_err(|_| {
            let hint = "the Redis URL is neither redis://[:PASSWORD@]HOST[:PORT] nor unix://PATH";
            StoreError::Unsuitable(hint.to_owned())
        })?;
        // Callers retry at their own pace, so a failed reconnection is reported at once.
        let config = ConnectionManagerConfig::new()
            .set_number_of_retries(0)
            .set_connection_timeout(Some(ANSWER_LIMIT))
            .set_response_timeout(Some(ANSWER_LIMIT));
        let mut node =
            ConnectionManager::new_with_config(Client::open(address.clone())?, config).await?;

        let info: InfoDict = redis::cmd("INFO").query_async(&mut node).await?;
        let version: String = info.get("redis_version").unwrap_or_default();
        let major = version.split('.').next().and_then(|major| major.parse::<u32>().ok());
        if major.is_some_and(|major| major < OLDEST_MAJOR_VERSION) {
            let message = format!("this is Redis {version}, and Hoshi needs 7.0 or newer");
            return Err(StoreError::Unsuitable(message));
        }
        let link = if info.get("cluster_enabled") == Some(1) {
            Link::Cluster(cluster(&address).build()?.get_async_connection().await?)
        } else {
            Link::Node(node)
        };
        Ok(Self { address, link })
    }

    pub async fn query<T: FromRedisValue>(&self, command: &Cmd) -> Result<T, StoreError> {
        Ok(command.query_async(&mut self.link.clone()).await?)
    }

    pub async fn run<T: FromRedisValue>(
        &self,
        script: &ScriptInvocation<'_>,
    ) -> Result<T, StoreError> {
        Ok(script.invoke_async(&mut self.link.clone()).await?)
    }
}

pub(crate) fn cluster(seed: &ConnectionInfo) -> ClusterClientBuilder {
    // The defaults would wait for minutes.
    ClusterClient::builder([seed.clone()])
        .retries(3)
        .min_retry_wait(10)
        .max_retry_wait(200)
        .connection_timeout(ANSWER_LIMIT)
        .response_timeout(ANSWER_LIMIT)
        .overall_response_timeout(Some(ANSWER_LIMIT))
}

impl ConnectionLike for Link {
    fn req_packed_command<'a>(&'a mut self, command: &'a Cmd) -> RedisFuture<'a, Value> {
        match self {
            Self::Node(node) => node.req_packed_command(command),
            Self::Cluster(cluster) => cluster.req_packed_command(command),
        }
    }

    fn req_packed_commands<'a>(
        &'a mut self,
        pipeline: &'a Pipeline,
        offset: usize,
        count: usize,
    ) -> RedisFuture<'a, Vec<Value>> {
        match self {
            Self::Node(node) => node.req_packed_commands(pipeline, offset, count),
            Self::Cluster(cluster) => cluster.req_packed_commands(pipeline, offset, count),
        }
    }

    fn get_db(&self) -> i64 {
        match self {
            Self::Node(node) => node.get_db(),
            Self::Cluster(cluster) => cluster.get_db(),
        }
    }
}
