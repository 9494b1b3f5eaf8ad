//! The archive: what games leave in Redis, what they take in each database, and the time of a page.

mod pages;
mod stores;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use futures_util::{StreamExt, TryStreamExt, stream};
use hoshi_client::{Client, retry};
use hoshi_go::{Move, Point};
use hoshi_proto::v1::{self, *};
use serde_json::{Value, json};

use self::stores::Store;
use crate::club::Club;
use crate::scripts::{Script, Scripts};

const CALLS_AT_ONCE: usize = 32;
/// In the run that fills Redis, each pair of players has this many games, which are all rated.
const GAMES_A_PAIR: usize = 10;
const PLAYERS: usize = 2000;
/// The long games, of which the large archives hold copies.
const LONG_GAMES: usize = 64;
const MOVES: usize = 250;
/// Times take much of a game's room, so its players think for a random time of up to this.
const LONGEST_THOUGHT_MS: u64 = 4000;
const DRAIN_LIMIT: Duration = Duration::from_secs(900);
const FLAGS: [&str; 2] = ["--compact-after", "1s"];

/// `games` are played, and the two archives of each kind have that many and ten times as many.
pub async fn measure(games: usize) -> Result<Value> {
    let seeds = Store::sqlite()?;
    let (redis, ()) = tokio::try_join!(left_in_redis(games), play_long_games(&seeds))?;
    println!("{redis}");
    let sqlite = pages::measure([Store::sqlite()?, Store::sqlite()?], &seeds, games).await?;
    let postgres =
        pages::measure([Store::postgres().await?, Store::postgres().await?], &seeds, games).await?;
    Ok(json!({"games": games, "redis": redis, "sqlite": sqlite, "postgres": postgres}))
}

/// The bytes that each game has added to Redis, apart from profiles and feeds.
async fn left_in_redis(games: usize) -> Result<Value> {
    eprintln!("playing {games} short games");
    let club = Club::start(&FLAGS).await?;
    let (backend, before) = (club.backend()?, club.bytes_by_kind().await?);
    let play = async |number: usize| {
        let pair = number / GAMES_A_PAIR;
        let mut game =
            Game::begin(&backend, [pair % PLAYERS, (pair + 1 + pair / PLAYERS) % PLAYERS]).await?;
        for point in [Point::new(3, 3), Point::new(15, 15)] {
            game.play(Move::Play(point)).await?;
        }
        let resign = ResignRequest { game_id: game.id.clone(), ..Default::default() };
        retry(|| async { game.players[number % 2].matches().resign(resign.clone()).await }).await?;
        anyhow::Ok(())
    };
    for batch in (0..games).step_by(1000) {
        stream::iter(batch..games.min(batch + 1000))
            .map(Ok)
            .try_for_each_concurrent(CALLS_AT_ONCE, play)
            .await?;
        ensure!(club.drain("outbox", Duration::ZERO, DRAIN_LIMIT).await?, "the jobs were not done");
    }
    until_archived(&club).await?;
    let mut kinds = club.bytes_by_kind().await?;
    kinds.retain(|kind, _| {
        !["player:player", "player:feed", "shard:feed", "player:told"].contains(&kind.as_str())
    });
    let each = |(kind, bytes): (&String, &u64)| {
        bytes.saturating_sub(before.get(kind).map_or(0, |&it| it)) as f64 / games as f64
    };
    let by_kind: serde_json::Map<_, _> =
        kinds.iter().map(|it| (it.0.clone(), json!(round(each(it))))).collect();
    Ok(json!({"bytes_a_game": round(kinds.iter().map(each).sum()), "by_kind": by_kind}))
}

/// Plays rated 19x19 games to their count, each with both afterwords, into an archive.
async fn play_long_games(archive: &Store) -> Result<()> {
    let club = Club::start(&[FLAGS[0], FLAGS[1], "--archive-url", &archive.url]).await?;
    let (backend, scripts) = (club.backend()?, Scripts::generate(1, MOVES)?);
    let play =
        |number| play_long_game(&backend, [2 * number, 2 * number + 1], scripts.pick(number));
    try_join_all((0..LONG_GAMES).map(play)).await?;
    until_archived(&club).await
}

async fn play_long_game(backend: &Client, players: [usize; 2], script: &Script) -> Result<()> {
    let mut game = Game::begin(backend, players).await?;
    for count in 0..script.len() + 2 {
        tokio::time::sleep(Duration::from_millis(rand::random_range(0..LONGEST_THOUGHT_MS))).await;
        game.play(script.next(count)).await?;
    }
    let (game_id, mut scoring) = (game.id, None);
    for _ in 0..100 {
        let read = backend.matches().get_game(GetGameRequest { game_id: game_id.clone() }).await?;
        scoring =
            read.into_inner().game.and_then(|game| game.scoring).filter(|it| it.proposal.is_some());
        if scoring.is_some() {
            break;
        }
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
    let revision = scoring.context("no proposal came")?.revision;
    for player in &game.players {
        player
            .matches()
            .accept_score(AcceptScoreRequest {
                game_id: game_id.clone(),
                revision,
                ..Default::default()
            })
            .await?;
    }
    for player in &game.players {
        let words = SendAfterwordRequest {
            game_id: game_id.clone(),
            text: "Thank you for the game!".into(),
            ..Default::default()
        };
        player.players().send_afterword(words).await?;
    }
    Ok(())
}

async fn until_archived(club: &Club) -> Result<()> {
    for queue in ["outbox", "kept"] {
        ensure!(club.drain(queue, DRAIN_LIMIT, DRAIN_LIMIT).await?, "the games were not archived");
    }
    Ok(())
}

/// Players' ids are as long as a UUID.
fn player_id(number: usize) -> String {
    format!("00000000-0000-4000-8000-{}", 100_000_000_000 + number)
}

fn round(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

/// A rated game on the club's usual terms.
struct Game {
    id: String,
    players: [Client; 2],
    move_count: usize,
}

impl Game {
    async fn begin(backend: &Client, players: [usize; 2]) -> Result<Self> {
        let [black, white] = players.map(player_id);
        let players = [&black, &white].map(|id| backend.acting_for(id));
        let request_id = format!("{:032x}", rand::random::<u128>());
        let create =
            CreateGameRequest { black, white, rated: true, request_id, ..Default::default() };
        let created =
            retry(|| async { backend.matches().create_game(create.clone()).await }).await?;
        Ok(Self { id: created.game.context("no game")?.id, players, move_count: 0 })
    }

    async fn play(&mut self, played: Move) -> Result<()> {
        let (move_number, next_move) = (self.move_count as i32 + 1, Some(v1::Move::from(played)));
        let request = PlayMoveRequest {
            game_id: self.id.clone(),
            move_number,
            next_move,
            ..Default::default()
        };
        retry(|| async {
            self.players[self.move_count % 2].matches().play_move(request.clone()).await
        })
        .await?;
        self.move_count += 1;
        Ok(())
    }
}
