use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::{env, thread};

use hoshi_client::Client;
use hoshi_server::Role;
use rustix::process::{Pid, Signal, kill_process};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tonic::transport::Channel;

use super::{RedisSetup, SECRET, eventually, free_port, redis_ca_file, token};

/// A child process, killed when dropped. A failing test shows its output.
pub struct Process {
    command: Command,
    child: Child,
    output: Arc<Mutex<String>>,
}

/// A `hoshi` that listens.
pub struct Server {
    pub process: Process,
    pub address: String,
    pub admin_address: String,
}

/// The `hoshi` command, out of reach of the developer's own settings.
pub fn hoshi(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let built = || env!("CARGO_BIN_EXE_hoshi").into();
    let mut command = Command::new(env::var_os("HOSHI_TEST_BINARY").unwrap_or_else(built));
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("HOSHI_") || name.starts_with("OTEL_"))
        {
            command.env_remove(name);
        }
    }
    if RedisSetup::chosen().tls {
        command.env("SSL_CERT_FILE", redis_ca_file());
    }
    command.args(args).env("HOSHI_SHARDS", "4");
    // These players move as fast as they are answered.
    command.env("HOSHI_MAX_PLAYER_RATE", "1000000");
    command
}

/// `hoshi serve SERVICE`, with the tests' secret.
pub fn serve(service: &str) -> Command {
    let mut command = hoshi(["serve", service]);
    command.env("HOSHI_TOKEN_SECRET", SECRET);
    command
}

impl Process {
    pub fn spawn(mut command: Command) -> Self {
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (child, output) = Self::launch(&mut command);
        Self { command, child, output }
    }

    /// Runs the same command again, once the last run has ended.
    pub fn respawn(&mut self) {
        self.kill();
        self.assert_no_panic();
        (self.child, self.output) = Self::launch(&mut self.command);
    }

    /// As `kill -9`.
    pub fn kill(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    /// Ends a PostgreSQL with no checkpoint. Under `kill -9` its children would outlive it.
    pub fn crash(&mut self) {
        if self.child.try_wait().unwrap().is_none() {
            self.signal(Signal::QUIT);
            self.child.wait().unwrap();
        }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub async fn exit(&mut self) -> ExitStatus {
        eventually("the process to end", async || self.child.try_wait().unwrap()).await
    }

    /// Standard output and standard error so far.
    pub fn output(&self) -> String {
        self.output.lock().unwrap().clone()
    }

    /// Waits until the process has printed `text`.
    pub async fn says(&mut self, text: &str) {
        eventually(text, async || self.output().contains(text).then_some(())).await;
    }

    fn assert_no_panic(&self) {
        let output = self.output();
        assert!(!output.contains("panicked at"), "a process panicked:\n{output}");
    }

    fn launch(command: &mut Command) -> (Child, Arc<Mutex<String>>) {
        let mut child =
            command.spawn().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let output = Arc::new(Mutex::new(String::new()));
        let pipes: [Box<dyn Read + Send>; 2] =
            [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
        for pipe in pipes {
            let output = Arc::clone(&output);
            thread::spawn(move || {
                for line in BufReader::new(pipe).lines().map_while(Result::ok) {
                    output.lock().unwrap().push_str(&format!("{line}\n"));
                }
            });
        }
        (child, output)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if thread::panicking() {
            eprintln!("--- {:?}\n{}", self.command.get_args().collect::<Vec<_>>(), self.output());
        } else {
            self.assert_no_panic();
        }
    }
}

impl Server {
    /// Adds free ports to the command, and returns once they are open.
    pub async fn start(command: Command) -> Self {
        Self::start_at(command, format!("127.0.0.1:{}", free_port())).await
    }

    pub async fn start_at(mut command: Command, address: String) -> Self {
        let admin_address = format!("127.0.0.1:{}", free_port());
        command.args(["--listen", &address, "--admin-listen", &admin_address]);
        let mut server = Self { process: Process::spawn(command), address, admin_address };
        server.process.says("listening").await;
        server
    }

    /// On the same ports.
    pub async fn restart(&mut self) {
        self.process.respawn();
        self.process.says("listening").await;
    }

    /// A connection of its own.
    pub fn channel(&self) -> Channel {
        hoshi_client::channel(&self.address).unwrap()
    }

    pub fn client(&self, name: &str, role: Role) -> Client {
        Client::new(self.channel(), &token(name, role)).unwrap()
    }

    pub fn player(&self, name: &str) -> Client {
        self.client(name, Role::Player)
    }

    pub fn backend(&self) -> Client {
        self.client("app", Role::Backend)
    }

    /// The sum of the series on `/metrics` that start with `name` and mention `label`.
    pub async fn metric(&self, name: &str, label: &str) -> f64 {
        let page = http(&self.admin_address, b"GET /metrics HTTP/1.0\r\n\r\n").await;
        let series = page.lines().filter(|line| line.starts_with(name) && line.contains(label));
        series.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
    }
}

/// Sends one raw request, which must ask for the connection to be closed.
pub async fn http(address: &str, request: &[u8]) -> String {
    let mut stream = TcpStream::connect(address).await.unwrap();
    stream.write_all(request).await.unwrap();
    let mut answer = Vec::new();
    stream.read_to_end(&mut answer).await.unwrap();
    String::from_utf8_lossy(&answer).into_owned()
}

/// All that it printed.
pub async fn refuses_to_start(mut command: Command, saying: &str) -> String {
    for flag in ["--listen", "--admin-listen"] {
        command.args([flag, &format!("127.0.0.1:{}", free_port())]);
    }
    let mut process = Process::spawn(command);
    assert!(!process.exit().await.success());
    process.says(saying).await;
    process.output()
}
