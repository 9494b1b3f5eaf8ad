use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use hoshi_store::Redis;
use tempfile::TempDir;
use tokio::process::{Child, Command};

/// A Redis on a socket of its own, with nothing on disk. It ends when dropped.
pub struct RedisServer {
    pub connection: Redis,
    _process: Child,
    _folder: TempDir,
}

impl RedisServer {
    pub async fn start() -> Result<Self> {
        let folder = TempDir::new()?;
        let process = Command::new("redis-server")
            .args(["--port", "0", "--save", "", "--unixsocket", "redis.sock"])
            .current_dir(&folder)
            .stdout(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .context("cannot run redis-server: is it on the PATH?")?;
        let url = format!("unix://{}/redis.sock", folder.path().display());
        for _ in 0..200 {
            if let Ok(connection) = Redis::connect(&url, &hoshi_store::Options::default()).await {
                return Ok(Self { connection, _process: process, _folder: folder });
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        bail!("redis-server did not start")
    }

    pub async fn cpu_us(&self) -> Result<f64> {
        let info: redis::InfoDict = self.connection.query(redis::cmd("INFO").arg("cpu")).await?;
        let seconds = |name| info.get::<f64>(name).context("INFO has no CPU time");
        Ok((seconds("used_cpu_user")? + seconds("used_cpu_sys")?) * 1e6)
    }
}
