//! An engine's process, and the Go Text Protocol.

use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

const LONGEST_ANSWER_BYTES: u64 = 1 << 20;

/// How to run an engine.
#[derive(Clone)]
pub struct Program {
    pub path: String,
    pub arguments: Vec<String>,
    pub patience: Duration,
    /// Whether it gives White a point for each handicap stone, of its own accord.
    pub compensates: bool,
}

/// A running process. Dropping it ends the process.
pub struct Gtp {
    _child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    patience: Duration,
    /// The answer to `list_commands`, once it has been needed.
    commands: Option<String>,
}

impl Gtp {
    pub fn start(program: &Program) -> Result<Self> {
        let mut command = Command::new(&program.path);
        command.args(&program.arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.env_remove("HOSHI_TOKEN").env_remove("HOSHI_TOKEN_SECRET").kill_on_drop(true);
        let mut child = command.spawn().with_context(|| format!("cannot run {}", program.path))?;
        let input = child.stdin.take().context("the engine has no input")?;
        let output = BufReader::new(child.stdout.take().context("the engine has no output")?);
        Ok(Self { _child: child, input, output, patience: program.patience, commands: None })
    }

    /// `None` if the engine declines. After an error it is of no more use.
    pub async fn ask(&mut self, command: &str) -> Result<Option<String>> {
        let verb = command.split(' ').next().unwrap_or_default();
        match tokio::time::timeout(self.patience, self.exchange(command)).await {
            Ok(answer) => answer.with_context(|| format!("the engine failed at `{verb}`")),
            Err(_) => bail!("the engine did not answer `{verb}` in time"),
        }
    }

    /// For a command that the engine must take.
    pub async fn tell(&mut self, command: &str) -> Result<String> {
        self.ask(command).await?.with_context(|| format!("the engine declined `{command}`"))
    }

    /// Sends an extension's command if the engine lists it, and returns whether it was taken.
    pub async fn offer(&mut self, command: &str) -> Result<bool> {
        if self.commands.is_none() {
            self.commands = Some(self.ask("list_commands").await?.unwrap_or_default());
        }
        let mut listed = self.commands.iter().flat_map(|list| list.split_whitespace());
        let is_listed = listed.any(|verb| command.split(' ').next() == Some(verb));
        Ok(is_listed && self.ask(command).await?.is_some())
    }

    async fn exchange(&mut self, command: &str) -> Result<Option<String>> {
        self.input.write_all(format!("{command}\n").as_bytes()).await?;
        let mut output = (&mut self.output).take(LONGEST_ANSWER_BYTES);
        let mut answer = String::new();
        loop {
            let mut line = Vec::new();
            if output.read_until(b'\n', &mut line).await? == 0 {
                ensure!(output.limit() > 0, "its answer has no end");
                bail!("it has stopped");
            }
            let line = String::from_utf8_lossy(&line);
            if !answer.is_empty() && line.trim().is_empty() {
                return Ok(answer.strip_prefix('=').map(|text| text.trim().to_owned()));
            }
            // Some engines print a banner, or their thoughts, between answers.
            if !answer.is_empty() || line.starts_with(['=', '?']) {
                answer.push_str(&line);
            }
        }
    }
}
