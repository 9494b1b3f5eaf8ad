//! A server and a Redis of the run's own, on loopback, and what they use.

use std::ffi::OsStr;
use std::fs;
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail, ensure};
use redis::InfoDict;
use redis::aio::MultiplexedConnection;
use tempfile::TempDir;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep};

use crate::sink::Sink;
use crate::target::Target;

const SHARDS: usize = 32;
const POLL: Duration = Duration::from_millis(20);
const START_LIMIT: Duration = Duration::from_secs(30);
const DRAIN_LIMIT: Duration = Duration::from_secs(20);
/// Linux's unit for CPU time in `/proc`.
const TICKS_A_SECOND: f64 = 100.0;

/// Both processes are killed when it is dropped.
pub struct Club {
    server: Process,
    redis: Process,
    pub connection: MultiplexedConnection,
    address: String,
    secret: String,
    _data: TempDir,
    _traces: Sink,
}

#[derive(Clone, Copy)]
pub struct Usage {
    pub service_cpu_seconds: f64,
    pub redis_cpu_seconds: f64,
    /// Resident.
    pub service_bytes: u64,
    /// Allocated.
    pub redis_bytes: u64,
}

struct Process(Child);

impl Club {
    /// Runs the `hoshi` that was built beside this program.
    pub async fn start(flags: &[&str]) -> Result<Self> {
        let mut hoshi = Command::new(std::env::current_exe()?.with_file_name("hoshi"));
        hoshi.args(["dev", "--admin-listen", "127.0.0.1:0", "--log", "warn,redis=off"]).args(flags);
        hoshi.env("HOSHI_SHARDS", SHARDS.to_string()).env_remove("HOSHI_TOKEN_SECRET_FILE");
        // The limits are still checked, but the tester's players call faster than people do.
        for limit in ["HOSHI_MAX_PLAYER_RATE", "HOSHI_MAX_BACKEND_RATE", "HOSHI_MAX_CALLS"] {
            hoshi.env(limit, "1000000");
        }
        Self::around(hoshi).await
    }

    pub async fn start_baseline() -> Result<Self> {
        let mut baseline = Command::new(std::env::current_exe()?);
        // As many threads as the club has, since more cost more.
        baseline.arg("baseline").env("TOKIO_WORKER_THREADS", "1");
        Self::around(baseline).await
    }

    async fn around(mut server: Command) -> Result<Self> {
        let (data, port) = (TempDir::new()?, free_port()?.to_string());
        let program = std::env::var_os("HOSHI_REDIS_SERVER");
        let mut redis = Command::new(program.as_deref().unwrap_or(OsStr::new("redis-server")));
        redis.args(["--bind", "127.0.0.1", "--port", &port, "--save", "", "--appendonly", "yes"]);
        redis.args(["--appendfsync", "everysec", "--dir"]).arg(data.path());
        let redis = Process::listening(&mut redis, &format!("127.0.0.1:{port}")).await?;
        let url = format!("redis://127.0.0.1:{port}");
        // The default half second is too short while goose makes thousands of users.
        let patient = redis::AsyncConnectionConfig::new().set_response_timeout(Some(START_LIMIT));
        let client = redis::Client::open(&*url)?;
        let connection = client.get_multiplexed_async_connection_with_config(&patient).await?;

        let address = format!("127.0.0.1:{}", free_port()?);
        let secret = format!("{:032x}", rand::random::<u128>());
        server.args(["--listen", &address, "--redis-url", &url]);
        server.env("HOSHI_TOKEN_SECRET", &secret).env("HOSHI_DATA_DIR", data.path());
        let traces = Sink::start()?;
        server.env("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", &traces.url);
        let server = Process::listening(&mut server, &address).await?;
        Ok(Self { server, redis, connection, address, secret, _data: data, _traces: traces })
    }

    pub fn target(&self) -> Target {
        let [matches, rules, moderation] = std::array::from_fn(|_| self.address.clone());
        Target { matches, rules, moderation, secret: self.secret.clone().into_bytes() }
    }

    /// Waits for the outboxes first, so that work put off is counted with what caused it. `None`
    /// where there is no `/proc`.
    pub async fn usage_at_rest(&self) -> Result<Option<Usage>> {
        let is_drained = self.drain(Duration::ZERO, DRAIN_LIMIT).await?;
        ensure!(is_drained, "the outboxes did not empty in {DRAIN_LIMIT:?}: the club is behind");
        let info: InfoDict =
            redis::cmd("INFO").arg("memory").query_async(&mut self.connection.clone()).await?;
        let usage = || {
            Some(Usage {
                service_cpu_seconds: self.server.cpu_seconds()?,
                redis_cpu_seconds: self.redis.cpu_seconds()?,
                service_bytes: self.server.resident_bytes()?,
                redis_bytes: info.get("used_memory")?,
            })
        };
        Ok(usage())
    }

    /// Whether, within `limit`, there came to be no errand that is due in the next `ahead`.
    pub async fn drain(&self, ahead: Duration, limit: Duration) -> Result<bool> {
        let give_up = Instant::now() + limit;
        while Instant::now() < give_up {
            let until_ms = (SystemTime::now().duration_since(UNIX_EPOCH)? + ahead).as_millis();
            let mut counts = redis::pipe();
            for shard in 0..SHARDS {
                counts.zcount(format!("hoshi:match:{{s{shard}}}:outbox"), "-inf", until_ms as u64);
            }
            let counts: Vec<u64> = counts.query_async(&mut self.connection.clone()).await?;
            if counts.iter().all(|&count| count == 0) {
                return Ok(true);
            }
            sleep(POLL).await;
        }
        Ok(false)
    }
}

impl Process {
    async fn listening(command: &mut Command, address: &str) -> Result<Self> {
        let name = command.get_program().display().to_string();
        let child = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn();
        let mut process = Self(child.with_context(|| format!("cannot run {name}"))?);
        let give_up = Instant::now() + START_LIMIT;
        while TcpStream::connect(address).await.is_err() {
            if process.0.try_wait()?.is_some() || Instant::now() > give_up {
                bail!("{name} did not start");
            }
            sleep(POLL).await;
        }
        Ok(process)
    }

    /// With that of its ended children, which is where Redis rewrites its append-only file.
    fn cpu_seconds(&self) -> Option<f64> {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.0.id())).ok()?;
        let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(4);
        Some(times.map(|ticks| ticks.parse::<f64>().ok()).sum::<Option<f64>>()? / TICKS_A_SECOND)
    }

    fn resident_bytes(&self) -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id())).ok()?;
        let kib = status.split_once("VmRSS:")?.1.split_whitespace().next()?;
        Some(kib.parse::<u64>().ok()? * 1024)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn free_port() -> Result<u16> {
    Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
}
