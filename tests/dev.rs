//! `hoshi dev` and `hoshi token`, as a newcomer meets them.

use std::fs::{File, Permissions};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use hoshi_client::Client;
use hoshi_go::Color::{Black, White};
use rustix::process::Signal;
use tempfile::TempDir;

use crate::harness::*;
use crate::play::ENDING;

fn dev(folder: &Path) -> Command {
    let mut command = hoshi(["dev", "--data-dir"]);
    command.arg(folder);
    command
}

async fn first_game(server: &Server, folder: &Path) -> Table {
    let client = |args: &[&str]| {
        let printed =
            hoshi(["token", "--data-dir"]).arg(folder).args(args).output().unwrap().stdout;
        Client::new(server.channel(), str::from_utf8(&printed).unwrap().trim()).unwrap()
    };
    let created =
        client(&["app", "--role", "backend"]).matches().create_game(game(7)).await.unwrap();
    Table::new(&created.into_inner().game.unwrap(), client(&["kuro"]), client(&["shiro"]))
}

/// Redis holds the lock on its log for as long as it lives.
fn redis_is_gone(folder: &Path) -> bool {
    File::open(folder.join("redis.log")).unwrap().try_lock().is_ok()
}

async fn fails_saying(mut command: Command, words: &str) {
    if !command.get_args().any(|arg| arg == "--listen") {
        command.args(["--listen", "127.0.0.1:0"]);
    }
    command.args(["--admin-listen", "127.0.0.1:0"]);
    let mut process = Process::spawn(command);
    process.says(words).await;
    assert_eq!(process.exit().await.code(), Some(1));
}

#[tokio::test]
async fn one_command_runs_a_whole_game_and_ctrl_c_takes_redis_with_it() {
    let parent = TempDir::new().unwrap();
    // Too long for a socket, and awkward for a shell or a URL.
    let folder = parent.path().join(format!("it's 100% {}", "long ".repeat(20)));
    let mut server = Server::start(dev(&folder)).await;
    server.process.says("hoshi.v1.MatchService/CreateGame").await;

    let mut table = first_game(&server, &folder).await;
    table.build(ENDING).await;
    table.play(&[PASS, PASS]).await;
    let revision = table.proposed().await.revision;
    table.accept(Black, revision).await.unwrap();
    assert_eq!(table.accept(White, revision).await.unwrap().result.unwrap().text, "W+0.5");

    assert!(!redis_is_gone(&folder));
    server.process.signal(Signal::INT);
    assert!(server.process.exit().await.success());
    assert!(redis_is_gone(&folder));
}

#[tokio::test]
async fn kill_9_leaves_no_orphan_and_a_restart_waits_for_the_old_redis() {
    let folder = TempDir::with_prefix("a 50% #club?").unwrap();
    let mut server = Server::start(dev(folder.path())).await;
    let mut table = first_game(&server, folder.path()).await;
    table.play(&[at(2, 2), at(4, 4)]).await;

    let output = File::open(folder.path().join("redis.log")).unwrap();
    server.process.kill();
    eventually("Redis to go", async || output.try_lock().ok()).await;

    // The lock that this test now holds stands in for an old Redis that is slow to go.
    server.process.respawn();
    server.process.says("waiting for the last Redis").await;
    assert!(std::net::TcpStream::connect(&server.address).is_err());
    drop(output);
    server.process.says("listening").await;
    assert_eq!(table.get().await.move_count, 2);
}

#[tokio::test]
async fn it_uses_the_redis_that_it_is_given() {
    let (folder, redis) = (TempDir::new().unwrap(), RedisServer::start().await);
    let mut command = dev(folder.path());
    command.env("HOSHI_REDIS_URL", &redis.url).args(["--redis-server", "no-such-redis"]);
    let server = Server::start(command).await;

    let table = first_game(&server, folder.path()).await;
    assert!(redis.key("*:log").await.contains(&table.id));
}

#[tokio::test]
async fn what_stops_it_starting_gets_a_message_that_says_what_to_do() {
    let folder = TempDir::new().unwrap();
    let with = |args: &[&str]| {
        let mut command = dev(folder.path());
        command.args(args);
        command
    };
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    fails_saying(
        with(&["--listen", &address]),
        "is in use: stop what is listening there, or choose another with --listen",
    )
    .await;
    fails_saying(
        with(&["--redis-server", "no-such-redis"]),
        "cannot find no-such-redis: install Redis",
    )
    .await;
    let nowhere = format!("unix://{}", folder.path().join("none.sock").display());
    fails_saying(with(&["--redis-url", &nowhere]), "cannot use the Redis at --redis-url").await;
    fails_saying(with(&["--token-secret", "short"]), "needs at least 32").await;
    fails_saying(with(&["--log", "warning"]), "names no level").await;
    fails_saying(hoshi(["serve", "rules"]), "set HOSHI_TOKEN_SECRET").await;

    let _running = Server::start(dev(folder.path())).await;
    fails_saying(dev(folder.path()), "is in use by another `hoshi dev`").await;
}

#[tokio::test]
async fn a_full_disk_and_then_sigterm_lose_no_acknowledged_move_and_end_in_failure() {
    let folder = TempDir::new().unwrap();
    // A limit on the size of files fails Redis's writes as a full disk does.
    let cramped = folder.path().join("cramped-redis");
    let script =
        format!("#!/bin/sh\ntrap '' XFSZ\nulimit -f 40\nexec {} \"$@\"\n", redis_program());
    std::fs::write(&cramped, script).unwrap();
    std::fs::set_permissions(&cramped, Permissions::from_mode(0o700)).unwrap();
    let mut command = dev(folder.path());
    command.env("HOSHI_TOKEN_SECRET", SECRET).arg("--redis-server").arg(&cramped);
    let mut server = Server::start(command).await;
    let created = server.backend().matches().create_game(game(19)).await.unwrap().into_inner();
    let seat = |server: &Server| {
        Table::new(created.game.as_ref().unwrap(), server.player("kuro"), server.player("shiro"))
    };

    let mut table = seat(&server);
    for turn in 0..=u8::MAX {
        if table.try_play(at(turn / 2 % 19, turn / 38 + turn % 2 * 10)).await.is_err() {
            break;
        }
    }
    assert!((1..256).contains(&table.move_count), "the disk should fill in mid-game");
    server.process.signal(Signal::TERM);
    let status = server.process.exit().await;

    let mut command = dev(folder.path());
    command.env("HOSHI_TOKEN_SECRET", SECRET);
    let restarted = Server::start(command).await;
    assert_eq!(seat(&restarted).get().await.move_count, table.move_count);
    assert_eq!(status.code(), Some(1));
    server.process.says("its disk is full").await;
}
