//! Standing seeks, vacations, pauses and conditional moves.

use hoshi_go::Color::{Black, White};
use hoshi_proto::time::timestamp_ms;

use super::*;

/// Under these, a game of two seconds a move is by correspondence.
const HASTY: &[&str] = &["--correspondence-from", "2s", "--lag-wait", "0s"];
const DAY_MS: i64 = 86_400_000;

async fn leave(
    table: &Table,
    color: Color,
    number: i32,
    lines: &[&[hoshi_go::Move]],
) -> Result<(), Status> {
    let line =
        |moves: &&[hoshi_go::Move]| MoveLine { moves: moves.iter().map(|&it| it.into()).collect() };
    let request = SetConditionalMovesRequest {
        game_id: table.id.clone(),
        move_number: number,
        lines: lines.iter().map(line).collect(),
    };
    table.clients[color].matches().set_conditional_moves(request).await.map(drop)
}

async fn lines_left(table: &Table, color: Color) -> usize {
    let request = GetConditionalMovesRequest { game_id: table.id.clone() };
    table.clients[color]
        .matches()
        .get_conditional_moves(request)
        .await
        .unwrap()
        .into_inner()
        .lines
        .len()
}

fn time_to_deadline_ms(game: &Game) -> i64 {
    let clock = game.clock.unwrap();
    timestamp_ms(clock.deadline.unwrap()) - timestamp_ms(clock.server_time.unwrap())
}

#[tokio::test]
async fn two_correspondence_seeks_are_paired_with_nobody_connected_once_their_windows_meet() {
    let flags = ["--presence-lease", "500ms", "--pairing-widens-every", "100ms"];
    let mut club = Club::with(1, &flags).await;
    let beginner = UpdateProfileRequest { declared_rank: Some("25k".into()), ..Default::default() };
    club.pod().player("kuro").players().update_profile(beginner).await.unwrap();
    for id in ["kuro", "shiro"] {
        let seek = start_seek(&club.pod().player(id), Pace::Correspondence).await.unwrap();
        assert_eq!(seek.state(), SeekState::Waiting);
    }
    club.pods[0].restart().await;
    let started = async || {
        kinds(&Feed::all(&club.pod().player("kuro")).await).contains(&"GameStarted".into())
    };
    eventually("the game", async || started().await.then_some(())).await;
    assert_eq!(latest_seek(&club.pod().player("shiro")).await.state(), SeekState::Paired);
    settled(&club).await;
}

#[tokio::test]
async fn a_vacation_stops_old_and_new_correspondence_clocks_and_its_rest_is_kept() {
    let club = Club::start().await;
    let (mut old, live) = (club.table(by_post(game(9))).await, club.table(game(9)).await);
    let kuro = club.pod().player("kuro");
    let away = kuro
        .players()
        .start_vacation(StartVacationRequest {})
        .await
        .unwrap()
        .into_inner()
        .player
        .unwrap();
    let clock = old.get().await.clock.unwrap();
    assert_eq!(
        (clock.hold(), clock.black.unwrap().vacation_end_time),
        (Hold::Vacation, away.vacation_end_time)
    );
    assert!((8 * DAY_MS - 60_000..=8 * DAY_MS).contains(&time_to_deadline_ms(&old.get().await)));
    assert_eq!(live.get().await.clock.unwrap().hold(), Hold::FirstMove);
    let new = club.table(by_post(game(9))).await;
    new.until("the vacation", |game| game.clock.unwrap().hold() == Hold::Vacation).await;
    old.play(&[at(2, 2)]).await;
    assert!(time_to_deadline_ms(&old.get().await) <= DAY_MS, "the opponent's clock runs");

    let back = kuro
        .players()
        .end_vacation(EndVacationRequest {})
        .await
        .unwrap()
        .into_inner()
        .player
        .unwrap();
    assert_eq!(
        (back.vacation_end_time, back.vacation_left.unwrap().seconds / 3600),
        (None, 7 * 24 - 1)
    );
    assert!(time_to_deadline_ms(&new.get().await) <= DAY_MS);
}

#[tokio::test]
async fn an_automatic_vacation_begins_before_the_flag_and_the_game_ends_once_it_is_spent() {
    let flags = [HASTY, &["--first-vacation", "2s", "--automatic-vacation-lead", "2s"]].concat();
    let club = Club::with(1, &flags).await;
    let automatic = UpdateProfileRequest { automatic_vacation: Some(true), ..Default::default() };
    club.pod().player("kuro").players().update_profile(automatic).await.unwrap();
    let mut table = club.table(CreateGameRequest { time_control: per_move(3), ..game(9) }).await;
    table.play(&[at(2, 2), at(6, 6)]).await;
    let began = table.get().await.clock.unwrap().deadline.map(timestamp_ms).unwrap() - 3000;
    table.until("the vacation", |game| game.clock.unwrap().hold() == Hold::Vacation).await;
    let result = table.until("the end", |game| game.result.is_some()).await.result.unwrap();
    assert_eq!(result.text, "W+T");
    assert!(timestamp_ms(result.end_time.unwrap()) - began > 4000);
    let again = table.clients.black.players().start_vacation(StartVacationRequest {}).await;
    assert_eq!(reason(again), Reason::NoVacationLeft);
}

