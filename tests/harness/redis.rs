use std::process::Command;

use redis::{FromRedisValue, RedisResult};
use tempfile::TempDir;

use super::{Process, eventually, free_port};

/// A Redis of the test's own, with an append-only file.
pub struct RedisServer {
    pub process: Process,
    pub url: String,
    cluster: bool,
    _folder: TempDir,
}

impl RedisServer {
    pub async fn start() -> Self {
        let cluster = std::env::var_os("HOSHI_TEST_CLUSTER").is_some_and(|value| value == "1");
        let (folder, port) = (TempDir::new().unwrap(), free_port().to_string());
        let mut command = Command::new("redis-server");
        command.current_dir(&folder).args([
            "--bind",
            "127.0.0.1",
            "--port",
            &port,
            "--save",
            "",
            "--appendonly",
            "yes",
        ]);
        if cluster {
            command.args(["--cluster-enabled", "yes", "--cluster-announce-ip", "127.0.0.1"]);
            command.args(["--cluster-port", &free_port().to_string()]);
        }
        let url = format!("redis://127.0.0.1:{port}");
        let mut server = Self { process: Process::spawn(command), url, cluster, _folder: folder };
        server.process.says("Ready to accept connections").await;
        if cluster {
            server.query::<()>(&["CLUSTER", "ADDSLOTSRANGE", "0", "16383"]).await;
        }
        server.await_slots().await;
        server
    }

    /// On the same port, with what the append-only file holds.
    pub async fn restart(&mut self) {
        self.process.respawn();
        self.process.says("Ready to accept connections").await;
        self.await_slots().await;
    }

    pub async fn query<T: FromRedisValue>(&self, words: &[&str]) -> T {
        self.try_query(words).await.unwrap()
    }

    async fn try_query<T: FromRedisValue>(&self, words: &[&str]) -> RedisResult<T> {
        let config = redis::AsyncConnectionConfig::new()
            .set_response_timeout(None)
            .set_connection_timeout(None);
        let client = redis::Client::open(self.url.as_str())?;
        let mut connection = client.get_multiplexed_async_connection_with_config(&config).await?;
        redis::cmd(words[0]).arg(&words[1..]).query_async(&mut connection).await
    }

    /// The one key that matches a pattern.
    pub async fn key(&self, pattern: &str) -> String {
        let [key]: [String; 1] =
            self.query::<Vec<String>>(&["KEYS", pattern]).await.try_into().unwrap();
        key
    }

    async fn await_slots(&self) {
        let is_up = async || {
            !self.cluster
                || self.query::<String>(&["CLUSTER", "INFO"]).await.contains("cluster_state:ok")
        };
        eventually("the cluster to be up", async || is_up().await.then_some(())).await;
    }
}
