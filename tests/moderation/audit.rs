//! The audit log holds what moderators and admins do in the match service, and who saw which game.

use hoshi_client::Client;
use hoshi_go::Color::White;
use hoshi_proto::v1::CaseEventKind::*;
use hoshi_proto::v1::*;
use hoshi_server::Role;
use tokio::sync::watch;
use tonic::Status;

use super::fixture::*;
use crate::harness::*;

const WAITING: &str = "hoshi:match:{s0}:staff-actions";

/// The whole audit log, oldest first, once the match service has nothing more for it.
async fn audit_log(club: &Club, moderation: &Server) -> Vec<CaseEvent> {
    let root = moderation.client("root", Role::Admin);
    let request = ListAuditEventsRequest::default;
    let list = || async { root.moderation().list_audit_events(request()).await };
    eventually("the staff actions to be collected", async || {
        let is_done = club.redis.query::<u32>(&["ZCARD", WAITING]).await == 0;
        let events = hoshi_client::retry(list).await.unwrap().events;
        is_done.then(|| events.into_iter().rev().collect())
    })
    .await
}

async fn annul(by: &Client, game_id: &str) -> Result<(), Status> {
    by.matches().annul_game(AnnulGameRequest { game_id: game_id.into() }).await.map(drop)
}

#[tokio::test]
async fn every_action_of_staff_in_the_match_service_is_audited_once_though_moderation_was_down() {
    let club = Club::start().await;
    let root = club.pod().client("root", Role::Admin);
    let [ann, kuro] = ["ann", "kuro"].map(|name| club.pod().client(name, Role::Moderator));
    let table = club.table(game(9)).await;
    assert_eq!(reason(annul(&kuro, &table.id).await), Reason::OwnGame);
    assert_eq!(reason(annul(&ann, "no such game").await), Reason::GameNotFound);
    let (create, mut created) = (CreateGameRequest { request_id: "1".into(), ..game(9) }, None);
    for _ in 0..2 {
        annul(&ann, &table.id).await.unwrap();
        created = root.matches().create_game(create.clone()).await.unwrap().into_inner().game;
    }
    pause(&club).await;
    resume(&club).await;
    let waiting: Vec<Vec<u8>> = club.redis.query(&["ZRANGE", WAITING, "0", "-1"]).await;

    let (first, second) = tokio::join!(club.moderation(&[]), club.moderation(&[]));
    let (log, same) = tokio::join!(audit_log(&club, &first), audit_log(&club, &second));
    let entries: Vec<_> = log.iter().map(|it| (it.kind(), &*it.moderator, &*it.game_id)).collect();
    let created = created.unwrap();
    let expected = [
        (GameAnnulled, "ann", &*table.id),
        (GameCreated, "root", &created.id),
        (ClocksPaused, "root", ""),
        (ClocksResumed, "root", ""),
    ];
    assert_eq!(entries, expected);
    assert!(log.iter().all(|it| !it.unconfirmed && it.case_id.is_empty()) && log == same);

    // This is what a crash between storing an action and acknowledging it leaves behind.
    let member = String::from_utf8(waiting[0].clone()).unwrap();
    club.redis.query::<()>(&["ZADD", WAITING, "1", &member]).await;
    assert_eq!(audit_log(&club, &first).await, log);

    let request = WatchQueueRequest { cursor: "1-0".into() };
    let bob = first.client("bob", Role::Moderator);
    let mut stream = bob.moderation().watch_queue(request).await.unwrap().into_inner();
    file(&first.player("kuro"), rudeness(&created.id)).await.unwrap();
    let next_event = async || stream.message().await.unwrap().unwrap().event;
    assert_eq!(eventually("an event", next_event).await.kind(), Filed);
}

