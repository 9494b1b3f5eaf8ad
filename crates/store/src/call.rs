//! Getting one command to the primary that serves it.
//!
//! redis-rs has its own reconnecting and cluster connections, but they stay with a primary that has
//! fallen silent or, behind one address, become a replica, and they cannot promise that a `WAIT`
//! reaches the server that took the write.

use std::sync::Arc;
use std::time::Duration;

use redis::aio::ConnectionLike;
use redis::{Cmd, ErrorKind, Pipeline, RedisError, RedisFuture, RedisResult, Value};

use crate::Redis;
use crate::command::first_key;
use crate::topology::Node;

const MAX_ATTEMPTS: usize = 5;
/// For a slot whose keys are on their way from one primary to another.
const MOVING_PAUSE: Duration = Duration::from_millis(50);

/// The connection that one query or script is given.
pub(crate) struct Call<'a> {
    redis: &'a Redis,
    patient: bool,
    /// Where the last command went. A script that it lacked is loaded there.
    node: Option<Arc<Node>>,
}

impl<'a> Call<'a> {
    pub(crate) fn new(redis: &'a Redis, patient: bool) -> Self {
        Self { redis, patient, node: None }
    }

    async fn deliver(&mut self, command: &Cmd) -> RedisResult<Value> {
        let (topology, key) = (&self.redis.topology, first_key(command));
        let last = self.node.take().filter(|_| key.is_none());
        let mut node = last.unwrap_or_else(|| topology.node_of(key.unwrap_or_default()));
        let (mut asking, mut attempts) = (false, 0);
        loop {
            attempts += 1;
            let line = node.commands.line(&node.address, None).await;
            let line = line.inspect_err(|_| topology.doubt())?;
            let error = match line.send(command.clone(), asking, self.patient).await {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            let is_gone = error.is_connection_dropped() || error.code() == Some("READONLY");
            let has_failed = is_gone || error.is_timeout() || error.is_unrecoverable_error();
            if has_failed && line.give_up() {
                node.subscriptions.hang_up();
            }
            if has_failed || matches!(error.code(), Some("MOVED" | "CLUSTERDOWN")) {
                topology.doubt();
            }

            asking = error.code() == Some("ASK");
            if attempts == MAX_ATTEMPTS {
                return Err(error);
            } else if let Some(target) = topology.redirected(&node, &error) {
                node = target;
            } else if error.code() == Some("TRYAGAIN") {
                tokio::time::sleep(MOVING_PAUSE).await;
                node = topology.node_of(key.unwrap_or_default());
            } else if !is_gone || attempts > 1 {
                self.node = Some(node);
                return Err(error);
            }
        }
    }
}

impl ConnectionLike for Call<'_> {
    fn req_packed_command<'a>(&'a mut self, command: &'a Cmd) -> RedisFuture<'a, Value> {
        Box::pin(self.deliver(command))
    }

    fn req_packed_commands<'a>(
        &'a mut self,
        _: &'a Pipeline,
        _: usize,
        _: usize,
    ) -> RedisFuture<'a, Vec<Value>> {
        Box::pin(async {
            Err(RedisError::from((ErrorKind::Client, "use a script, not a pipeline")))
        })
    }

    fn get_db(&self) -> i64 {
        0
    }
}