#[tokio::test]
async fn a_pause_needs_both_players_outlasts_a_restart_and_ends_with_notice() {
    let mut club = Club::start().await;
    let mut table = club.table(CreateGameRequest { time_control: per_move(30), ..game(9) }).await;
    table.play(&[at(2, 2), at(6, 6)]).await;
    let game_id = table.id.clone();
    let grant = AnswerPauseRequest { game_id: game_id.clone(), grant: true, ..Default::default() };
    let ask = RequestPauseRequest { game_id: game_id.clone(), ..Default::default() };
    table.clients.black.matches().request_pause(ask).await.unwrap();
    assert_eq!(
        reason(table.clients.black.matches().answer_pause(grant.clone()).await),
        Reason::NoPauseRequest
    );
    let paused =
        table.clients.white.matches().answer_pause(grant).await.unwrap().into_inner().game.unwrap();
    assert!((600_000..=630_000).contains(&time_to_deadline_ms(&paused)));

    club.pods[0].restart().await;
    let clock = eventually("the pod", async || {
        table
            .clients
            .black
            .matches()
            .get_game(GetGameRequest { game_id: game_id.clone() })
            .await
            .ok()
    });
    let clock = clock.await.into_inner().game.unwrap().clock.unwrap();
    assert_eq!((clock.hold(), clock.black), (Hold::AgreedPause, paused.clock.unwrap().black));
    let end = EndPauseRequest { game_id, ..Default::default() };
    let ending =
        table.clients.white.matches().end_pause(end).await.unwrap().into_inner().game.unwrap();
    assert!((60_000..=90_000).contains(&time_to_deadline_ms(&ending)));
    settled(&club).await;
    assert_eq!(
        kinds(&Feed::all(&table.clients.black).await),
        ["GameStarted", "PauseChanged", "PauseChanged"]
    );
    assert_eq!(kinds(&Feed::all(&table.clients.white).await), ["GameStarted", "PauseRequested"]);
}

#[tokio::test]
async fn conditional_moves_are_secret_answer_at_once_and_go_with_any_other_move() {
    let club = Club::start().await;
    let table = club.table(by_post(game(9))).await;
    let (line, before) = ([at(2, 2), at(6, 6), at(2, 6), at(6, 2)], table.get().await);
    assert_eq!(reason(leave(&table, Black, 1, &[&line]).await), Reason::NotWaiting);
    assert_eq!(reason(leave(&table, White, 2, &[&line]).await), Reason::WrongMoveNumber);
    assert_eq!(reason(leave(&table, White, 1, &[&[at(2, 2), at(2, 2)]]).await), Reason::Occupied);
    assert_eq!(reason(leave(&table, White, 1, &[&line[..]; 31]).await), Reason::InvalidField);
    assert_eq!(
        reason(leave(&club.table(game(9)).await, White, 1, &[&line]).await),
        Reason::NotCorrespondence
    );
    leave(&table, White, 1, &[&line, &[at(4, 4), at(3, 3)]]).await.unwrap();
    assert_eq!((table.get().await.cursor, lines_left(&table, Black).await), (before.cursor, 0));

    let play = async |move_number, played| {
        let request = PlayMoveRequest { move_number, ..table.request(played) };
        table.clients.black.matches().play_move(request).await.unwrap().into_inner()
    };
    let first = play(1, at(2, 2)).await;
    assert_eq!((first.moved.as_ref().unwrap().move_number, &play(1, at(2, 2)).await), (1, &first));
    assert_eq!((table.get().await.move_count, lines_left(&table, White).await), (2, 1));
    play(3, at(4, 4)).await;
    assert_eq!((table.get().await.move_count, lines_left(&table, White).await), (3, 0));
}

#[tokio::test]
async fn each_conditional_move_is_played_once_though_pods_are_killed_under_the_moves() {
    let mut club = Club::start().await;
    let table = club.table(by_post(game(19))).await;
    let line: Vec<_> = (0..15).flat_map(|x| [at(x, 2), at(x, 16)]).collect();
    leave(&table, White, 1, &[&line]).await.unwrap();
    for (index, &played) in line.iter().enumerate().step_by(2) {
        let request = PlayMoveRequest { move_number: index as i32 + 1, ..table.request(played) };
        let mut matches = club.pod().player("kuro").matches();
        matches.get_game(GetGameRequest { game_id: table.id.clone() }).await.unwrap();
        // The kill comes a little later in the call each time.
        let _ = tokio::time::timeout(
            Duration::from_micros(150 * index as u64),
            matches.play_move(request.clone()),
        )
        .await;
        club.pods[0].process.kill();
        club.pods[0].restart().await;
        let mut matches = club.pod().player("kuro").matches();
        let game = matches.get_game(GetGameRequest { game_id: table.id.clone() }).await.unwrap();
        assert_eq!(game.into_inner().game.unwrap().move_count % 2, 0, "a move without its answer");
        matches.play_move(request).await.unwrap();
    }
    let game = club.pod().backend().matches().get_game(GetGameRequest { game_id: table.id }).await;
    let points: Vec<_> =
        game.unwrap().into_inner().game.unwrap().moves.iter().map(|it| it.point).collect();
    assert_eq!(points, Vec::from_iter(line.into_iter().map(hoshi_proto::point_of)));
}
