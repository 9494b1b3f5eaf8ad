use hoshi_proto::v1::watch_game_response::Update;
use tokio::time::sleep;

use super::*;

const LIMIT_SECONDS: i64 = 6;
const DOWN_MS: i64 = 7000;
/// About a second, and the two calls that this test makes while the clocks run.
const MOST_CHARGED_MS: i64 = 1500;

/// Breaks the club for longer than the move limit, and checks what that cost.
async fn costs_nothing(fault: impl FnOnce(&mut Club), repair: impl AsyncFnOnce(&mut Club)) {
    let mut club = Club::with(2, &["--lag-wait", "0s", "--presence-lease", "1m"]).await;
    pause(&club).await;
    let (mut polled, streamed) =
        (opened(&club, LIMIT_SECONDS).await, opened(&club, LIMIT_SECONDS).await);
    let _stream = streamed.watch(&streamed.clients.black, "").await;
    streamed.until("the stream", black_is(Presence::Present)).await;
    resume(&club).await;
    let before = polled.get().await.clock.unwrap();

    fault(&mut club);
    sleep(std::time::Duration::from_millis(DOWN_MS as u64)).await;
    repair(&mut club).await;
    pause(&club).await;

    let after = polled.get().await.clock.unwrap();
    let charged = ms(before.black.unwrap().main_time) - ms(after.black.unwrap().main_time);
    let credited = ms(after.outage_credit) - ms(before.outage_credit);
    println!("{credited} ms credited, {charged} ms charged");
    assert!(credited >= DOWN_MS - 1000, "{credited} ms credited");
    assert_eq!(charged, uptime(after) - uptime(before));
    let other = streamed.get().await;
    let streamer_charged = LIMIT_SECONDS * 1000 - ms(black(other.clock).main_time);
    assert!(
        charged.max(streamer_charged) <= MOST_CHARGED_MS,
        "{charged} and {streamer_charged} ms charged"
    );
    assert_eq!((other.phase(), ms(black(other.clock).hold_budget)), (Phase::Playing, FULL_BUDGET));

    let request = polled.request(at(3, 3));
    let play = || async { polled.clients.black.matches().play_move(request.clone()).await };
    retry(play).await.unwrap();
    polled.clients.white = club.pod().player("shiro");
    assert_eq!(polled.resign(White).await.unwrap().result.unwrap().text, "B+R");
}

fn signal_pods(club: &Club, signal: Signal) {
    club.pods.iter().for_each(|pod| pod.process.signal(signal));
}

#[tokio::test]
async fn killing_every_match_process_costs_nothing() {
    let kill = |club: &mut Club| club.pods.iter_mut().for_each(|pod| pod.process.kill());
    costs_nothing(kill, async |club| club.pods[0].restart().await).await;
}

#[tokio::test]
async fn stopping_every_match_process_costs_nothing() {
    let stop = |club: &mut Club| signal_pods(club, Signal::STOP);
    costs_nothing(stop, async |club| signal_pods(club, Signal::CONT)).await;
}

#[tokio::test]
async fn killing_redis_costs_nothing() {
    costs_nothing(|club| club.redis.process.kill(), async |club| club.redis.restart().await).await;
}

#[tokio::test]
async fn stopping_redis_costs_nothing() {
    let stop = |club: &mut Club| club.redis.process.signal(Signal::STOP);
    costs_nothing(stop, async |club| club.redis.process.signal(Signal::CONT)).await;
}

#[tokio::test]
async fn a_pause_outlasts_the_limit_and_a_restart_and_then_the_clock_runs_on() {
    let mut club = Club::start().await;
    pause(&club).await;
    let mut table = opened(&club, 1).await;
    club.pods[0].restart().await;
    let long_paused = |game: &Game| ms(game.clock.unwrap().pause_credit) > 3500;
    let clock = table.until("a long pause", long_paused).await.clock.unwrap();
    assert_eq!((clock.hold(), clock.deadline), (Hold::Paused, None));
    assert_eq!(ms(clock.black.unwrap().main_time), 1000);
    table.play(&[at(3, 3)]).await;

    let mut events = spectate(&club, &table).await;
    resume(&club).await;
    let (result, end) = the_result(&mut events).await;
    assert_eq!((result.text.as_str(), ms(end.white.unwrap().main_time)), ("B+T", 0));
    assert!(uptime(end) - uptime(clock) >= 1000 + ms(clock.lag_allowance));
}

#[tokio::test]
async fn watchers_on_every_pod_hear_of_a_pause_and_of_the_new_deadline() {
    let club = Club::with(2, &["--heartbeat", "1h"]).await;
    let table = opened(&club, 600).await;
    let mut watch = table.watch(&club.pods[1].player("aka"), "").await;
    watch.snapshot().await;
    let mut heartbeat_with = async |hold| loop {
        match watch.next().await.unwrap().update.unwrap() {
            Update::Heartbeat(beat) if beat.clock.unwrap().hold() == hold => {
                return beat.clock.unwrap();
            }
            _ => {}
        }
    };

    pause(&club).await;
    let paused = heartbeat_with(Hold::Paused).await;
    resume(&club).await;
    let resumed = heartbeat_with(Hold::Unspecified).await;
    let left = unix_ms(resumed.deadline) - unix_ms(resumed.server_time);
    assert_eq!(left, ms(paused.black.unwrap().main_time) - (uptime(resumed) - uptime(paused)));
}

#[tokio::test]
async fn only_an_admin_can_pause() {
    let club = Club::start().await;
    for role in [Role::Player, Role::Backend, Role::Moderator] {
        let paused =
            club.pod().client("aka", role).operator().pause_clocks(PauseClocksRequest {}).await;
        assert_eq!(reason(paused), Reason::RoleForbidden);
    }
}

#[tokio::test]
async fn a_stream_closed_during_an_outage_is_not_taken_to_have_dropped_before_it() {
    let mut club = Club::start().await;
    let table = opened(&club, 600).await;
    let stream = table.watch(&table.clients.black, "").await;
    table.until("the stream", black_is(Presence::Present)).await;
    let_uptime_pass(&table, 2500).await;
    let before = ms(black(table.get().await.clock).main_time);

    club.redis.process.kill();
    drop(stream);
    sleep(std::time::Duration::from_secs(3)).await;
    club.redis.restart().await;

    let held =
        ms(black(table.until("the drop", black_is(Presence::Dropped)).await.clock).main_time);
    assert!(held - before < 1500, "dated {} ms before the outage", held - before);
}
