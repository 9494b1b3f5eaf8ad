//! Two processes, many moderators, and `kill -9`.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use hoshi_client::{Client, retry};
use hoshi_proto::v1::CaseEventKind::{Claimed, Filed, SanctionImposed, Upheld};
use hoshi_proto::v1::SanctionKind::{Mute, Warning};
use hoshi_proto::v1::*;
use hoshi_server::Role;
use rustix::process::Signal;
use tonic::{Response, Status};

use super::fixture::*;
use crate::harness::*;

const ONE_OF_EACH: [CaseEventKind; 5] = [Filed, Claimed, Upheld, SanctionImposed, SanctionImposed];

#[tokio::test]
async fn with_many_moderators_racing_each_case_has_one_holder_and_one_verdict() {
    let fixture = Fixture::start(&[]).await;
    let pods = [&fixture.server, &fixture.club.moderation(&[]).await];
    let moderator = |n: usize| pods[n % 2].client(&format!("mod{n}"), Role::Moderator);
    let moderators: Vec<_> = (0..16).map(moderator).collect();

    let table = fixture.finished_game("kuro", "aka").await;
    let kuros = [0, 1, 0, 1, 0, 1].map(|pod| pods[pod].player("kuro"));
    let filings = join_all(kuros.iter().map(|kuro| file(kuro, rudeness(&table.id)))).await;
    let [chosen]: [_; 1] = filings.into_iter().flatten().collect::<Vec<_>>().try_into().unwrap();
    let claims = join_all(moderators.iter().map(|one| claim(one, &chosen.id))).await;
    assert_eq!(claims.iter().flatten().count(), 1);
    let twice = moderators.iter().chain(&moderators);
    let verdicts =
        join_all(twice.map(|one| resolve(one, upholding(&chosen.id, &[Warning, Mute])))).await;
    assert_eq!(verdicts.iter().flatten().count(), 1);
    assert_eq!(fixture.history(&chosen.id).await, ONE_OF_EACH);

    let mut filed = HashSet::new();
    for reporter in 0..24 {
        filed.insert(fixture.complaint(&format!("kuro{reporter}"), "shiro").await.id);
    }
    let work = async |moderator: &Client| {
        let mut decided = Vec::new();
        while let Some(id) = claim_next(moderator).await {
            decided.push(resolve(moderator, upholding(&id, &[Warning, Mute])).await.unwrap().id);
        }
        decided
    };
    for id in join_all(moderators.iter().map(work)).await.concat() {
        assert!(filed.remove(&id), "{id} was decided twice");
        assert_eq!(fixture.history(&id).await, ONE_OF_EACH);
    }
    assert_eq!(filed, HashSet::new());
    assert_eq!(sanctions(&fixture.server.player("shiro")).await.len(), 48);
}

/// Kills `doomed` a while into a call, then repeats the call on `other`, as a client would.
async fn through_a_crash<T: PartialEq + std::fmt::Debug, F>(
    [doomed, other]: [&mut Server; 2],
    after: Duration,
    (name, role): (&str, Role),
    call: impl Fn(Client) -> F,
) -> T
where
    F: Future<Output = Result<Response<T>, Status>>,
{
    let first = call(doomed.client(name, role));
    let (first, ()) = tokio::join!(first, async {
        tokio::time::sleep(after).await;
        doomed.process.kill();
    });
    let second = retry(|| call(other.client(name, role))).await.unwrap();
    if let Ok(acknowledged) = first {
        assert_eq!(acknowledged.into_inner(), second);
    }
    doomed.restart().await;
    second
}

