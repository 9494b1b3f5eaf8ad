//! Times the lobby's lists and the feed in two clubs, one with ten times the games of the other.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use hoshi_client::{Client, retry};
use hoshi_proto::v1::time_control::{PerMove, System};
use hoshi_proto::v1::*;
use serde_json::{Value, json};

use crate::club::Club;

/// It plays in one game of every hundred, so its history and feed grow with the club.
const REGULAR: &str = "regular";
const PAGE: usize = 20;
const ROUNDS: usize = 300;
const CALLS_AT_ONCE: usize = 16;

#[derive(Clone, Copy, Debug)]
enum Read {
    UnfinishedGames,
    FinishedGames,
    PublicGames,
    PlayerFeed,
    BackendFeed,
}

/// `games` is the smaller club's.
pub async fn measure(games: usize) -> Result<Value> {
    let clubs = [Club::start(&[]).await?, Club::start(&[]).await?];
    let backends = [clubs[0].backend()?, clubs[1].backend()?];
    fill(&backends[0], games).await?;
    fill(&backends[1], games * 10).await?;

    println!("{:<16} {:>9} games {:>9} games  ratio", "median of a page", games, games * 10);
    let mut worst: f64 = 0.0;
    for read in [
        Read::UnfinishedGames,
        Read::FinishedGames,
        Read::PublicGames,
        Read::PlayerFeed,
        Read::BackendFeed,
    ] {
        let mut times = [Vec::new(), Vec::new()];
        // In turn, so that whatever else the machine does falls on both.
        for _ in 0..ROUNDS {
            for (backend, times) in backends.iter().zip(&mut times) {
                let began = Instant::now();
                ensure!(page(backend, read).await? == PAGE, "{read:?} gave no full page");
                times.push(began.elapsed());
            }
        }
        let [small, large] = times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
        let ratio = large.div_duration_f64(small);
        println!("{:<16} {small:>15.2?} {large:>15.2?}  {ratio:.2}", format!("{read:?}"));
        worst = worst.max(ratio);
    }
    Ok(json!({ "games": [games, games * 10], "worst_ratio": worst }))
}

/// One game in ten goes on, by correspondence; the rest are over.
async fn fill(backend: &Client, games: usize) -> Result<()> {
    eprintln!("storing {games} games");
    let store = async |number: usize| {
        let is_regulars = number % 100 == 1 || number < PAGE * 10;
        let black = if is_regulars { REGULAR.to_owned() } else { format!("black {}", number / 20) };
        let a_day = Some(Duration::from_secs(24 * 60 * 60).try_into()?);
        let create = CreateGameRequest {
            black: black.clone(),
            white: format!("white {}", number % (games / 20).max(1)),
            time_control: Some(TimeControl {
                system: Some(System::PerMove(PerMove { limit: a_day })),
            }),
            request_id: number.to_string(),
            ..Default::default()
        };
        let created =
            retry(|| async { backend.matches().create_game(create.clone()).await }).await?;
        if !number.is_multiple_of(10) {
            let resign = ResignRequest {
                game_id: created.game.context("no game")?.id,
                ..Default::default()
            };
            retry(|| async { backend.acting_for(&black).matches().resign(resign.clone()).await })
                .await?;
        }
        anyhow::Ok(())
    };
    stream::iter(0..games).map(Ok).try_for_each_concurrent(CALLS_AT_ONCE, store).await?;

    // Every result in the feed shows that the outboxes have drained.
    let mut feed = backend.feed().watch_feed(WatchFeedRequest::default()).await?.into_inner();
    let mut awaited = 2 * (games - games.div_ceil(10));
    while awaited > 0 {
        let kind =
            feed.message().await?.context("the feed ended")?.event.and_then(|event| event.kind);
        awaited -= usize::from(matches!(kind, Some(feed_event::Kind::GameOver(_))));
    }
    Ok(())
}

/// Reads one page, and gives its length.
async fn page(backend: &Client, read: Read) -> Result<usize> {
    let (regular, page_size) = (backend.acting_for(REGULAR), PAGE as i32);
    Ok(match read {
        Read::UnfinishedGames => {
            let request = ListGamesRequest { page_size, ..Default::default() };
            regular.lobby().list_games(request).await?.get_ref().games.len()
        }
        Read::FinishedGames => {
            let request = ListFinishedGamesRequest { page_size, ..Default::default() };
            regular.lobby().list_finished_games(request).await?.get_ref().games.len()
        }
        Read::PublicGames => {
            let request = ListPublicGamesRequest { page_size, ..Default::default() };
            regular.lobby().list_public_games(request).await?.get_ref().games.len()
        }
        Read::PlayerFeed | Read::BackendFeed => {
            let reader = if matches!(read, Read::PlayerFeed) { &regular } else { backend };
            let feed = reader.feed().watch_feed(WatchFeedRequest::default()).await?.into_inner();
            let messages: Vec<_> = feed.take(PAGE).try_collect().await?;
            messages.iter().filter(|message| message.event.is_some()).count()
        }
    })
}
