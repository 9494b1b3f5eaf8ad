use std::collections::BTreeMap;

use futures_util::future::join_all;
use hoshi_go::Color::{Black, White};
use hoshi_proto::v1::feed_event::Kind;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::challenges::{accept, offer, open, to};
use super::*;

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
    let club = Club::with(1, &["--presence-lease", "10m", "--absence-notice-after", "0s"]).await;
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

#[tokio::test]
async fn a_confined_backends_players_meet_no_outsider() {
    let club = Club::with(1, &["--presence-lease", "10m"]).await;
    let (insider, outsider) =
        (confined(&club, "app:").acting_for("app:kuro"), club.pod().player("shiro"));
    let mixed = lost_by(&club, between("app:kuro", "shiro"), White).await;

    for client in [&outsider, &insider] {
        let seek = client
            .pairing()
            .start_seek(StartSeekRequest::default())
            .await
            .unwrap()
            .into_inner()
            .seek
            .unwrap();
        assert_eq!(seek.state(), SeekState::Waiting);
    }
    let (ours, theirs) =
        (offer(&insider, to("")).await.unwrap(), offer(&outsider, to("app:kuro")).await.unwrap());
    assert_eq!(reason(accept(&outsider, &ours.id).await), Reason::ChallengeNotFound);
    assert_eq!(reason(accept(&insider, &theirs.id).await), Reason::ChallengeNotFound);
    assert!(!kinds(&Feed::all(&insider).await).contains(&"Challenge".to_owned()));
    let rematch = insider
        .challenges()
        .offer_rematch(OfferRematchRequest { game_id: mixed.id, ..Default::default() })
        .await;
    assert_eq!(reason(rematch), Reason::PlayerForbidden);
}

#[tokio::test]
async fn a_command_that_overtakes_a_late_timer_loses_no_news_and_misdirects_none() {
    let club = Club::with(1, &["--correspondence-from", "1s", "--reminder-percent", "3"]).await;
    let mut table = club.table(CreateGameRequest { time_control: per_move(100), ..game(9) }).await;
    let clock = club
        .table(CreateGameRequest { time_control: per_move(1_000_000), ..between("ao", "aka") })
        .await;
    let deadlines = club
        .redis
        .key(&format!("*:game:{}:log", table.id))
        .await
        .replace(&format!("game:{}:log", table.id), "deadlines");
    club.redis.query::<()>(&["ZREM", &deadlines, &table.id]).await;
    let now = |game: &Game| game.clock.unwrap().server_time.unwrap().seconds;
    let due = now(&clock.get().await) + 4;
    clock.until("the reminder to be overdue", |game| now(game) > due).await;

    table.play(&[PASS, PASS]).await;
    table.proposed().await;
    table.resign(Black).await.unwrap();
    settled(&club).await;
    assert_eq!(
        kinds(&Feed::all(&table.clients.white).await),
        ["GameStarted", "YourTurn", "ScoringStarted", "GameOver"]
    );
}

#[tokio::test]
async fn counting_by_correspondence_tells_its_deadline_and_each_change_of_marks() {
    let club = Club::start().await;
    let mut table = club.table(by_post(game(9))).await;
    table.play(&[at(4, 4), PASS, PASS]).await;
    let is_dead = !table.proposed().await.dead.is_empty();
    table.mark(White, (4, 4), !is_dead).await.unwrap();
    table.play_on(White, 1).await.unwrap();
    settled(&club).await;

    let events = Feed::all(&table.clients.black).await;
    assert_eq!(kinds(&events[3..]), ["ScoringStarted", "MarksChanged", "PlayResumed"]);
    let Some(Kind::ScoringStarted(news)) = &events[3].kind else { unreachable!() };
    assert_eq!(news.deadline.unwrap().seconds - events[3].create_time.unwrap().seconds, 24 * 3600);
    // Two pieces of news from one command.
    assert!(
        kinds(&Feed::all(&table.clients.white).await)
            .ends_with(&["PlayResumed".into(), "YourTurn".into()])
    );
}

