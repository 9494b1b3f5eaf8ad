//! TLS on the ports, and between services.

use std::fs;

use hoshi_proto::v1::*;
use hoshi_server::Role;
use tokio::net::TcpStream;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};

use super::*;
use crate::play::ENDING;

impl Authority {
    fn serving(&self, mut command: Command) -> Command {
        command.args(["--tls-cert-file", &self.file("cert"), "--tls-key-file", &self.file("key")]);
        command
    }

    /// A new connection that trusts only this authority.
    fn channel(&self, address: &str) -> Channel {
        let authority = Certificate::from_pem(fs::read(self.file("ca")).unwrap());
        let tls = ClientTlsConfig::new().ca_certificate(authority).domain_name("localhost");
        let endpoint = Endpoint::from_shared(format!("https://{address}")).unwrap();
        endpoint.tls_config(tls).unwrap().connect_lazy()
    }

    fn client(&self, server: &Server, name: &str, role: Role) -> Client {
        Client::new(self.channel(&server.address), &token(name, role)).unwrap()
    }

    /// Plays until the rules service has proposed dead stones.
    async fn count_a_game(&self, server: &Server) -> Table {
        let created =
            self.client(server, "app", Role::Backend).matches().create_game(game(7)).await;
        let [black, white] = ["kuro", "shiro"].map(|name| self.client(server, name, Role::Player));
        let mut table = Table::new(&created.unwrap().into_inner().game.unwrap(), black, white);
        table.build(ENDING).await;
        table.play(&[PASS, PASS]).await;
        table.proposed().await;
        table
    }
}

fn url(server: &Server) -> String {
    server.address.replace("127.0.0.1", "https://localhost")
}

/// As on a system that has no certificates.
fn without_roots(mut command: Command) -> Command {
    command.env("SSL_CERT_FILE", "/dev/null").env_remove("SSL_CERT_DIR");
    if RedisSetup::chosen().tls {
        command.env("HOSHI_REDIS_CA_FILE", redis_ca_file());
    }
    command
}

#[tokio::test]
async fn services_and_clients_speak_tls_and_check_whom_they_reach() {
    let (authority, redis) =
        (Authority::of("localhost"), RedisServer::with(RedisSetup::default()).await);
    let ca = authority.file("ca");
    let start = async |service, flags: &[&str]| {
        let mut command = without_roots(authority.serving(serve(service)));
        command
            .args(flags)
            .env("HOSHI_REDIS_URL", &redis.url)
            .env("HOSHI_ARCHIVE_URL", &redis.archive.url);
        Server::start(command).await
    };
    let rules = start("rules", &[]).await;
    let matches = start("match", &["--rules-url", &url(&rules), "--ca-file", &ca]).await;
    let table = authority.count_a_game(&matches).await;

    let (stranger, by_address) =
        (Authority::of("localhost"), format!("https://{}", matches.address));
    for (url, ca, expected) in [
        (&url(&matches), &stranger.file("ca"), Some(Reason::EvidenceUnavailable)),
        (&by_address, &ca, Some(Reason::EvidenceUnavailable)),
        (&url(&matches), &ca, None),
    ] {
        let moderation = start("moderation", &["--match-url", url, "--ca-file", ca]).await;
        let request = FileComplaintRequest {
            game_id: table.id.clone(),
            category: ComplaintCategory::Stalling.into(),
            text: "They will not count".into(),
            ..Default::default()
        };
        let kuro = authority.client(&moderation, "kuro", Role::Player);
        assert_eq!(raw::why(&kuro.complaints().file_complaint(request).await), expected, "{url}");
    }

    assert!(health(rules.channel(), "").await.is_err());
    assert!(health(stranger.channel(&rules.address), "").await.is_err());
    let admin = &rules.admin_address;
    for probe in [hoshi_client::channel(admin).unwrap(), authority.channel(admin)] {
        assert_eq!(health(probe, "").await.unwrap(), ServingStatus::Serving);
    }
}

#[tokio::test]
async fn a_whole_club_serves_tls_to_the_terminal_client() {
    let (authority, folder) = (Authority::of("localhost"), TempDir::new().unwrap());
    let (certificate, key) = (authority.file("cert"), authority.file("key"));
    let server =
        whole_club(&folder, &["--tls-cert-file", &certificate, "--tls-key-file", &key]).await;
    authority.count_a_game(&server).await;

    let mut command = without_roots(hoshi(["play", "kuro", "--server", &url(&server)]));
    command.env("HOSHI_TOKEN_SECRET", SECRET).env("SSL_CERT_FILE", authority.file("ca"));
    let mut play = Process::spawn(command);
    assert!(play.exit().await.success());
    assert!(server.metric("rpc_server_call_duration_seconds_count", "GetPlayer").await >= 1.0);
}

#[tokio::test]
async fn a_renewed_certificate_is_taken_up_once_its_key_has_come_too() {
    let (old, new) = (Authority::of("localhost"), Authority::of("localhost"));
    let mut server = Server::start(old.serving(rules(&[]))).await;
    let _mute = TcpStream::connect(&server.address).await.unwrap();
    let early = old.client(&server, "kuro", Role::Player);
    ping(&early).await.unwrap();

    fs::copy(new.file("cert"), old.file("cert")).unwrap();
    server.process.says("keeping the old TLS certificate").await;
    ping(&old.client(&server, "kuro", Role::Player)).await.unwrap();

    fs::copy(new.file("key"), old.file("key")).unwrap();
    server.process.says("a new TLS certificate").await;
    ping(&new.client(&server, "kuro", Role::Player)).await.unwrap();
    assert!(ping(&old.client(&server, "kuro", Role::Player)).await.is_err());
    ping(&early).await.unwrap();
}

#[tokio::test]
async fn a_handshake_that_never_comes_is_given_up_and_plain_calls_need_no_certificates() {
    let (authority, redis) =
        (Authority::of("localhost"), RedisServer::with(RedisSetup::default()).await);
    let mut command = without_roots(authority.serving(serve("match")));
    command.args(redis.flags()).args(["--presence-lease", "2s"]);
    command.args(["--rules-url", &format!("http://127.0.0.1:{}", free_port())]);
    let server = Server::start(command).await;
    assert_eq!(soon("the server to hang up", http(&server.address, &[22])).await, "");
}

#[tokio::test]
async fn bad_certificates_stop_the_start() {
    let (one, other) = (Authority::of("localhost"), Authority::of("localhost"));
    let (certificate, key) = (one.file("cert"), one.file("key"));
    let pair = |certificate: &str, key: &str| {
        rules(&["--tls-cert-file", certificate, "--tls-key-file", key])
    };
    let mut calling = without_roots(serve("match"));
    calling.args([
        "--redis-url",
        "unused",
        "--archive-url",
        "unused",
        "--rules-url",
        "https://localhost:1",
    ]);
    for (command, words) in [
        (rules(&["--tls-cert-file", &certificate]), "--tls-key-file"),
        (pair(&one.file("absent"), &key), "cannot read"),
        (pair(&key, &key), "holds no certificate"),
        (pair(&certificate, &certificate), "holds no private key"),
        (pair(&certificate, &other.file("key")), "is not the certificate's"),
        (rules(&["--ca-file", &key]), "cannot use --ca-file"),
        (calling, "cannot set up TLS"),
    ] {
        refuses_to_start(command, words).await;
    }
}
