//! What moderators do about a player with no complaint.

use hoshi_go::Color::{Black, White};

use super::*;

#[tokio::test]
async fn a_moderator_lists_private_games_and_removes_a_message_and_a_name_and_each_is_audited() {
    let club = Club::with(1, &["--compact-after", "0s"]).await;
    let private = CreateGameRequest { visibility: Visibility::Private.into(), ..game(9) };
    let (table, running) =
        (lost_by(&club, private.clone(), Black).await, club.table(private).await);
    say(&table, Black, "Rude").await.unwrap();
    say(&table, White, "Kind").await.unwrap();
    rename(&table.clients.black, "Rude").await.unwrap();
    let archived = async || {
        club.redis
            .query::<Vec<String>>(&["KEYS", &format!("*:game:{}:*", table.id)])
            .await
            .is_empty()
    };
    eventually("the archive", async || archived().await.then_some(())).await;

    let mut ann = club.pod().client("ann", Role::Moderator).staff();
    for (unfinished, id) in [(false, &table.id), (true, &running.id)] {
        let request =
            ListPlayerGamesRequest { player_id: "kuro".into(), unfinished, ..Default::default() };
        assert_eq!(ann.list_player_games(request).await.unwrap().into_inner().games[0].id, *id);
    }
    let remove = |number| RemoveChatMessageRequest { game_id: table.id.clone(), number };
    let mut watch = table.watch(&table.clients.white, &table.get().await.cursor).await;
    let mut party = club.pod().client("shiro", Role::Moderator).staff();
    assert_eq!(reason(party.remove_chat_message(remove(1)).await), Reason::OwnGame);
    assert_eq!(reason(ann.remove_chat_message(remove(3)).await), Reason::InvalidField);
    for _ in 0..2 {
        ann.remove_chat_message(remove(1)).await.unwrap();
        ann.remove_display_name(RemoveDisplayNameRequest { player_id: "kuro".into() })
            .await
            .unwrap();
    }
    watch.events_until(|it| matches!(it.kind, Some(game_event::Kind::ChatMessageRemoved(_)))).await;
    eventually("the archive", async || archived().await.then_some(())).await;
    assert_eq!(chat(&table, White).await, ["", "Kind"]);
    assert_eq!(profile(&club, "kuro").await.display_name, "");
    assert_eq!(reason(rename(&table.clients.black, "R U D E").await), Reason::WordNotAllowed);

    let moderation = club.moderation(&[]).await;
    let log = moderation
        .client("root", Role::Admin)
        .moderation()
        .list_audit_events(ListAuditEventsRequest::default())
        .await;
    let mut done: Vec<_> = log.unwrap().into_inner().events.iter().map(CaseEvent::kind).collect();
    done.sort();
    use CaseEventKind::*;
    assert_eq!(done, [GamesListed, GamesListed, ChatMessageRemoved, DisplayNameRemoved]);
}
