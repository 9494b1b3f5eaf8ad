//! A player leaves the club.

use super::*;

const LEAVER: &str = "app:zugzwang";
/// It is in everything that the leaver writes.
const WORDS: &str = "xyzzy";
const NAME: &str = "xyzzy the second";

#[tokio::test]
async fn nothing_of_a_deleted_player_is_left_in_either_store_and_opponents_keep_their_games() {
    let club = Club::start().await;
    let mut fixture = Fixture { server: club.first_moderation(&[]).await, club };
    let profile_form = UpdateProfileRequest {
        display_name: Some(NAME.into()),
        declared_rank: Some("7k".into()),
        ..Default::default()
    };
    fixture.club.pod().player(LEAVER).players().update_profile(profile_form).await.unwrap();
    let old = chatty_game(&fixture.club, "kuro").await;
    let reported = file(
        &fixture.server.player(LEAVER),
        FileComplaintRequest { text: WORDS.into(), ..rudeness(&old.id) },
    )
    .await
    .unwrap();
    fixture.uphold(&reported.id, &[SanctionKind::Warning]).await;
    fixture.club.add_pod(AT_ONCE).await;
    let archiver = fixture.club.moderation(AT_ONCE).await;
    archived(&fixture.club, &old).await;
    until_no_key(&fixture.club, "*}:case:*").await;
    drop((archiver, fixture.club.pods.pop()));

    let (club, leaver) = (&fixture.club, fixture.club.pod().player(LEAVER));
    let recent = chatty_game(club, "shiro").await;
    let text = format!("{LEAVER} was rude");
    let open = file(
        &fixture.server.player("shiro"),
        FileComplaintRequest { text, ..rudeness(&recent.id) },
    )
    .await
    .unwrap();
    let mut running = club
        .table(CreateGameRequest { time_control: per_move(86_400), ..rated("aka", LEAVER) })
        .await;
    running.play(&[at(2, 2), at(6, 6)]).await;
    for (from, to) in [(LEAVER, "aka"), (LEAVER, ""), ("midori", LEAVER)] {
        let offer = CreateChallengeRequest { opponent: to.into(), ..Default::default() };
        club.pod().player(from).challenges().create_challenge(offer).await.unwrap();
    }
    let seek = StartSeekRequest { pace: Pace::Correspondence.into(), ..Default::default() };
    leaver.pairing().start_seek(seek).await.unwrap();
    leaver.players().start_vacation(StartVacationRequest {}).await.unwrap();
    leaver.lobby().list_games(ListGamesRequest::default()).await.unwrap();
    for (from, to) in [(LEAVER, "gin"), ("gin", LEAVER)] {
        club.pod()
            .player(from)
            .players()
            .block_player(BlockPlayerRequest { player_id: to.into() })
            .await
            .unwrap();
    }
    until_no_key(club, "*:lobby:shiro").await;
    let (kuro, stored) = (profile(club, "kuro").await, everything_stored(club).await);
    assert!(stored.contains(LEAVER) && stored.contains(WORDS));
    let mut backend_feed = club
        .pod()
        .backend()
        .feed()
        .watch_feed(WatchFeedRequest::default())
        .await
        .unwrap()
        .into_inner();
    let cursor = eventually("the feed's end", async || {
        backend_feed.message().await.unwrap().filter(|it| it.caught_up)
    })
    .await
    .cursor;

    delete(club, LEAVER).await;
    // A client that is still open brings nothing back.
    leaver.lobby().list_games(ListGamesRequest::default()).await.unwrap();
    let stored = everything_stored(club).await;
    let left: Vec<_> =
        stored.lines().filter(|line| line.contains("zugzwang") || line.contains(WORDS)).collect();
    assert_eq!(left, [""; 0]);

    let [game] = &history(&club.pod().player("kuro"), Default::default()).await.unwrap()[..] else {
        panic!()
    };
    let rating = game.rating.unwrap();
    assert_eq!((game.white.as_str(), rating.black.is_some(), rating.white), ("", true, None));
    assert_eq!((old.get().await.moves.len(), profile(club, "kuro").await), (2, kuro));
    assert_eq!(chat(&old, Black).await, ["", "Hello, [a former player]!"]);
    assert_eq!(running.get().await.result.unwrap().text, "B+R");
    assert_eq!(profile(club, "aka").await.rated_games, 1);
    let ended = feed(&club.pod().player("aka"))
        .await
        .into_iter()
        .any(|it| matches!(it.kind, Some(feed_event::Kind::GameOver(_))));
    assert!(ended, "the opponent hears of the resignation");
    let mut resumed = club
        .pod()
        .backend()
        .feed()
        .watch_feed(WatchFeedRequest { cursor, ..Default::default() })
        .await
        .unwrap()
        .into_inner();
    while let Some(message) = resumed.message().await.unwrap().filter(|it| !it.caught_up) {
        assert!(!message.reset, "an erased event is no lost one");
    }

    let rematch = OfferRematchRequest { game_id: recent.id.clone(), ..Default::default() };
    assert_eq!(
        reason(recent.clients.black.challenges().offer_rematch(rematch).await),
        Reason::PlayerLeft
    );
    annul(club, &old).await;
    eventually("the annulment", async || {
        (profile(club, "kuro").await.rated_games == 0).then_some(())
    })
    .await;
    assert_eq!(fixture.uphold(&open.id, &[SanctionKind::Suspension]).await.accused, "");
    fixture.delivered("outbox").await;
    assert!(!everything_stored(club).await.contains("zugzwang"));
    assert_eq!(
        reason(leaver.challenges().create_challenge(CreateChallengeRequest::default()).await),
        Reason::Suspended
    );
    assert_eq!(
        (profile(club, LEAVER).await.rating, history_ids(club, LEAVER).await),
        (1500.0, vec![])
    );
}