#[tokio::test]
async fn kill_9_at_any_step_loses_no_complaint_and_doubles_no_sanction() {
    const ROUNDS: u32 = 12;
    let flags = ["--delivery-timeout", "2s"];
    let mut fixture = Fixture::start(&flags).await;
    let mut doomed = fixture.club.moderation(&flags).await;

    // The kills sweep from the start of a call to past its end, however fast this machine is.
    let warm_up = fixture.finished_game("aka", "ao").await;
    let began = Instant::now();
    let id = file(&doomed.player("aka"), rudeness(&warm_up.id)).await.unwrap().id;
    let call_time = began.elapsed();
    fixture.uphold(&id, &[]).await;

    for round in 0..ROUNDS {
        let after = call_time * 2 * round / ROUNDS;
        let (reporter, accused) = (format!("kuro{round}"), format!("shiro{round}"));
        let (table, request_id) =
            (fixture.finished_game(&reporter, &accused).await, round.to_string());

        let filing = FileComplaintRequest { request_id: request_id.clone(), ..rudeness(&table.id) };
        let file = async |by: Client| by.complaints().file_complaint(filing.clone()).await;
        let pods = [&mut doomed, &mut fixture.server];
        let id = through_a_crash(pods, after, (&reporter, Role::Player), file)
            .await
            .complaint
            .unwrap()
            .id;

        let next = ClaimNextCaseRequest { request_id: request_id.clone() };
        let claim = async |by: Client| by.moderation().claim_next_case(next.clone()).await;
        let pods = [&mut doomed, &mut fixture.server];
        let claimed = through_a_crash(pods, after, ("ann", Role::Moderator), claim).await;
        assert_eq!(claimed.moderation_case.unwrap().id, id);

        let verdict = ResolveCaseRequest { request_id, ..upholding(&id, &[Warning, Mute]) };
        let resolve = async |by: Client| by.moderation().resolve_case(verdict.clone()).await;
        through_a_crash(
            [&mut doomed, &mut fixture.server],
            after,
            ("ann", Role::Moderator),
            resolve,
        )
        .await;
        assert_eq!(fixture.history(&id).await, ONE_OF_EACH);
    }
    for round in 0..ROUNDS {
        let accused = format!("shiro{round}");
        assert_eq!(sanctions(&fixture.server.player(&accused)).await.len(), 2);
        assert_eq!(fixture.notices(&accused).await.len(), 2);
        assert_eq!(fixture.notices(&format!("kuro{round}")).await.len(), 1);
    }
    assert_eq!(sla_report(&fixture.admin()).await.total.unwrap().received, ROUNDS + 1);
}

#[tokio::test]
async fn a_pod_killed_in_mid_delivery_leaves_the_sanction_to_another() {
    let mut fixture = Fixture::start(&["--delivery-timeout", "2s"]).await;
    let running = fixture.club.table(game(9)).await;
    let id = fixture.complaint("kuro", "shiro").await.id;
    // A frozen match service takes the calls in, and carries them out once it thaws.
    fixture.club.pod().process.signal(Signal::STOP);
    let decided_ms = ms(fixture.uphold(&id, &[Mute]).await.sanctions[0].create_time).to_string();
    let (redis, outbox) = (&fixture.club.redis, "hoshi:moderation:{s0}:outbox");
    let untaken = async || redis.query::<u32>(&["ZCOUNT", outbox, "0", &decided_ms]).await;
    eventually("the jobs to be taken", async || (untaken().await == 0).then_some(())).await;
    fixture.server.process.kill();
    fixture.club.pod().process.signal(Signal::CONT);

    fixture.server.restart().await;
    assert_eq!(fixture.notices("shiro").await.len(), 1);
    assert_eq!(reason(say(&running, hoshi_go::Color::White, "Hello").await), Reason::Muted);
}

#[tokio::test]
async fn a_commit_sent_twice_writes_once_and_a_stale_or_late_one_writes_nothing() {
    const NEVER: i64 = 9_999_999_999_999;
    let redis = RedisServer::with(RedisSetup::of(Layout::Node)).await;
    let store = hoshi_store::Redis::connect(&redis.url, &Default::default()).await.unwrap();
    let commit = async |mark, limit_ms, read: &str| {
        let mut change = store.begin();
        change.once(mark, limit_ms).check("GET", "{s}case", None::<u8>, read);
        change.write("SET", "{s}case", "decided").write("RPUSH", "{s}log", "verdict");
        change.commit().await.unwrap()
    };
    assert!(commit("{s}first", NEVER, "").await);
    assert!(commit("{s}first", NEVER, "").await);
    assert!(!commit("{s}stale", NEVER, "").await);
    assert!(!commit("{s}late", 1, "decided").await);
    assert_eq!(redis.query::<u32>(&["LLEN", "{s}log"]).await, 1);
}
