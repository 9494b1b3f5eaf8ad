use std::process::Command;
use std::time::Duration;

use hoshi_client::retry;
use hoshi_proto::v1::{CreateGameRequest, PauseClocksRequest, ResumeClocksRequest};
use hoshi_server::{Claims, Key, Role};

use super::{RedisServer, RedisSetup, Server, Table, Watch, free_port, serve};

pub const SECRET: &str = "a secret that only these tests ever use";

pub fn sign(claims: &Claims) -> String {
    Key::from_secret(SECRET.as_bytes()).unwrap().sign(claims).unwrap()
}

pub fn token(name: &str, role: Role) -> String {
    sign(&Claims::new(name, role, Duration::from_secs(3600)))
}

/// A Redis, a rules process and some match processes.
pub struct Club {
    pub pods: Vec<Server>,
    pub rules: Server,
    pub redis: RedisServer,
    /// Where the match processes look for moderation, and [`Self::first_moderation`] listens.
    pub moderation_address: String,
}

impl Club {
    pub async fn start() -> Self {
        Self::with(1, &[]).await
    }

    /// `flags` go to each match process.
    pub async fn with(pods: usize, flags: &[&str]) -> Self {
        Self::on(RedisSetup::chosen(), pods, flags).await
    }

    pub async fn on(setup: RedisSetup, pods: usize, flags: &[&str]) -> Self {
        let (redis, rules) = tokio::join!(RedisServer::with(setup), Server::start(serve("rules")));
        let moderation_address = format!("127.0.0.1:{}", free_port());
        let mut club = Self { pods: Vec::new(), rules, redis, moderation_address };
        for _ in 0..pods {
            club.add_pod(flags).await;
        }
        club
    }

    pub async fn add_pod(&mut self, flags: &[&str]) {
        let mut command = serve("match");
        command.args(self.redis.flags()).args(["--rules-url", &self.rules.address]).args(flags);
        command.args(["--moderation-url", &self.moderation_address]);
        self.pods.push(Server::start(command).await);
    }

    /// One more moderation process, which calls the first pod.
    pub async fn moderation(&self, flags: &[&str]) -> Server {
        Server::start(self.moderation_command(flags)).await
    }

    /// The same, at the address that the pods call.
    pub async fn first_moderation(&self, flags: &[&str]) -> Server {
        Server::start_at(self.moderation_command(flags), self.moderation_address.clone()).await
    }

    fn moderation_command(&self, flags: &[&str]) -> Command {
        let mut command = serve("moderation");
        command.args(self.redis.flags()).args(["--match-url", &self.pod().address]).args(flags);
        command
    }

    pub fn pod(&self) -> &Server {
        &self.pods[0]
    }

    /// Starts a game, with Black on the first pod and White on the last.
    pub async fn table(&self, request: CreateGameRequest) -> Table {
        let (black, white) =
            (self.pod().player(&request.black), self.pods.last().unwrap().player(&request.white));
        let game = self
            .pod()
            .backend()
            .matches()
            .create_game(request)
            .await
            .unwrap()
            .into_inner()
            .game
            .unwrap();
        Table::new(&game, black, white)
    }
}

pub async fn pause(club: &Club) {
    let admin = club.pod().client("root", Role::Admin);
    retry(|| async { admin.operator().pause_clocks(PauseClocksRequest {}).await }).await.unwrap();
}

pub async fn resume(club: &Club) {
    let admin = club.pod().client("root", Role::Admin);
    retry(|| async { admin.operator().resume_clocks(ResumeClocksRequest {}).await }).await.unwrap();
}

/// A spectator's stream of the events from now on. Unlike `GetGame`, it fires no deadline.
pub async fn spectate(club: &Club, table: &Table) -> Watch {
    let mut watch = table.watch(&club.pod().player("aka"), "").await;
    watch.snapshot().await;
    watch
}