/// A rated game that the leaver has lost as White, with words from both.
async fn chatty_game(club: &Club, opponent: &str) -> Table {
    let table = lost_by(club, rated(opponent, LEAVER), White).await;
    say(&table, White, WORDS).await.unwrap();
    say(&table, Black, &format!("Hello, {LEAVER}!")).await.unwrap();
    afterword(&table, White, WORDS).await;
    let name = if opponent == "kuro" { NAME } else { "" };
    afterword(&table, Black, &format!("Thanks, {LEAVER} {name}")).await;
    table
}

#[tokio::test]
async fn a_sanction_in_force_outlives_a_deletion_and_can_still_be_seen_and_lifted() {
    let fixture = fixture().await;
    let complaint = fixture.complaint("kuro", "ann").await;
    let bob = fixture.moderator("bob");
    claim(&bob, &complaint.id).await.unwrap();
    resolve(&bob, upholding(&complaint.id, &[SanctionKind::Suspension])).await.unwrap();
    fixture.delivered("outbox").await;
    delete(&fixture.club, "ann").await;

    let offer = async || {
        fixture
            .club
            .pod()
            .player("ann")
            .challenges()
            .create_challenge(CreateChallengeRequest::default())
            .await
    };
    assert_eq!(reason(offer().await), Reason::Suspended);
    assert_eq!(
        reason(get_case(&fixture.moderator("ann"), &complaint.id).await),
        Reason::CaseNotFound
    );
    let [sanction] = &sanctions(&fixture.server.player("ann")).await[..] else { panic!() };
    let lift = LiftSanctionRequest { sanction_id: sanction.id.clone(), note: "Served".into() };
    bob.moderation().lift_sanction(lift).await.unwrap();
    eventually("the lifting", async || offer().await.ok()).await;
    assert_eq!(sanctions(&fixture.server.player("ann")).await, []);
}

