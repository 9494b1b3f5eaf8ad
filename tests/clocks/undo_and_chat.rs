//! Undo, chat, reminders, private games and annulment.

use tonic::Status;

use super::*;

async fn say(client: &Client, table: &Table, text: &str, request_id: &str) -> Result<(), Status> {
    let (game_id, text, request_id) = (table.id.clone(), text.into(), request_id.into());
    let request = SendChatMessageRequest { game_id, text, request_id };
    client.matches().send_chat_message(request).await.map(drop)
}

async fn chat(
    client: &Client,
    table: &Table,
    token: &str,
) -> Result<ListChatMessagesResponse, Status> {
    let (game_id, page_token) = (table.id.clone(), token.into());
    let request = ListChatMessagesRequest { game_id, page_size: 2, page_token };
    Ok(client.matches().list_chat_messages(request).await?.into_inner())
}

#[tokio::test]
async fn an_undo_restores_the_board_and_both_clocks_and_its_repeats_do_nothing() {
    let club = Club::with(2, &["--first-move-extra", "0s"]).await;
    let system = time_control::System::Absolute(time_control::Absolute { main_time: seconds(600) });
    let time_control = Some(TimeControl { system: Some(system) });
    let mut table = club.table(CreateGameRequest { time_control, ..game(3) }).await;
    table.play(&[at(1, 0)]).await;
    let_uptime_pass(&table, 100).await;
    let then = table.try_play(at(0, 0)).await.unwrap().clock.unwrap();
    let_uptime_pass(&table, 100).await;
    table.play(&[at(0, 1)]).await;
    let mut events = spectate(&club, &table).await;

    let (game_id, move_count, request_id) = (table.id.clone(), Some(2), String::from("once"));
    let ask =
        RequestUndoRequest { game_id: game_id.clone(), move_count, request_id: request_id.clone() };
    let grant = AnswerUndoRequest { game_id, move_count, grant: true, request_id };
    let (mut kuro, mut shiro) = (table.clients.black.matches(), table.clients.white.matches());
    kuro.request_undo(ask.clone()).await.unwrap();
    assert_eq!(reason(kuro.answer_undo(grant.clone()).await), Reason::NoUndoRequest);
    shiro.answer_undo(grant.clone()).await.unwrap();

    let event = next_event(&mut events, |event| matches!(event.kind, Some(Kind::Undone(_)))).await;
    let (now, Some(Kind::Undone(undone))) = (event.clock.unwrap(), event.kind) else { panic!() };
    assert_eq!(undone.board.unwrap().rows, rows("OX. ... ..."));
    assert_eq!((now.black, now.white, now.turn), (then.black, then.white, then.turn));

    table.move_count = 2;
    table.to_move = Black;
    table.play(&[at(2, 2)]).await;
    kuro.request_undo(ask).await.unwrap();
    let game = shiro.answer_undo(grant).await.unwrap().into_inner().game.unwrap();
    assert_eq!((game.move_count, game.undo_request), (3, None));
}

#[tokio::test]
async fn chat_keeps_any_script_in_any_phase_once_and_in_pages() {
    let club = Club::with(2, &[]).await;
    let mut table = opened(&club, 600).await;
    let mut events = spectate(&club, &table).await;
    let (players, longest) = (table.clients.clone(), "碁".repeat(500));
    let texts = ["Приятной игры!", "よろしく 🙇", "<b>شكرا</b>\n", &longest, "gg"];

    say(&players.black, &table, texts[0], "a").await.unwrap();
    say(&club.pods[1].player("kuro"), &table, texts[0], "a").await.unwrap();
    say(&players.white, &table, texts[1], "a").await.unwrap();
    table.play(&[PASS, PASS]).await;
    say(&players.black, &table, texts[2], "").await.unwrap();
    table.resign(Black).await.unwrap();
    say(&players.white, &table, texts[3], "").await.unwrap();
    let too_long = say(&players.white, &table, &format!("{longest}!"), "").await;
    assert_eq!(reason(too_long), Reason::InvalidField);
    assert_eq!(reason(say(&players.white, &table, "", "").await), Reason::MissingField);
    let spectator = club.pod().player("aka");
    assert_eq!(reason(say(&spectator, &table, "atari!", "").await), Reason::NotAPlayer);
    say(&players.black, &table, texts[4], "").await.unwrap();

    let (mut listed, mut token) = (Vec::new(), String::new());
    for size in [2, 2, 1] {
        let page = chat(&spectator, &table, &token).await.unwrap();
        assert_eq!((page.chat_messages.len(), page.next_page_token.is_empty()), (size, size == 1));
        listed.extend(page.chat_messages);
        token = page.next_page_token;
    }
    assert!(listed.iter().map(|message| &message.text).eq(texts));
    for message in listed {
        let said = |event: &GameEvent| matches!(event.kind, Some(Kind::ChatMessage(_)));
        assert_eq!(next_event(&mut events, said).await.kind, Some(Kind::ChatMessage(message)));
    }
}

