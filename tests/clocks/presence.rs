use hoshi_proto::v1::Presence::{Dropped, Present, Untracked};

use super::*;

const LEASE: i64 = 4000;
const SHORT_LEASE: &[&str] = &["--presence-lease", "4s"];

async fn report(client: &Client, table: &Table, gone: bool) -> ReportPresenceResponse {
    let request = ReportPresenceRequest { game_id: table.id.clone(), gone };
    retry(|| async { client.matches().report_presence(request.clone()).await }).await.unwrap()
}

#[tokio::test]
async fn a_dropped_player_who_returns_in_time_has_the_clock_that_they_left() {
    let club = Club::start().await;
    let table = opened(&club, 600).await;
    let mut events = spectate(&club, &table).await;
    let stream = table.watch(&table.clients.black, "").await;
    when_black_is(&mut events, Present).await;
    let_uptime_pass(&table, 200).await;

    drop(stream);
    let left = when_black_is(&mut events, Dropped).await;
    assert_eq!((left.hold(), left.deadline), (Hold::Dropped, left.hold_end_time));
    let_uptime_pass(&table, 500).await;
    let _stream = table.watch(&table.clients.black, "").await;
    let back = when_black_is(&mut events, Present).await;

    let (then, now) = (left.black.unwrap(), back.black.unwrap());
    assert!(ms(then.main_time) < 600_000);
    assert_eq!((now.main_time, back.hold()), (then.main_time, Hold::Unspecified));
    assert_eq!(unix_ms(back.deadline) - unix_ms(back.server_time), ms(now.main_time));
    assert_eq!(ms(then.hold_budget) - ms(now.hold_budget), uptime(back) - uptime(left));
}

#[tokio::test]
async fn one_who_does_not_loses_by_abandonment() {
    let club = Club::with(1, &["--reconnect-wait", "1s"]).await;
    let table = opened(&club, 600).await;
    let mut events = spectate(&club, &table).await;
    let stream = table.watch(&table.clients.black, "").await;
    when_black_is(&mut events, Present).await;

    drop(stream);
    let left = when_black_is(&mut events, Dropped).await;
    let (result, end) = the_result(&mut events).await;
    assert_eq!((result.kind(), result.text.as_str()), (ResultKind::Abandonment, "W+F"));
    assert!(uptime(end) - uptime(left) >= unix_ms(left.deadline) - unix_ms(left.server_time));
    assert_eq!(ms(end.black.unwrap().hold_budget), FULL_BUDGET - 1000);
}

#[tokio::test]
async fn a_backgrounded_phone_wakes_to_the_move_that_it_missed_and_to_who_is_there() {
    let club = Club::start().await;
    let mut table = opened(&club, 600).await;
    table.play(&[at(3, 3)]).await;
    let mut phone = table.watch(&table.clients.black, "").await;
    phone.snapshot().await;
    when_black_is(&mut phone, Present).await;
    let cursor = phone.cursor.clone();
    drop(phone);
    table.until("the drop", black_is(Dropped)).await;
    report(&table.clients.white, &table, false).await;
    table.play(&[at(4, 4)]).await;
    let_uptime_pass(&table, 200).await;

    let mut phone = table.watch(&table.clients.black, &cursor).await;
    let missed = phone.events_until(|event| black(event.clock).presence() == Present).await;
    assert_eq!(move_numbers(&missed), [4]);
    let clock = missed.last().unwrap().clock.unwrap();
    assert_eq!(ms(clock.black.unwrap().main_time), 600_000);
    assert_ne!(clock.white.unwrap().presence(), Untracked);
}

#[tokio::test]
async fn only_closing_the_last_stream_on_the_last_pod_is_a_drop() {
    let club = Club::with(2, &[]).await;
    pause(&club).await;
    let table = opened(&club, 600).await;
    let mut events = spectate(&club, &table).await;
    let mut next_presence =
        async || black(next_event(&mut events, |_| true).await.clock).presence();

    let phone = table.watch(&club.pods[0].player("kuro"), "").await;
    assert_eq!(next_presence().await, Present);
    let tablet = table.watch(&club.pods[1].player("kuro"), "").await;
    assert_eq!(next_presence().await, Present);
    let laptop = table.watch(&club.pods[1].player("kuro"), "").await;
    drop((tablet, phone));
    assert_eq!(next_presence().await, Present);
    assert_eq!(black(table.get().await.clock).presence(), Present);
    drop(laptop);
    assert_eq!(next_presence().await, Dropped);
}

#[tokio::test]
async fn a_backend_reports_a_player_present_or_gone() {
    let club = Club::start().await;
    pause(&club).await;
    let table = opened(&club, 600).await;
    let relay = club.pod().backend().acting_for("kuro");

    assert_eq!(ms(report(&relay, &table, false).await.lease), 10_000);
    assert_eq!(black(table.get().await.clock).presence(), Present);
    report(&relay, &table, true).await;
    assert_eq!(black(table.get().await.clock).presence(), Dropped);

    let request = ReportPresenceRequest { game_id: table.id.clone(), gone: false };
    let stranger = club.pod().player("aka").matches().report_presence(request).await;
    assert_eq!(reason(stranger), Reason::NotAPlayer);
}

