use std::collections::BTreeMap;

use futures_util::future::join_all;
use hoshi_go::Color::{Black, White};
use hoshi_proto::v1::feed_event::Kind;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::challenges::{accept, offer, open, to};
use super::*;

fn by_post(request: CreateGameRequest) -> CreateGameRequest {
    CreateGameRequest { time_control: per_move(24 * 3600), ..request }
}

#[tokio::test]
async fn a_backend_that_reconnects_at_random_hears_of_each_turn_and_result_once() {
    const GAMES: usize = 12;
    const MOVES: u8 = 8;
    let club = Club::with(2, &[]).await;
    let playing = join_all((0..GAMES).map(async |number| {
        let mut table =
            club.table(by_post(between(&format!("b{}", number % 5), &format!("w{number}")))).await;
        table.play(&(0..MOVES).map(|x| at(x, x % 2 * 4)).collect::<Vec<_>>()).await;
        table.resign(White).await.unwrap();
    }));
    let replica = async |partition: i32| {
        let mut random = StdRng::seed_from_u64(partition as u64);
        let (mut request, mut events) =
            (WatchFeedRequest { partition, partition_count: 2, ..Default::default() }, Vec::new());
        let mut is_last_round = false;
        loop {
            let mut feed =
                Feed::open(&club.pods[random.random_range(0..2)].backend(), request.clone()).await;
            for _ in 0..random.random_range(1..6) {
                let message = feed.next().await;
                request.cursor = message.cursor;
                match message.event {
                    Some(event) => events.push(event),
                    None if is_last_round => return events,
                    None => break,
                }
            }
            let ended: f64 =
                join_all(club.pods.iter().map(|pod| pod.metric("hoshi_games_finished", "")))
                    .await
                    .iter()
                    .sum();
            is_last_round = ended == GAMES as f64 && outboxes(&club).await.is_empty();
        }
    };
    let (_, first, second) =
        soon("the games", async { tokio::join!(playing, replica(0), replica(1)) }).await;

    assert!(first.iter().all(|one| second.iter().all(|other| one.player_id != other.player_id)));
    let mut heard: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for event in first.into_iter().chain(second) {
        let (news, what) = match event.kind.unwrap() {
            Kind::GameStarted(news) => (news, "start".to_owned()),
            Kind::YourTurn(news) => (news.clone(), news.move_count.to_string()),
            Kind::GameOver(news) => (news.clone(), news.result.unwrap().text),
            other => panic!("{other:?}"),
        };
        heard.entry((news.game_id.clone(), news.color())).or_default().push(what);
    }
    assert_eq!(heard.len(), 2 * GAMES);
    for ((_, color), story) in heard {
        let expected = if color.to_color() == Some(Black) {
            "start 0 2 4 6 8 B+R"
        } else {
            "start 1 3 5 7 B+R"
        };
        assert_eq!(story.join(" "), expected);
    }
}

#[tokio::test]
async fn a_live_game_tells_of_a_turn_only_when_the_player_has_dropped() {
    let club = Club::with(1, &["--presence-lease", "10m"]).await;
    let mut table = club.table(game(9)).await;
    table.play(&[at(0, 0), at(1, 1)]).await;
    for gone in [false, true] {
        let report = ReportPresenceRequest { game_id: table.id.clone(), gone };
        table.clients.white.matches().report_presence(report).await.unwrap();
    }
    let undo =
        RequestUndoRequest { game_id: table.id.clone(), move_count: Some(0), ..Default::default() };
    table.clients.black.matches().request_undo(undo).await.unwrap();
    table.play(&[PASS, PASS]).await;
    table.play_on(Black, 1).await.unwrap();
    table.resign(Black).await.unwrap();
    settled(&club).await;

    let (black, white) =
        (Feed::all(&table.clients.black).await, Feed::all(&table.clients.white).await);
    assert_eq!(kinds(&black), ["GameStarted", "ScoringStarted", "PlayResumed", "GameOver"]);
    assert_eq!(
        kinds(&white),
        ["GameStarted", "UndoRequested", "YourTurn", "ScoringStarted", "PlayResumed", "GameOver"]
    );
}

