//! A `hoshi dev` to measure.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use hoshi_client::Client;
use hoshi_server::{Claims, Key, Role};
use tempfile::TempDir;

const SECRET: &str = "a secret that only the benchmarks use";

/// A club on a free loopback port, with its own Redis. It is killed when dropped.
pub struct Club {
    process: Child,
    address: String,
    _data: TempDir,
}

impl Club {
    /// Runs the `hoshi` that was built beside this program.
    pub fn start(flags: &[&str]) -> Result<Self> {
        let (hoshi, data) = (std::env::current_exe()?.with_file_name("hoshi"), TempDir::new()?);
        let mut process = Command::new(&hoshi)
            .args([
                "dev",
                "--listen",
                "127.0.0.1:0",
                "--admin-listen",
                "127.0.0.1:0",
                "--log",
                "error",
            ])
            .args(flags)
            .env_remove("HOSHI_REDIS_URL")
            .env("HOSHI_DATA_DIR", data.path())
            .env("HOSHI_TOKEN_SECRET", SECRET)
            .env("HOSHI_MAX_PLAYER_RATE", "1000000")
            .env("HOSHI_MAX_BACKEND_RATE", "1000000")
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot run {}", hoshi.display()))?;
        let output = process.stdout.take().context("hoshi has no output")?;
        let mut club = Self { process, address: String::new(), _data: data };

        let greeting = BufReader::new(output).lines().next().context("hoshi did not start")??;
        let address = greeting.split(' ').find(|word| word.starts_with("127.0.0.1:"));
        club.address = address.context("hoshi named no address")?.trim_end_matches('.').to_owned();
        Ok(club)
    }

    /// A caller on a connection of its own.
    pub fn client(&self, name: &str, role: Role) -> Result<Client> {
        let claims = Claims::new(name, role, Duration::from_secs(24 * 60 * 60));
        let token = Key::from_secret(SECRET.as_bytes())?.sign(&claims)?;
        Ok(Client::new(hoshi_client::channel(&self.address)?, &token)?)
    }
}

impl Drop for Club {
    fn drop(&mut self) {
        // Its Redis follows it by itself.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
