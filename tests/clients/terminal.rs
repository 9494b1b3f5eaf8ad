//! A person at `hoshi play`.

use std::process::Stdio;

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout, Command};

use super::client_command;
use crate::harness::*;

/// `hoshi play` on pipes.
pub struct Player {
    pub child: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Player {
    pub async fn join(server: &Server, name: &str) -> Self {
        let mut player = Self::start(client_command("play", server, name));
        player.sees("Welcome").await;
        player
    }

    pub fn start(command: std::process::Command) -> Self {
        let mut command = Command::from(command);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        let mut child = command.spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap()).lines();
        Self { child, output }
    }

    /// Types a line, and reads on to one with this text.
    pub async fn asks(&mut self, line: &str, text: &str) {
        self.types(line).await.sees(text).await;
    }

    pub async fn types(&mut self, line: &str) -> &mut Self {
        let input = self.child.stdin.as_mut().unwrap();
        input.write_all(format!("{line}\n").as_bytes()).await.unwrap();
        self
    }

    /// Reads on to a line with this text.
    pub async fn sees(&mut self, text: &str) -> &mut Self {
        self.lines_until(text).await;
        self
    }

    /// Returns the lines up to and including the next one with this text.
    pub async fn lines_until(&mut self, text: &str) -> Vec<String> {
        let mut lines = Vec::new();
        loop {
            let line = soon(text, self.output.next_line()).await.unwrap().expect(text);
            println!("{line}");
            assert!(!line.contains(char::is_control), "{line:?}");
            lines.push(line.clone());
            if line.contains(text) {
                return lines;
            }
        }
    }
}