#[tokio::test]
async fn an_open_feed_is_woken_by_a_reminder_and_a_notice() {
    let club = Club::with(
        1,
        &["--heartbeat", "1h", "--correspondence-from", "1s", "--reminder-percent", "1"],
    )
    .await;
    lost_by(&club, game(9), White).await;
    settled(&club).await;
    let mut feed = Feed::open(
        &club.pod().player("kuro"),
        WatchFeedRequest { skip_history: true, ..Default::default() },
    )
    .await;
    assert_eq!(feed.catch_up().await.0, []);

    club.table(CreateGameRequest { time_control: per_move(100), ..game(9) }).await;
    let events = [feed.next().await, feed.next().await, feed.next().await]
        .map(|message| message.event.unwrap());
    assert_eq!(kinds(&events), ["GameStarted", "YourTurn", "Reminder"]);

    for (request_id, subject) in [("1", "first"), ("1", "first"), ("2", "second")] {
        let notice = Some(Notice { kind: NoticeKind::Sanction.into(), subject_id: subject.into() });
        let request =
            SendNoticeRequest { player_id: "kuro".into(), notice, request_id: request_id.into() };
        enforcement(&club).send_notice(request).await.unwrap();
    }
    for subject in ["first", "second"] {
        assert!(
            matches!(feed.next().await.event.unwrap().kind, Some(Kind::Notice(notice)) if notice.subject_id == subject)
        );
    }
}

#[tokio::test]
async fn a_cursor_older_than_the_feed_is_told_so_and_one_from_another_feed_is_refused() {
    let club = Club::with(1, &["--feed-retention", "3s"]).await;
    let kuro = club.pod().player("kuro");
    let cursor = Feed::open(&kuro, WatchFeedRequest::default()).await.catch_up().await.1;
    let resume = WatchFeedRequest { cursor, ..Default::default() };

    eventually("the cursor to expire", async || {
        Feed::open(&kuro, resume.clone()).await.next().await.expired.then_some(())
    })
    .await;
    assert_eq!(
        reason(club.pod().player("shiro").feed().watch_feed(resume.clone()).await),
        Reason::InvalidField
    );
    assert_eq!(reason(club.pod().backend().feed().watch_feed(resume).await), Reason::InvalidField);
}

#[tokio::test]
async fn a_confined_backend_sees_and_acts_for_nobody_else() {
    let club = Club::start().await;
    let app = confined(&club, "app:");
    let ours = club.table(by_post(between("app:kuro", "app:shiro"))).await;
    let theirs = club.table(by_post(game(9))).await;
    settled(&club).await;
    let challenge = offer(&theirs.clients.black, to("")).await.unwrap();

    let mut told: Vec<_> = Feed::all(&app).await.into_iter().map(|event| event.player_id).collect();
    told.sort();
    assert_eq!(told, ["app:kuro", "app:kuro", "app:shiro"]);
    let public = app
        .lobby()
        .list_public_games(ListPublicGamesRequest::default())
        .await
        .unwrap()
        .into_inner()
        .games;
    assert_eq!(public.iter().map(|game| &game.id).collect::<Vec<_>>(), [&ours.id]);
    assert_eq!(
        reason(app.matches().get_game(GetGameRequest { game_id: theirs.id.clone() }).await),
        Reason::GameNotFound
    );

    let (insider, outsider) = (app.acting_for("app:kuro"), app.acting_for("kuro"));
    assert_eq!(open(&insider).await, []);
    assert_eq!(reason(accept(&insider, &challenge.id).await), Reason::ChallengeNotFound);
    let history = ListFinishedGamesRequest { player_id: "kuro".into(), ..Default::default() };
    for refused in [
        reason(outsider.feed().watch_feed(WatchFeedRequest::default()).await),
        reason(outsider.matches().play_move(theirs.request(at(0, 0))).await),
        reason(offer(&insider, to("kuro")).await),
        reason(app.players().get_player(GetPlayerRequest { player_id: "kuro".into() }).await),
        reason(app.lobby().list_finished_games(history).await),
    ] {
        assert_eq!(refused, Reason::PlayerForbidden);
    }
}