#[tokio::test]
async fn an_annulment_is_audited_unasked_though_its_process_dies_straight_after_it() {
    let mut club = Club::on(RedisSetup::chosen().overheard(), 0, &[]).await;
    let is_confirming = watch::Sender::new(false);
    for proxy in &club.redis.proxies {
        let is_confirming = is_confirming.clone();
        proxy.rewrite(move |words| {
            let is_lost = words.iter().any(|word| word == b"finish");
            is_confirming.send_if_modified(|was| is_lost && !std::mem::replace(was, true));
            (!is_lost).then_some(words)
        });
    }
    club.add_pod(&[]).await;
    let (table, ann) = (club.table(game(9)).await, club.pod().client("ann", Role::Moderator));
    let mut confirming = is_confirming.subscribe();
    tokio::select! {
        biased;
        _ = confirming.wait_for(|&is| is) => {}
        answer = annul(&ann, &table.id) => panic!("nothing was recorded: {answer:?}"),
    }
    club.pods[0].restart().await;
    assert_eq!(table.get().await.result.unwrap().kind(), ResultKind::Annulment);

    // The wait for a confirmation would run out by itself, but only after half a minute.
    let [member]: [String; 1] = club.redis.query(&["ZRANGE", WAITING, "0", "-1"]).await;
    club.redis.query::<()>(&["ZINCRBY", WAITING, "-30000", &member]).await;
    let moderation = club.moderation(&[]).await;
    let is_collected = async || club.redis.query::<u32>(&["ZCARD", WAITING]).await == 0;
    eventually("the collection", async || is_collected().await.then_some(())).await;
    let log = audit_log(&club, &moderation).await;
    let entries: Vec<_> = log.iter().map(|it| (it.kind(), &it.game_id, it.unconfirmed)).collect();
    assert_eq!(entries, [(GameAnnulled, &table.id, true)]);
}

#[tokio::test]
async fn an_action_that_cannot_be_recorded_is_not_carried_out_but_clocks_can_still_be_paused() {
    let club = Club::start().await;
    let members: Vec<_> = (0..20_000).map(|number| number.to_string()).collect();
    let scored = members.iter().flat_map(|member| ["0", member]);
    club.redis.query::<()>(&["ZADD", WAITING].into_iter().chain(scored).collect::<Vec<_>>()).await;

    let (table, ann) = (club.table(game(9)).await, club.pod().client("ann", Role::Moderator));
    assert_eq!(reason(annul(&ann, &table.id).await), Reason::StoreFull);
    assert_eq!(table.get().await.result, None);
    pause(&club).await;
}

#[tokio::test]
async fn the_game_is_shown_only_for_a_ground_about_play_or_on_an_audited_request() {
    use ComplaintCategory::*;
    let fixture = Fixture::start(&[]).await;
    let (kuro, ann) = (fixture.server.player("kuro"), fixture.moderator("ann"));
    for category in [Rudeness, Other, Stalling, Escaping, ScoreCheating, EngineUse, Sandbagging] {
        let table = fixture.finished_game("kuro", "shiro").await;
        afterword(&table, White, "Too easy").await;
        let request = FileComplaintRequest { category: category.into(), ..rudeness(&table.id) };
        let id = file(&kuro, request).await.unwrap().id;
        let evidence = claim(&ann, &id).await.unwrap().evidence.unwrap();
        if !matches!(category, Rudeness | Other) {
            assert_eq!((evidence.moves.len(), evidence.game_withheld), (2, false));
            continue;
        }
        let remark =
            Remark { by_accused: true, text: "Too easy".into(), afterword: true, elapsed: None };
        let words = Evidence { remarks: vec![remark], game_withheld: true, ..Default::default() };
        assert_eq!(evidence, words);

        assert_eq!(reason(reveal(&ann, &id, " ").await), Reason::MissingField);
        let accused = fixture.moderator("shiro");
        assert_eq!(reason(reveal(&accused, &id, "Whose?").await), Reason::CaseNotFound);
        let game = reveal(&ann, &id, "They speak of move 2").await.unwrap();
        assert_eq!((game.moves.len(), &*game.result), (2, "W+R"));
        let entry = audit_log(&fixture.club, &fixture.server).await.pop().unwrap();
        assert_eq!((entry.kind(), &entry.case_id), (GameRevealed, &id));
        assert_eq!((&*entry.moderator, &*entry.note), ("ann", "They speak of move 2"));
        assert_eq!(get_case(&fixture.admin(), &id).await.unwrap().evidence.unwrap(), words);
    }
}
