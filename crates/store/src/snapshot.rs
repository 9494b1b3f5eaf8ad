//! A snapshot of a whole Redis, as a replica is sent one.

use std::path::Path;
use std::process::Stdio;

use redis::ConnectionAddr;
use tokio::process::Command;

use crate::client::Redis;
use crate::error::StoreError;

impl Redis {
    /// Has `redis-cli` write every key, as of one moment, to an RDB file.
    pub async fn snapshot(&self, file: &Path) -> Result<(), StoreError> {
        if self.topology.primaries().len() > 1 {
            let cause = "the primaries of a Redis Cluster cannot be read at one moment";
            return Err(StoreError::Unsuitable(cause.to_owned()));
        }
        let node = self.topology.node_of(b"");
        let (info, mut cli) = (node.address.info(), Command::new("redis-cli"));
        match info.addr() {
            ConnectionAddr::Unix(socket) => cli.arg("-s").arg(socket),
            ConnectionAddr::Tcp(host, port) => cli.args(["-h", host, "-p", &port.to_string()]),
            ConnectionAddr::TcpTls { host, port, .. } => {
                cli.args(["--tls", "--sni", host, "-h", host, "-p", &port.to_string()])
            }
            _ => {
                return Err(StoreError::Unsuitable("redis-cli cannot reach this Redis".to_owned()));
            }
        };
        if let Some(authorities) = &node.address.options.redis_ca_file {
            cli.arg("--cacert").arg(authorities);
        }
        let settings = info.redis_settings();
        cli.args(settings.username().iter().flat_map(|user| ["--user", user]));
        // Not as an argument, which other users can see.
        cli.envs(settings.password().map(|password| ("REDISCLI_AUTH", password)));
        let ran = cli.arg("--rdb").arg(file).stdin(Stdio::null()).kill_on_drop(true).output().await;
        match ran {
            Ok(output) if output.status.success() => Ok(()),
            Ok(output) => {
                let said = String::from_utf8_lossy(&output.stderr);
                Err(StoreError::Unsuitable(format!("redis-cli took no snapshot: {}", said.trim())))
            }
            Err(error) => Err(StoreError::Unsuitable(format!("cannot run redis-cli: {error}"))),
        }
    }

    /// The number of the database that the URL names.
    pub fn database(&self) -> i64 {
        self.topology.database()
    }
}
