//! `kill -9` between every two steps of rating a game and of counting an afterword.

use hoshi_go::Color::{Black, White};

use super::challenges::{accept, offer, to};
use super::*;

/// A step is a request that names the game or one of its players. Beats always pass.
const STEPS: &[&str] =
    &[":game:", "kuro", "shiro", ":ended", ":challenge:", ":pairing:", "\nafterword "];

/// Kills the pod after 0 steps, then after 1, and so on, until the call has been answered and all
/// that follows from it is done. Returns the number of kills.
async fn die_at_every_step(
    club: &mut Club,
    limit: &StepLimit,
    call: impl AsyncFn(&Club) -> bool,
) -> i64 {
    let mut answered = false;
    for allowed in 0..200 {
        club.pods[0].process.kill();
        // A dead pod's claim on a job would run out by itself, but only after two seconds.
        for outbox in outboxes(club).await {
            for job in club.redis.query::<Vec<String>>(&["ZRANGE", &outbox, "0", "-1"]).await {
                club.redis.query::<()>(&["ZADD", &outbox, "XX", "0", &job]).await;
            }
        }
        limit.steps_left.send_replace(allowed);
        let mut steps_left = limit.steps_left.subscribe();
        let working = async {
            club.pods[0].restart().await;
            if !answered {
                eventually("an answer", async || call(club).await.then_some(())).await;
                answered = true;
            }
            settled(club).await;
        };
        tokio::select! {
            () = working => return allowed,
            _ = steps_left.wait_for(|&left| left < 0) => {}
        }
    }
    panic!("the work never ends");
}

async fn club_with_a_step_limit() -> (Club, StepLimit) {
    let mut club = Club::on(RedisSetup::chosen().overheard(), 0, &[]).await;
    let limit = StepLimit::before(&club.redis, STEPS);
    club.add_pod(&["--presence-lease", "10m"]).await;
    (club, limit)
}

/// Once the first write has landed the caller gives up, and leaves the rest to the outbox.
async fn has_job(club: &Club) -> bool {
    !outboxes(club).await.is_empty()
}

#[tokio::test]
async fn an_accepted_challenge_and_a_pairing_each_make_their_game_wherever_the_pod_dies() {
    let (mut club, limit) = club_with_a_step_limit().await;
    let (kuro, shiro) = (club.pod().player("kuro"), club.pod().player("shiro"));
    let games = async |club: &Club| club.redis.query::<Vec<String>>(&["KEYS", "*:log"]).await.len();
    let seek = StartSeekRequest {
        pace: Pace::Correspondence.into(),
        request_id: "1".into(),
        ..Default::default()
    };
    kuro.pairing().start_seek(seek.clone()).await.unwrap();
    let pair = async |club: &Club| {
        let agreed: Vec<String> = club.redis.query(&["KEYS", "*:pairing:*"]).await;
        !agreed.is_empty() || shiro.pairing().start_seek(seek.clone()).await.is_ok()
    };
    die_at_every_step(&mut club, &limit, pair).await;
    assert_eq!(games(&club).await, 1);

    limit.steps_left.send_replace(i64::MAX);
    club.pods[0].restart().await;
    let id = offer(&club.pod().player("kuro"), to("shiro")).await.unwrap().id;
    let stored = async |club: &Club| {
        club.redis.query::<Vec<u8>>(&["GET", &club.redis.key("*}:challenge:*").await]).await
    };
    let pending = stored(&club).await;
    die_at_every_step(&mut club, &limit, async |club| {
        stored(club).await != pending || accept(&shiro, &id).await.is_ok()
    })
    .await;
    assert_eq!(games(&club).await, 2);
}

#[tokio::test]
async fn a_result_is_rated_once_and_an_afterword_counts_once_wherever_the_pod_dies() {
    let (mut club, limit) = club_with_a_step_limit().await;
    let mut table = club.table(rated(19)).await;
    table.play(&[at(0, 0), at(1, 1)]).await;
    settled(&club).await;

    let while_rating =
        die_at_every_step(&mut club, &limit, async |_| table.resign(White).await.is_ok()).await;
    let while_thanking = die_at_every_step(&mut club, &limit, async |club| {
        has_job(club).await || afterword(&table, Black, "Thanks").await.is_ok()
    })
    .await;
    println!("killed {while_rating} times while rating, and {while_thanking} while thanking");
    assert!(while_rating >= 10 && while_thanking >= 10);

    limit.steps_left.send_replace(i64::MAX);
    club.pods[0].restart().await;
    let (winner, loser) = (profile(&club, "kuro").await, profile(&club, "shiro").await);
    assert_eq!((winner.rating.round(), winner.rated_games, winner.authority), (1662.0, 1, 1));
    assert_eq!((loser.rating.round(), loser.rated_games, loser.authority), (1338.0, 1, 0));
    assert_eq!(kinds(&Feed::all(&club.pod().player("kuro")).await), ["GameStarted", "GameOver"]);
    assert_eq!(
        kinds(&Feed::all(&club.pod().player("shiro")).await),
        ["GameStarted", "GameOver", "Afterword"]
    );
}
