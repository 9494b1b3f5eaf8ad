//! Names, starting ranks, the lists that find players, and the word list.

use hoshi_go::Color::{Black, White};

use super::*;

async fn declare(player: &Client, rank: &str) -> Result<Player, Status> {
    let request = UpdateProfileRequest { declared_rank: Some(rank.into()), ..Default::default() };
    Ok(player.players().update_profile(request).await?.into_inner().player.unwrap())
}

async fn import(club: &Club, id: &str, rating: f64, request_id: &str) -> Result<Player, Status> {
    let strength = Some(import_rating_request::Strength::Rating(rating));
    let request = ImportRatingRequest {
        player_id: id.into(),
        strength,
        request_id: request_id.into(),
        deviation: None,
    };
    Ok(club.pod().backend().players().import_rating(request).await?.into_inner().player.unwrap())
}

/// The ids on all pages, of two each.
async fn search(client: &Client, query: &str) -> Vec<String> {
    let (mut request, mut ids) = (
        SearchPlayersRequest { query: query.into(), page_size: 2, ..Default::default() },
        Vec::new(),
    );
    loop {
        let page = client.players().search_players(request.clone()).await.unwrap().into_inner();
        ids.extend(page.players.into_iter().map(|player| player.id));
        request.page_token = page.next_page_token;
        if request.page_token.is_empty() {
            ids.sort();
            return ids;
        }
    }
}

async fn leaders(client: &Client) -> Vec<String> {
    let listed = client.players().list_leaders(ListLeadersRequest::default()).await.unwrap();
    listed.into_inner().players.into_iter().map(|player| player.id).collect()
}

#[tokio::test]
async fn games_challenges_lists_and_the_feed_carry_names_and_ranks() {
    let club = Club::start().await;
    let [kuro, shiro] = ["kuro", "shiro"].map(|id| club.pod().player(id));
    assert!(!profile(&club, "kuro").await.known);
    assert_eq!(rename(&kuro, "  黒  Куро ").await.unwrap().display_name, "黒 Куро");
    for bad in [&"я".repeat(33), "a\nb", "\u{200b}\u{3164}", "a\u{202e}b"] {
        assert_eq!(reason(rename(&kuro, bad).await), Reason::InvalidField);
    }
    declare(&kuro, "20k").await.unwrap();
    let (player_id, display_name, rank_text) = ("kuro".into(), "黒 Куро".into(), "20k".into());
    let card =
        Some(PlayerCard { player_id, display_name, rank_text, provisional: true, program: false });

    assert_eq!(challenge(&kuro, "shiro").await.unwrap().challenger_player, card);
    let table = club.table(game(9)).await;
    assert_eq!(table.get().await.black_player, card);
    assert_eq!(table.watch(&shiro, "").await.snapshot().await.black_player, card);
    let listed = shiro.lobby().list_games(ListGamesRequest::default()).await.unwrap();
    assert_eq!(listed.into_inner().games[0].black_player, card);
    table.resign(White).await.unwrap();
    let over = eventually("the result", async || {
        Feed::all(&shiro).await.into_iter().find_map(|event| match event.kind {
            Some(feed_event::Kind::GameOver(news)) => Some(news),
            _ => None,
        })
    });
    assert_eq!(over.await.opponent_player, card);
    let listed =
        shiro.lobby().list_finished_games(ListFinishedGamesRequest::default()).await.unwrap();
    assert_eq!(listed.into_inner().games[0].black_player, card);
}

#[tokio::test]
async fn a_search_finds_each_player_once_by_id_or_by_any_word_of_their_name() {
    let club = Club::start().await;
    for (id, name) in [
        ("app:kuro", "Kurosawa Kuroda"),
        ("app:2", "Old ＫＵＲＯ"),
        ("kurt", ""),
        ("web:3", "Kurz"),
        ("4", "本因坊 Шусаку"),
    ] {
        rename(&club.pod().player(id), name).await.unwrap();
    }
    let anyone = club.pod().player("anyone");
    assert_eq!(search(&anyone, "kur").await, ["app:2", "app:kuro", "kurt", "web:3"]);
    assert_eq!(search(&confined(&club, "app:"), "KUR").await, ["app:2", "app:kuro"]);
    assert_eq!(search(&confined(&club, "we"), "kur").await, ["web:3"]);
    for (query, found) in [("шус", "4"), ("因坊", "4"), ("old ku", "app:2"), ("app:ku", "app:kuro")]
    {
        assert_eq!(search(&anyone, query).await, [found]);
    }
    rename(&club.pod().player("web:3"), "Lang").await.unwrap();
    assert_eq!((search(&anyone, "kurz").await, search(&anyone, "*").await), (vec![], vec![]));
}