#[tokio::test]
async fn only_the_player_their_backend_or_an_admin_may_delete_and_it_waits_for_moderation() {
    let mut club = Club::start().await;
    let named = |id: &str| DeletePlayerRequest { player_id: id.into() };
    for outsider in [club.pod().player("shiro"), club.pod().backend().acting_for("shiro")] {
        assert_eq!(
            reason(outsider.players().delete_player(named("kuro")).await),
            Reason::PlayerForbidden
        );
        let export = outsider
            .players()
            .export_player(ExportPlayerRequest { player_id: "kuro".into() })
            .await;
        assert_eq!(reason(export), Reason::PlayerForbidden);
    }
    // An id that is the end of another, or of a key's name, harms neither.
    let table = lost_by(&club, rated("app:kuro", "shiro"), Black).await;
    let admin = club.pod().client("root", Role::Admin);
    for id in ["kuro", "log", &format!("{}:log", table.id)] {
        admin.players().delete_player(named(id)).await.unwrap();
    }
    let kuro = club.pod().player("kuro");
    club.pods[0].process.says("a deletion will be tried again").await;
    assert!(!is_deleted(&kuro).await);

    let moderation = club.first_moderation(&[]).await;
    eventually("the deletion", async || is_deleted(&kuro).await.then_some(())).await;
    assert_eq!(
        (table.get().await.black.as_str(), profile(&club, "app:kuro").await.rated_games),
        ("app:kuro", 1)
    );
    let log = moderation
        .client("root", Role::Admin)
        .moderation()
        .list_audit_events(ListAuditEventsRequest::default())
        .await;
    let kinds: Vec<_> = log
        .unwrap()
        .into_inner()
        .events
        .iter()
        .map(|it| (it.kind(), it.player_hash.len()))
        .collect();
    assert_eq!(kinds, [(CaseEventKind::PlayerDeleted, 32); 3]);
}

#[tokio::test]
async fn leaving_neither_escapes_a_complaint_nor_unmasks_a_reporter() {
    let fixture = fixture().await;
    let (club, bob) = (&fixture.club, fixture.moderator("bob"));
    let table = lost_by(club, between("app:kuro", "mallory"), Black).await;
    say(&table, White, "Kuro, you are awful. APP:KURO, kurosan!").await.unwrap();
    delete(club, "mallory").await;
    let case = file(&fixture.server.player("app:kuro"), rudeness(&table.id)).await.unwrap().id;
    assert_eq!(reason(claim(&fixture.moderator("mallory"), &case).await), Reason::CaseNotFound);
    fixture.uphold(&case, &[SanctionKind::Suspension]).await;
    fixture.delivered("outbox").await;
    let mallory = club.pod().player("mallory");
    let offer = mallory.challenges().create_challenge(CreateChallengeRequest::default()).await;
    assert_eq!(reason(offer), Reason::Suspended);

    for (id, name) in [("app:kuro", "Anna Petrova"), ("shiro", "Yuri Orlov")] {
        let form = UpdateProfileRequest { display_name: Some(name.into()), ..Default::default() };
        club.pod().player(id).players().update_profile(form).await.unwrap();
    }
    let table = lost_by(club, between("app:kuro", "shiro"), Black).await;
    say(&table, White, "Kuro, you are awful. APP:KURO, kurosan, anna petrova!").await.unwrap();
    let signed = FileComplaintRequest {
        text: "Yuri Orlov was rude. Anna Petrova".into(),
        ..rudeness(&table.id)
    };
    let case = file(&fixture.server.player("app:kuro"), signed).await.unwrap().id;
    for leaves in [false, true] {
        if leaves {
            delete(club, "app:kuro").await;
        }
        let shown = format!("{:?}", get_case(&bob, &case).await.unwrap()).to_lowercase();
        assert!(
            shown.contains("you are awful")
                && !shown.contains("kuro")
                && !shown.contains("petrova"),
            "{shown}"
        );
    }
    assert!(!everything_stored(club).await.to_lowercase().contains("petrova"));
}

#[tokio::test]
async fn deleting_again_and_again_is_no_way_round_the_daily_limits() {
    let fixture = fixture().await;
    let club = &fixture.club;
    for _ in 0..3 {
        delete(club, "kuro").await;
    }
    let again =
        club.pod().player("kuro").players().delete_player(DeletePlayerRequest::default()).await;
    assert_eq!(reason(again), Reason::TooManyDeletions);
}
