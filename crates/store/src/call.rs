//! Getting one command to the primary that serves it.
//!
//! redis-rs has its own reconnecting and cluster connections, but they stay with a primary that has
//! fallen silent or, behind one address, become a replica, and they cannot promise that a `WAIT`
//! reaches the server that took the write.

use std::sync::Arc;
use std::time::Duration;

use redis::aio::ConnectionLike;
use redis::{Arg, Cmd, ErrorKind, Pipeline, RedisError, RedisFuture, RedisResult, Value};

use crate::Redis;
use crate::line::Line;
use crate::topology::Node;

const MAX_ATTEMPTS: usize = 5;
/// For a slot whose keys are on their way from one primary to another.
const MOVING_PAUSE: Duration = Duration::from_millis(50);

/// The connection that one query or script is given.
pub(crate) struct Call<'a> {
    redis: &'a Redis,
    /// Where the last command went. A script that it lacked is loaded there.
    node: Option<Arc<Node>>,
}

impl<'a> Call<'a> {
    pub(crate) fn new(redis: &'a Redis) -> Self {
        Self { redis, node: None }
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
            let error = match self.send(&line, command, key, asking).await {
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

    async fn send(
        &self,
        line: &Line,
        command: &Cmd,
        key: Option<&[u8]>,
        asking: bool,
    ) -> RedisResult<Value> {
        // Reads wait too: a repeated call is acknowledged by reading what its first try wrote.
        let confirmed = key.filter(|_| self.redis.wait_for_replica);
        // What cannot be acknowledged is not sent. That stops the beats, and so the clocks.
        if let Some(key) = confirmed.filter(|_| !line.replica_answers()) {
            line.await_replica(key).await?;
        }
        let value = if asking {
            let mut both = redis::pipe();
            both.cmd("ASKING").add_command(command.clone());
            line.connection().send_packed_commands(&both, 1, 1).await?.pop().unwrap_or(Value::Nil)
        } else {
            line.connection().send_packed_command(command).await?
        };
        if let Value::ServerError(error) = value {
            return Err(error.into());
        }
        if let Some(key) = confirmed {
            line.await_replica(key).await?;
        }
        Ok(value)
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

pub(crate) fn word(command: &Cmd, index: usize) -> Option<&[u8]> {
    match command.args_iter().nth(index)? {
        Arg::Simple(bytes) => Some(bytes),
        _ => None,
    }
}

fn first_key(command: &Cmd) -> Option<&[u8]> {
    match word(command, 0)? {
        b"EVALSHA" if word(command, 2)? != b"0" => word(command, 3),
        b"EVALSHA" | b"SCRIPT" | b"INFO" => None,
        _ => word(command, 1),
    }
}