#[tokio::test]
async fn a_challenge_that_outlasts_the_feed_is_not_announced_again() {
    let club = Club::with(1, &["--feed-retention", "2s"]).await;
    let mut feed = Feed::open(&club.pod().player("shiro"), WatchFeedRequest::default()).await;
    offer(&club.pod().player("kuro"), CreateChallengeRequest { ttl: seconds(4), ..to("shiro") })
        .await
        .unwrap();

    let mut states = Vec::new();
    while states.last() != Some(&ChallengeState::Expired) {
        if let Some(Kind::Challenge(news)) = feed.next().await.event.and_then(|event| event.kind) {
            states.push(news.state());
        }
    }
    assert_eq!(states, [ChallengeState::Pending, ChallengeState::Expired]);
    let own_feed = async || club.redis.query::<Vec<String>>(&["KEYS", "*:feed:shiro"]).await;
    eventually("the feed to be dropped", async || own_feed().await.is_empty().then_some(())).await;
}

#[tokio::test]
async fn streams_end_with_their_token() {
    let club = Club::start().await;
    let table = club.table(game(9)).await;
    let brief = Client::new(
        club.pod().channel(),
        &sign(&Claims::new("aka", Role::Player, Duration::from_secs(1))),
    )
    .unwrap();
    let (mut feed, mut watch) =
        (Feed::open(&brief, WatchFeedRequest::default()).await, table.watch(&brief, "").await);

    let game_ends = eventually("the game's stream to end", async || watch.next().await.err()).await;
    let feed_ends = eventually("the feed to end", async || feed.0.message().await.err()).await;
    assert_eq!(
        [game_ends, feed_ends].map(|status| reason::<()>(Err(status))),
        [Reason::TokenExpired; 2]
    );
}

#[tokio::test]
async fn a_player_who_is_back_at_once_is_not_told_of_their_turn_and_one_who_stays_away_is() {
    let club = Club::start().await;
    let mut table = club.table(game(9)).await;
    table.play(&[at(0, 0), at(1, 1)]).await;
    let (kuro, mut events) = (table.clients.black.clone(), spectate(&club, &table).await);
    let mut until_black_is = async |presence| {
        events.events_until(|it| it.clock.unwrap().black.unwrap().presence() == presence).await;
    };
    let mut stream = Some(table.watch(&kuro, "").await);
    until_black_is(Presence::Present).await;
    // First in their own turn, and then while their turn begins.
    for moves in [&[][..], &[at(2, 2), at(3, 3)]] {
        if let [own, _] = moves {
            table.play(&[*own]).await;
        }
        stream.take();
        until_black_is(Presence::Dropped).await;
        table.play(moves.get(1..).unwrap_or_default()).await;
        stream = Some(table.watch(&kuro, "").await);
        until_black_is(Presence::Present).await;
    }
    settled(&club).await;
    let mut feed = Feed::open(&kuro, WatchFeedRequest::default()).await;
    assert_eq!(kinds(&feed.catch_up().await.0), ["GameStarted"]);

    drop(stream);
    let told = eventually("the turn", async || feed.next().await.event).await;
    assert!(matches!(told.kind, Some(Kind::YourTurn(news)) if news.move_count == 4));
}

#[tokio::test]
async fn a_different_notice_under_a_used_request_id_is_refused() {
    let club = Club::start().await;
    let send = async |player: &str, subject: &str| {
        let notice = Some(Notice { kind: NoticeKind::Sanction.into(), subject_id: subject.into() });
        let request =
            SendNoticeRequest { player_id: player.into(), notice, request_id: "1".into() };
        enforcement(&club).send_notice(request).await
    };
    send("kuro", "first").await.unwrap();
    assert_eq!(reason(send("kuro", "second").await), Reason::RequestIdReused);
    assert_eq!(reason(send("shiro", "first").await), Reason::RequestIdReused);
}
