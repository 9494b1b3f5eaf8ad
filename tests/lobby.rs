use hoshi_client::Client;
use hoshi_go::Color::Black;
use hoshi_proto::v1::*;

use crate::harness::*;

async fn pages(client: &Client, page_size: i32) -> Vec<Vec<String>> {
    let mut pages = Vec::new();
    let mut request = ListGamesRequest { page_size, ..Default::default() };
    while pages.is_empty() || !request.page_token.is_empty() {
        let page = client.lobby().list_games(request.clone()).await.unwrap().into_inner();
        pages.push(page.games.into_iter().map(|game| game.id).collect());
        request.page_token = page.next_page_token;
    }
    pages
}

#[tokio::test]
async fn games_that_wait_on_the_player_come_first_and_each_kind_by_deadline() {
    let club = Club::with(2, &[]).await;
    let mut ids = Vec::new();
    for (limit, moved) in [(9000, true), (3000, false), (600, true), (1200, false)] {
        let mut table =
            club.table(CreateGameRequest { time_control: per_move(limit), ..game(9) }).await;
        if moved {
            table.play(&[at(0, 0)]).await;
        }
        ids.push(table.id);
    }
    let order =
        |places: &[usize]| places.iter().map(|&place| ids[place].clone()).collect::<Vec<_>>();

    assert_eq!(pages(&club.pods[1].player("kuro"), 0).await, [order(&[3, 1, 2, 0])]);
    assert_eq!(pages(&club.pods[1].player("shiro"), 3).await, [order(&[2, 0, 3]), order(&[1])]);
    assert_eq!(pages(&club.pods[1].player("aka"), 0).await, [order(&[])]);
}

#[tokio::test]
async fn a_finished_game_leaves_both_lobbies_whether_or_not_they_are_read() {
    let club = Club::start().await;
    let table = club.table(game(9)).await;
    table.resign(Black).await.unwrap();

    assert_eq!(pages(&table.clients.black, 0).await, [Vec::<String>::new()]);
    let lobbies = async || club.redis.query::<Vec<String>>(&["KEYS", "*:lobby:*"]).await;
    eventually("the outbox", async || lobbies().await.is_empty().then_some(())).await;
}

#[tokio::test]
async fn a_player_with_too_many_games_gets_no_more_until_one_ends() {
    let club = Club::with(1, &["--max-player-games", "1"]).await;
    let table = club.table(game(9)).await;
    let another = CreateGameRequest { black: "aka".into(), ..game(9) };

    assert_eq!(
        reason(club.pod().backend().matches().create_game(another.clone()).await),
        Reason::TooManyGames
    );
    table.resign(Black).await.unwrap();
    club.table(another).await;
}