#[tokio::test]
async fn a_lease_lapses_and_the_drop_counts_from_the_last_report() {
    let club = Club::with(1, SHORT_LEASE).await;
    let table = opened(&club, 600).await;
    report(&table.clients.black, &table, false).await;
    let_uptime_pass(&table, 500).await;
    let before = table.get().await.clock;
    report(&table.clients.black, &table, false).await;
    let after = table.get().await.clock;

    let lapsed = table.until("the lapse", black_is(Dropped)).await.clock;
    assert!(uptime(lapsed.unwrap()) - uptime(before.unwrap()) >= LEASE);
    let [before, after, held] = [before, after, lapsed].map(|clock| ms(black(clock).main_time));
    assert!((after - LEASE / 2..before + 250).contains(&held), "{before} {after} {held}");
}

#[tokio::test]
async fn a_silent_drop_is_noticed_and_counts_from_the_last_sign_of_life() {
    let club = Club::with(1, SHORT_LEASE).await;
    let table = opened(&club, 600).await;
    let proxy = Proxy::to(&club.pod().address).await;
    let channel = hoshi_client::channel(&proxy.address).unwrap();
    let phone = Client::new(channel, &token("kuro", Role::Player)).unwrap();
    let _stream = table.watch(&phone, "").await;
    let cursor = table.until("the stream", black_is(Present)).await.cursor;
    // Long enough that only the answers to pings have kept it.
    let_uptime_pass(&table, LEASE).await;

    proxy.fall_silent();
    table.until("the drop", black_is(Dropped)).await;
    let mut events = table.watch(&club.pod().player("aka"), &cursor).await;
    let noticed = when_black_is(&mut events, Dropped).await;
    let backdated = FULL_BUDGET - ms(noticed.black.unwrap().hold_budget);
    let least = LEASE * 3 / 4 - ms(noticed.outage_credit);
    assert!((least..=LEASE).contains(&backdated), "{backdated}");
}

#[tokio::test]
async fn spectators_and_relayed_streams_are_nobodys_presence() {
    let club = Club::start().await;
    let table = opened(&club, 600).await;
    let mut events = spectate(&club, &table).await;
    let request = WatchGameRequest { without_presence: true, ..table.watch_request("") };
    let relay = club.pod().backend().acting_for("kuro");
    let _relayed = relay.matches().watch_game(request).await.unwrap();
    let _backend = table.watch(&club.pod().backend(), "").await;

    // A pod records Black's streams before White's, so this would not be the first event.
    let _white = table.watch(&table.clients.white, "").await;
    let clock = next_event(&mut events, |_| true).await.clock.unwrap();
    let presence = [clock.black, clock.white].map(|player| player.unwrap().presence());
    assert_eq!(presence, [Untracked, Present]);

    let own = table.watch(&table.clients.black, "").await;
    when_black_is(&mut events, Present).await;
    drop(own);
    assert_eq!(when_black_is(&mut events, Dropped).await.hold(), Hold::Dropped);
}

#[tokio::test]
async fn a_crashed_or_draining_pod_costs_its_players_no_time_and_no_budget() {
    for signal in [Signal::KILL, Signal::TERM] {
        // The flag would fall before the pod could be known to be dead.
        let mut club = Club::with(2, &["--lag-wait", "0s"]).await;
        pause(&club).await;
        let table = opened(&club, 1).await;
        let mut events = spectate(&club, &table).await;
        let _lost = table.watch(&club.pods[1].player("kuro"), "").await;
        when_black_is(&mut events, Present).await;

        club.pods[1].process.signal(signal);
        club.pods[1].process.exit().await;
        resume(&club).await;
        assert_eq!(black(next_event(&mut events, |_| true).await.clock).presence(), Dropped);
        let_uptime_pass(&table, 1200).await;
        assert_eq!(table.get().await.clock.unwrap().hold(), Hold::ServerLost);

        let _stream = table.watch(&table.clients.black, "").await;
        let back = when_black_is(&mut events, Present).await.black.unwrap();
        assert_eq!(ms(back.hold_budget), FULL_BUDGET, "{signal:?}");
        assert!(ms(back.main_time) >= 900, "{signal:?}: {back:?}");
    }
}

#[tokio::test]
async fn no_call_ends_a_game_whose_players_pod_may_have_crashed() {
    let mut club = Club::with(2, &["--lag-wait", "0s"]).await;
    pause(&club).await;
    let (read, mut played) = (opened(&club, 1).await, opened(&club, 1).await);
    let mut streams = Vec::new();
    for table in [&read, &played] {
        streams.push(table.watch(&club.pods[1].player("kuro"), "").await);
        table.until("the stream", black_is(Present)).await;
    }
    club.pods[1].process.kill();
    resume(&club).await;

    // Both flags seem to fall half a second before the pod is known to be dead.
    let is_out = |game: &Game| ms(black(game.clock).main_time) == 0;
    let (game, moved) = tokio::join!(read.until("the crash", |it| !black_is(Present)(it)), async {
        played.until("the flag", |game| is_out(game) || !black_is(Present)(game)).await;
        played.try_play(at(3, 3)).await
    });
    assert_eq!((game.phase(), game.clock.unwrap().hold()), (Phase::Playing, Hold::ServerLost));
    moved.unwrap();
}
