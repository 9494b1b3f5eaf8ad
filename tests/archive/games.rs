//! Every call on a finished game works the same once the game is archived.

use super::*;

#[tokio::test]
async fn an_archived_game_has_the_same_state_events_cursors_chat_and_record() {
    let mut club = Club::start().await;
    let mut table =
        club.table(CreateGameRequest { rated: true, request_id: "1".into(), ..game(19) }).await;
    let (aka, start) = (club.pod().player("aka"), table.get().await.cursor);
    let mut live = table.watch(&aka, &start).await;
    table.play(&(0..38).map(|turn| at(turn / 2, turn % 2 * 10)).collect::<Vec<_>>()).await;
    say(&table, White, "Удачи!").await.unwrap();
    table.resign(Black).await.unwrap();
    afterword(&table, Black, "Thank you").await;
    let events = live.events_to_the_end().await;
    let answers = async |club: &Club| {
        let (kuro, game_id) = (club.pod().player("kuro"), || table.id.clone());
        let mut game = kuro
            .matches()
            .get_game(GetGameRequest { game_id: game_id() })
            .await
            .unwrap()
            .into_inner()
            .game
            .unwrap();
        game.clock.as_mut().unwrap().server_time = None;
        let sgf = kuro.matches().export_game(ExportGameRequest { game_id: game_id() }).await;
        let words =
            kuro.players().list_afterwords(ListAfterwordsRequest { game_id: game_id() }).await;
        let mood = kuro.players().get_mood(GetMoodRequest {}).await.unwrap().into_inner();
        (
            game,
            sgf.unwrap().into_inner(),
            words.unwrap().into_inner(),
            mood,
            profile(club, "kuro").await,
        )
    };
    until_no_key(&club, "*:outbox").await;
    let before = answers(&club).await;
    assert!(before.0.rating.unwrap().black.is_some() && before.2.afterwords[0].earned_authority);

    club.add_pod(AT_ONCE).await;
    archived(&club, &table).await;
    assert_eq!(answers(&club).await, before);
    assert_eq!(chat(&table, Black).await, ["Удачи!"]);
    let mut replay = table.watch(&aka, &start).await;
    assert_eq!((replay.events_to_the_end().await, &replay.cursor), (events, &live.cursor));
    let repeat = club
        .pod()
        .backend()
        .matches()
        .create_game(CreateGameRequest { rated: true, request_id: "1".into(), ..game(19) })
        .await;
    assert_eq!(repeat.unwrap().into_inner().game.unwrap().result, before.0.result);
    for pattern in ["*}:game:*", "*history:*", "*:ledger:*", "*:ended", "*:thanked"] {
        assert_eq!(keys(&club, pattern).await, [""; 0], "reading brings nothing back");
    }
}

#[tokio::test]
async fn an_archived_game_takes_chat_an_afterword_a_rematch_a_complaint_and_an_annulment() {
    let Fixture { server, club } = fixture().await;
    let table = lost_by(&club, rated("kuro", "shiro"), White).await;
    archived(&club, &table).await;
    let mut watch = spectate(&club, &table).await;

    say(&table, White, "Again?").await.unwrap();
    archived(&club, &table).await;
    afterword(&table, White, "Well played").await;
    archived(&club, &table).await;
    afterword(&table, White, "Well played").await;
    let shiro = profile(&club, "shiro").await;
    assert_eq!(
        (chat(&table, Black).await, shiro.authority, shiro.rated_games),
        (vec!["Again?".into()], 1, 1)
    );

    let mut states = Vec::new();
    for color in [Black, White] {
        let request = OfferRematchRequest { game_id: table.id.clone(), ..Default::default() };
        let offered = table.clients[color].challenges().offer_rematch(request).await.unwrap();
        states.push(offered.into_inner().challenge.unwrap().state());
        archived(&club, &table).await;
    }
    assert_eq!(states, [ChallengeState::Pending, ChallengeState::Accepted]);

    let id = file(&server.player("kuro"), rudeness(&table.id)).await.unwrap().id;
    let fixture = Fixture { server, club };
    let kinds = [SanctionKind::Annulment, SanctionKind::AfterwordRemoval];
    assert_eq!(fixture.uphold(&id, &kinds).await.evidence.unwrap().remarks.len(), 2);
    let heard =
        eventually("the annulment", async || match watch.events_to_the_end().await.pop()?.kind? {
            game_event::Kind::Finished(result) => Some(result.kind()),
            _ => None,
        });
    assert_eq!(heard.await, ResultKind::Annulment);
    fixture.delivered("outbox").await;
    let club = &fixture.club;
    for _ in 0..2 {
        until_no_key(club, "hoshi:match:*:outbox").await;
        archived(club, &table).await;
        let shiro = profile(club, "shiro").await;
        assert_eq!((shiro.rating, shiro.rated_games, shiro.authority), (1500.0, 0, 0));
        annul(club, &table).await;
    }
    let mood =
        table.clients.black.players().get_mood(GetMoodRequest {}).await.unwrap().into_inner();
    assert_eq!((mood.seats, mood.afterwords), (2, 0));
}

#[tokio::test]
async fn its_challenge_does_not_begin_an_archived_game_again_even_while_the_archive_is_down() {
    let club = Club::with(1, AT_ONCE).await;
    let (kuro, shiro) = (club.pod().player("kuro"), club.pod().player("shiro"));
    let offer = CreateChallengeRequest { opponent: "shiro".into(), ..Default::default() };
    let id =
        kuro.challenges().create_challenge(offer).await.unwrap().into_inner().challenge.unwrap().id;
    let accept = async || {
        shiro
            .challenges()
            .accept_challenge(AcceptChallengeRequest { challenge_id: id.clone() })
            .await
    };
    accept().await.unwrap();
    kuro.matches()
        .resign(ResignRequest { game_id: id.clone(), ..Default::default() })
        .await
        .unwrap();
    until_no_key(&club, "*}:game:*").await;

    assert_eq!(reason(club.redis.archive.down(accept()).await), Reason::ArchiveUnavailable);
    let game =
        eventually("the archive", async || accept().await.ok()).await.into_inner().game.unwrap();
    assert_eq!(game.phase(), Phase::Finished);
}