#[tokio::test]
async fn a_correspondence_game_reminds_and_ignores_presence() {
    let club = Club::with(1, &["--correspondence-from", "100s", "--reminder-percent", "1"]).await;
    pause(&club).await;
    let table = opened(&club, 100).await;
    let mut events = table.watch(&table.clients.black, "").await;
    assert_eq!(events.snapshot().await.pace(), Pace::Correspondence);
    resume(&club).await;

    let event = next_event(&mut events, |_| true).await;
    let reminded = game_event::Reminded { color: Color::Black.into() };
    assert_eq!(event.kind, Some(Kind::Reminded(reminded)));
    assert!(ms(black(event.clock).main_time) <= 99_000);
    assert_eq!(black(event.clock).presence(), Presence::Untracked);
}

#[tokio::test]
async fn a_private_game_does_not_exist_for_outsiders() {
    let club = Club::start().await;
    let visibility = Visibility::Private.into();
    let table = club.table(CreateGameRequest { visibility, ..game(9) }).await;
    let game_id = || table.id.clone();
    let read = async |client: &Client| {
        let mut matches = client.matches();
        [
            matches.get_game(GetGameRequest { game_id: game_id() }).await.map(drop),
            matches.watch_game(table.watch_request("")).await.map(drop),
            matches.export_game(ExportGameRequest { game_id: game_id() }).await.map(drop),
            chat(client, &table, "").await.map(drop),
        ]
    };

    let (pod, backend) = (club.pod(), club.pod().backend());
    for insider in [pod.player("shiro"), pod.client("judge", Role::Moderator), backend.clone()] {
        assert!(read(&insider).await.iter().all(Result::is_ok));
    }
    for outsider in [pod.player("aka"), backend.acting_for("aka")] {
        assert_eq!(read(&outsider).await.map(reason), [Reason::GameNotFound; 4]);
        assert_eq!(reason(say(&outsider, &table, "hello", "").await), Reason::GameNotFound);
    }
}

#[tokio::test]
async fn a_moderator_who_did_not_play_annuls_a_game_running_or_finished() {
    let club = Club::start().await;
    let (running, finished) = (opened(&club, 600).await, opened(&club, 600).await);
    finished.resign(White).await.unwrap();

    for mut table in [running, finished] {
        let mut events = spectate(&club, &table).await;
        let annul = async |name, role| {
            let request = AnnulGameRequest { game_id: table.id.clone() };
            club.pod().client(name, role).matches().annul_game(request).await
        };
        assert_eq!(reason(annul("shiro", Role::Player).await), Reason::RoleForbidden);
        assert_eq!(reason(annul("shiro", Role::Moderator).await), Reason::OwnGame);
        let first = annul("judge", Role::Moderator).await.unwrap().into_inner().game.unwrap();
        let again = annul("root", Role::Admin).await.unwrap().into_inner().game.unwrap();
        assert_eq!(first.sequence, again.sequence);

        let (result, _) = the_result(&mut events).await;
        assert_eq!((result.kind(), result.winner()), (ResultKind::Annulment, Color::Unspecified));
        assert_eq!(reason(table.try_play(PASS).await), Reason::GameOver);
    }
}

#[tokio::test]
async fn a_different_request_under_a_used_id_is_refused() {
    let club = Club::with(2, &[]).await;
    let table = opened(&club, 600).await;
    let (kuro, elsewhere) = (&table.clients.black, &club.pods[1].player("kuro"));
    let ask = async |client: &Client, move_count| {
        let (game_id, request_id) = (table.id.clone(), "1".into());
        let request = RequestUndoRequest { game_id, move_count: Some(move_count), request_id };
        client.matches().request_undo(request).await
    };
    ask(kuro, 0).await.unwrap();
    say(&table.clients.white, &table, "Hello", "1").await.unwrap();
    say(kuro, &table, "Good luck", "1").await.unwrap();

    for client in [kuro, elsewhere] {
        assert_eq!(reason(ask(client, 1).await), Reason::RequestIdReused);
        assert_eq!(reason(say(client, &table, "Hello", "1").await), Reason::RequestIdReused);
        ask(client, 0).await.unwrap();
        say(client, &table, "Good luck", "1").await.unwrap();
    }
    assert_eq!(table.get().await.sequence, 6);
}
