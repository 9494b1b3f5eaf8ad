//! Holds this version to what each release offered and stored: see `docs/compatibility.md`.

mod answers;
mod api;
mod breaks;
mod flags;
mod json;
mod keys;
mod recording;
mod sequel;

use std::path::{Path, PathBuf};
use std::{env, fs};

use tempfile::TempDir;

use self::answers::Exchange;
use self::api::Api;
use self::sequel::Webhook;
use crate::harness::*;

fn releases() -> Vec<PathBuf> {
    let all = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compatibility/releases");
    let folders = fs::read_dir(all).unwrap().map(|entry| entry.unwrap().path());
    let folders: Vec<_> = folders.filter(|path| path.is_dir()).collect();
    assert!(!folders.is_empty());
    folders
}

fn read(release: &Path, file: &str) -> String {
    fs::read_to_string(release.join(file)).unwrap()
}

/// Calls today's services, on a release's data, as a client built from `descriptors`.
async fn open(release: &Path, descriptors: &[u8]) {
    println!("opening {}", release.display());
    let mut club = Club::with(0, &[]).await;
    // Some games wait for a proposal, and must be read before it comes.
    club.rules.process.kill();
    let stored = keys::parse(&read(release, "keys.txt"));
    keys::load(&club.redis, &stored).await;

    club.add_pod(&[]).await;
    let webhook = Webhook::start().await;
    let flags = ["--webhook-url", &webhook.url, "--webhook-secret", SECRET];
    let moderation = club.moderation(&flags).await;
    let validator = Server::start(serve("rules")).await;
    let mut api = Api::new(descriptors, club.pod(), &moderation);
    api.rules = Some(validator.channel());

    let exchanges = Exchange::parse_all(&read(release, "answers.txt"));
    let (mut differences, intended) = (Vec::new(), breaks::declared(release, "answer"));
    for exchange in &exchanges {
        differences.extend(exchange.repeat(&api, &intended).await);
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    breaks::assert_all_found(&intended);

    sequel::jobs_are_done(&api, &club.redis, &stored, &webhook).await;
    sequel::what_lapses_is_listed_by_its_state(&api, &exchanges).await;
    sequel::partitions_keep_their_players(&api, &exchanges).await;
    club.rules.restart().await;
    sequel::games_go_on(&api).await;
    sequel::an_old_game_can_be_annulled(&api).await;
    sequel::the_next_case_can_be_answered(&api).await;
}

#[tokio::test]
async fn what_each_release_stored_reads_the_same_and_goes_on() {
    for release in releases() {
        open(&release, &fs::read(release.join("api.binpb")).unwrap()).await;
    }
}

#[test]
fn each_release_s_commands_flags_and_variables_still_exist() {
    let today = flags::list();
    for release in releases() {
        let then = read(&release, "flags.txt");
        let intended = breaks::declared(&release, "flag");
        let mut gone: Vec<_> = then.lines().filter(|&line| !today.contains(line)).collect();
        gone.retain(|line| !intended.iter().any(|it| it.excuses_flag(line)));
        assert!(gone.is_empty(), "{} had {gone:#?}", release.display());
        breaks::assert_all_found(&intended);
    }
}

#[tokio::test]
#[ignore = "scripts/check-compatibility --update runs it, and keeps what it records"]
async fn this_version_can_be_recorded() {
    let scratch = TempDir::new().unwrap();
    let folder = env::var_os("HOSHI_RECORD_IN").map_or(scratch.path().into(), PathBuf::from);
    let (keys, answers) = recording::record().await;
    let flags = flags::list().into_iter().map(|line| line + "\n").collect();
    for (file, text) in [("keys.txt", keys), ("answers.txt", answers), ("flags.txt", flags)] {
        fs::write(folder.join(file), text).unwrap();
    }
    open(&folder, hoshi_proto::DESCRIPTORS).await;
}
