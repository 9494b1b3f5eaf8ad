//! No delayed move, refusal to pass or well-timed move takes a game from its rightful winner.

use hoshi_proto::Refusal;

use super::*;

/// Black's side and White's are both unconditionally alive, and Black leads by 6.5 with this komi.
const ENDING: &str = ".X.XO.O XXXXOOO ...XO.O .XXXOOO ...XO.O XXXXOOO .X.XO.O";

/// [`ENDING`], with Black to move.
async fn ended(club: &Club) -> Table {
    let settings = Some(Settings { komi: Some(0.5), ..square(7) });
    let mut table = club.table(CreateGameRequest { settings, ..game(7) }).await;
    table.build(ENDING).await;
    table
}

async fn leave(table: &Table) {
    let mut matches = table.clients.black.matches();
    for gone in [false, true] {
        let report = ReportPresenceRequest { game_id: table.id.clone(), gone };
        matches.report_presence(report).await.unwrap();
    }
}

#[tokio::test]
async fn a_delayed_copy_of_an_undone_move_is_refused_and_told_how_to_be_played() {
    let club = Club::with(2, &[]).await;
    let mut table = opened(&club, 600).await;
    let slip = table.request(at(0, 0));
    table.play(&[at(0, 0)]).await;
    let (game_id, move_count) = (table.id.clone(), Some(2));
    let ask = RequestUndoRequest { game_id: game_id.clone(), move_count, ..Default::default() };
    table.clients.black.matches().request_undo(ask).await.unwrap();
    let grant = AnswerUndoRequest { game_id, move_count, grant: true, ..Default::default() };
    table.clients.white.matches().answer_undo(grant).await.unwrap();

    let refusal =
        Refusal::from_status(&table.send(Black, slip.clone()).await.unwrap_err()).unwrap();
    assert_eq!(refusal.reason, Reason::StalePosition);
    let position_id = Some(refusal.get("position_id").unwrap().parse().unwrap());
    table.send(Black, PlayMoveRequest { position_id, ..slip }).await.unwrap();
}

#[tokio::test]
async fn the_event_of_a_move_that_stops_play_invites_no_further_move() {
    let club = Club::with(1, &["--max-resumptions", "1"]).await;
    let mut table = ended(&club).await;
    let mut events = spectate(&club, &table).await;
    for phase in [Phase::Scoring, Phase::Judging] {
        table.play(&[PASS, PASS]).await;
        let is_last =
            |event: &GameEvent| move_numbers(std::slice::from_ref(event)) == [table.move_count];
        let event = next_event(&mut events, is_last).await;
        let clock = event.clock.unwrap();
        assert_eq!((event.phase(), event.to_move()), (phase, Color::Unspecified));
        assert_eq!((clock.turn(), clock.deadline), (Color::Unspecified, None));
        if phase == Phase::Scoring {
            table.play_on(White, table.proposed().await.revision).await.unwrap();
        }
    }
    assert_eq!(the_result(&mut events).await.0.text, "B+6.5");
}

#[tokio::test]
async fn a_winner_who_accepted_and_left_keeps_a_win_of_which_the_server_was_not_sure() {
    let club = Club::with(1, &["--reconnect-wait", "500ms"]).await;
    let settings = Some(Settings { komi: Some(0.5), ..square(9) });
    let mut table = club.table(CreateGameRequest { settings, ..game(9) }).await;
    // Black has a little more, and the middle is still open.
    table.build("..X....O. ..X....O. ..XX..OO. ..X....O. ..X....O. ..X....O. ..XX..OO. ..X....O. ..X....O.").await;
    table.play(&[PASS, PASS]).await;
    let scoring = table.proposed().await;
    assert_eq!(scoring.proposal.unwrap().sure_winner(), Color::Unspecified);
    assert_eq!(scoring.score.as_ref().unwrap().winner(), Color::Black);
    table.accept(Black, scoring.revision).await.unwrap();
    leave(&table).await;

    let mut events = spectate(&club, &table).await;
    if table.play_on(White, scoring.revision).await.unwrap().to_move() == Color::White {
        table.play(&[at(0, 0)]).await;
    }
    assert_eq!(the_result(&mut events).await.0.score, scoring.score);
}

#[tokio::test]
async fn a_loser_who_never_passes_is_counted_out_at_the_winners_third_pass() {
    let club = Club::start().await;
    let mut table = ended(&club).await;
    let mut events = spectate(&club, &table).await;
    table.play(&[PASS, at(0, 2), PASS, at(2, 4), PASS]).await;
    assert_eq!(the_result(&mut events).await.0.text, "B+6.5");
}

#[tokio::test]
async fn a_player_who_is_far_behind_on_an_open_board_cannot_pass_and_leave_to_win_by_komi() {
    let club =
        Club::with(1, &["--reconnect-wait", "500ms", "--protected-from-percent", "10"]).await;
    let mut table = club.table(game(9)).await;
    // Black has the whole middle, but has closed no border yet.
    table.build(".O.O..... OOOO..... OO....X.. ..X...... ....X.X.. ..X...... ......X.. ..X.X.... .........").await;
    table.play(&[PASS, PASS]).await;
    let scoring = table.proposed().await;
    assert_eq!(scoring.score.unwrap().winner(), Color::White);
    assert!(scoring.proposal.unwrap().doubted);

    let mut events = spectate(&club, &table).await;
    table.play_on(Black, scoring.revision).await.unwrap();
    table.play(&[at(8, 4)]).await;
    for gone in [false, true] {
        let report = ReportPresenceRequest { game_id: table.id.clone(), gone };
        table.clients.white.matches().report_presence(report).await.unwrap();
    }
    assert_eq!(the_result(&mut events).await.0.text, "B+F");
}

#[tokio::test]
async fn a_fischer_clock_that_banks_days_is_by_correspondence() {
    let club = Club::start().await;
    for (increment, pace) in [(1800, Pace::Correspondence), (30, Pace::Live)] {
        let (main_time, increment) = (seconds(600), seconds(increment));
        let fischer = time_control::Fischer { main_time, increment, cap: None };
        let system = Some(time_control::System::Fischer(fischer));
        let request = CreateGameRequest { time_control: Some(TimeControl { system }), ..game(9) };
        assert_eq!(club.table(request).await.get().await.pace(), pace);
    }
}

#[tokio::test]
async fn a_player_who_dropped_during_a_long_wait_has_their_whole_clock() {
    let mut club = Club::with(0, &[]).await;
    let mut command = serve("match");
    command.args(club.redis.flags()).args(["--rules-url", &club.rules.address]);
    command.env("HOSHI_LONG_WAIT", "200ms");
    club.pods.push(Server::start(command).await);

    let mut table = opened(&club, 600).await;
    table.play(&[at(4, 4)]).await;
    leave(&table).await;
    let_uptime_pass(&table, 300).await;
    let clock = table.try_play(at(5, 5)).await.unwrap().clock.unwrap();
    assert_eq!(
        (black(Some(clock)).presence(), clock.hold()),
        (Presence::Dropped, Hold::Unspecified)
    );
    assert_eq!(unix_ms(clock.deadline) - unix_ms(clock.server_time), 600_000);
}