#[tokio::test]
async fn a_rank_is_declared_only_before_rated_play_and_can_be_imported_at_any_time() {
    let club = Club::start().await;
    let kuro = club.pod().player("kuro");
    for bad in ["26k", "2d", "strong", ""] {
        assert_eq!(reason(declare(&kuro, bad).await), Reason::InvalidField);
    }
    declare(&kuro, "25 Kyu").await.unwrap();
    let declared = declare(&kuro, "7k").await.unwrap();
    assert_eq!((&*declared.rank_text, declared.deviation.round()), ("7k", 250.0));
    let mut table = club.table(rated(19)).await;
    assert_eq!(reason(declare(&kuro, "1d").await), Reason::RankAlreadySet);
    table.play(&[at(0, 0), at(1, 1)]).await;
    table.resign(White).await.unwrap();
    settled(&club).await;
    assert!(
        declare(&kuro, "7k").await.unwrap().rating > declared.rating,
        "a repeat changes nothing"
    );

    assert_eq!(import(&club, "kuro", 2000.0, "1").await.unwrap().rating, 2000.0);
    let annul = AnnulGameRequest { game_id: table.id.clone() };
    club.pod().client("ann", Role::Moderator).matches().annul_game(annul).await.unwrap();
    settled(&club).await;
    assert_eq!(profile(&club, "kuro").await.rating, 2000.0);
    lost_by(&club, rated(19), Black).await;
    settled(&club).await;
    assert!(import(&club, "kuro", 2000.0, "1").await.unwrap().rating < 2000.0);
    assert_eq!(reason(import(&club, "kuro", 2100.0, "1").await), Reason::RequestIdReused);
    assert_eq!(reason(import(&club, "kuro", f64::NAN, "").await), Reason::InvalidField);
}

#[tokio::test]
async fn the_leader_board_has_established_ranks_of_people_until_rest_makes_them_provisional() {
    let mut club = Club::start().await;
    for (id, rating) in [("a:mid", 1600.0), ("top", 2400.0), ("bot", 3000.0), ("low", 700.0)] {
        import(&club, id, rating, "").await.unwrap();
    }
    let program = UpdateProfileRequest { program: Some(true), ..Default::default() };
    club.pod().player("bot").players().update_profile(program).await.unwrap();
    declare(&club.pod().player("new"), "1d").await.unwrap();
    assert_eq!(leaders(&club.pod().player("new")).await, ["top", "a:mid", "low"]);
    assert_eq!(leaders(&confined(&club, "a:")).await, ["a:mid"]);

    club.pods.clear();
    club.add_pod(&["--rest-period", "1ms"]).await;
    eventually("the rest", async || (profile(&club, "top").await.deviation > 300.0).then_some(()))
        .await;
    assert!(!leaders(&club.pod().player("new")).await.contains(&"top".into()));
    lost_by(&club, CreateGameRequest { rated: true, ..between("top", "bot") }, White).await;
    settled(&club).await;
    club.pods.clear();
    club.add_pod(&[]).await;
    assert!(profile(&club, "top").await.deviation > 250.0, "one game does not undo a long rest");
}

#[tokio::test]
async fn a_player_is_online_while_they_watch_their_feed_unless_they_hide_it() {
    let club = Club::with(1, &["--online-for", "2s"]).await;
    let online = async || {
        let listed = club
            .pod()
            .player("aka")
            .players()
            .list_online_players(ListOnlinePlayersRequest::default())
            .await;
        listed
            .unwrap()
            .into_inner()
            .players
            .into_iter()
            .map(|it| (it.id, it.online))
            .collect::<Vec<_>>()
    };
    let hide = UpdateProfileRequest { hide_online: Some(true), ..Default::default() };
    Feed::all(&club.pod().player("shiro")).await;
    club.pod().player("shiro").players().update_profile(hide).await.unwrap();
    Feed::all(&club.pod().player("shiro")).await;
    Feed::all(&club.pod().player("kuro")).await;
    assert_eq!(online().await, [("kuro".into(), true)]);
    eventually("kuro to go", async || online().await.is_empty().then_some(())).await;
}

#[tokio::test]
async fn chat_afterwords_and_names_are_held_to_the_word_list() {
    let folder = tempfile::TempDir::new().unwrap();
    let list = folder.path().join("words.txt");
    std::fs::write(&list, "\u{feff}idiot*\r\n").unwrap();
    let club = Club::with(1, &["--word-list", list.to_str().unwrap()]).await;
    let table = lost_by(&club, game(9), Black).await;
    assert_eq!(reason(say(&table, Black, "IDIOTS!").await), Reason::WordNotAllowed);
    assert_eq!(reason(afterword(&table, Black, "idiot").await), Reason::WordNotAllowed);
    assert_eq!(reason(rename(&table.clients.black, "The Idiot").await), Reason::WordNotAllowed);
    say(&table, Black, "An idiom").await.unwrap();
}
