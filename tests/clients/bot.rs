use std::fs;

use hoshi_go::Color;
use hoshi_proto::v1::*;
use tempfile::TempDir;

use super::client_command;
use crate::harness::*;

/// `hoshi bot` as Shiro, with the scripted engine.
struct Bot {
    process: Process,
    folder: TempDir,
}

impl Bot {
    fn start(club: &Club, moves: &str, dead: Option<&str>, flags: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("moves"), moves.replace(' ', "\n") + "\n").unwrap();
        if let Some(dead) = dead {
            fs::write(folder.path().join("dead"), dead).unwrap();
        }
        let mut command = client_command("bot", club.pod(), "shiro");
        let engine = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/clients/engine.sh");
        command.args(flags).args(["--", "sh", engine]).arg(folder.path());
        Self { process: Process::spawn(command), folder }
    }

    /// Gives the engine a file that changes its answers.
    fn script(&self, file: &str, text: &str) {
        fs::write(self.folder.path().join(file), text).unwrap();
    }

    fn commands(&self) -> String {
        fs::read_to_string(self.folder.path().join("commands")).unwrap()
    }
}

/// Plays Black's move, and returns the game once the bot has answered it.
async fn exchange(table: &mut Table, played: hoshi_go::Move) -> Game {
    (table.move_count, table.to_move) = (table.get().await.move_count, Color::Black);
    table.play(&[played]).await;
    let count = table.move_count;
    table.until("the bot's move", |game| game.move_count > count || game.result.is_some()).await
}

async fn challenge(club: &Club, settings: Settings, color: Color) -> String {
    challenge_from(club, "kuro", settings, color, per_move(600)).await
}

async fn challenge_from(
    club: &Club,
    player: &str,
    settings: Settings,
    color: Color,
    time_control: Option<TimeControl>,
) -> String {
    let request = CreateChallengeRequest {
        opponent: "shiro".into(),
        challenger_color: hoshi_proto::v1::Color::number(color),
        settings: Some(settings),
        time_control,
        ..Default::default()
    };
    let answer = club.pod().player(player).challenges().create_challenge(request).await;
    answer.unwrap().into_inner().challenge.unwrap().id
}

async fn game_after(club: &Club, game_id: String, moves: i32) -> Game {
    eventually("the bot's moves", async || {
        let request = GetGameRequest { game_id: game_id.clone() };
        let game = club.pod().backend().matches().get_game(request).await.ok()?.into_inner().game;
        game.filter(|game| game.move_count == moves)
    })
    .await
}

/// Black has the left side, where a white stone at A3 is dead.
async fn at_the_count(club: &Club) -> Table {
    let mut table = club.table(game(6)).await;
    table.build("..XO..\n..XOOO\nXXXO..\nO.XOOO\n..XO..\n..XO..").await;
    table.play(&[PASS, PASS]).await;
    assert_eq!(table.proposed().await.dead.len(), 1);
    table
}

#[tokio::test]
async fn a_bot_accepts_and_tells_its_engine_the_stones_the_komi_and_the_time() {
    let club = Club::start().await;
    let bot = Bot::start(&club, "E5", None, &[]);
    let id = challenge(&club, Settings { handicap: 2, komi: Some(2.5), ..square(9) }, Color::Black)
        .await;
    assert_eq!(game_after(&club, id, 1).await.board.unwrap().rows[4], "....O....");
    let set_up = "komi 2.5\ntime_settings 0 600 1\nset_free_handicap G7 C3\ntime_left W 5";
    assert!(bot.commands().contains(set_up), "{}", bot.commands());
}

#[tokio::test]
async fn a_bot_places_a_free_handicap_where_its_engine_likes() {
    let club = Club::start().await;
    let _bot = Bot::start(&club, "", None, &[]);
    let rules = Some(Rules { placement: Placement::Free.into(), ..Default::default() });
    let id = challenge(&club, Settings { handicap: 2, rules, ..square(9) }, Color::White).await;
    assert_eq!(game_after(&club, id, 2).await.board.unwrap().rows[7..], [".X.......", "X........"]);
}

#[tokio::test]
async fn a_bot_declines_a_board_that_its_engine_cannot_play() {
    let club = Club::start().await;
    let _bot = Bot::start(&club, "", None, &[]);
    let request =
        GetChallengeRequest { challenge_id: challenge(&club, square(13), Color::Black).await };
    eventually("the bot to decline", async || {
        let answer = club.pod().player("kuro").challenges().get_challenge(request.clone()).await;
        let state = answer.unwrap().into_inner().challenge.unwrap().state();
        (state == ChallengeState::Declined).then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_bot_outlives_a_crash_a_hang_nonsense_and_illegal_moves() {
    let club = Club::start().await;
    let mut table = club.table(game(5)).await;
    let moves = ["crash E1", "hang E2", "\u{1b}[2J E3", "A5 E4", "A5 B5 C5"].join(" ");
    let bot = Bot::start(&club, &moves, None, &["--patience", "3s"]);
    for x in 0..4 {
        exchange(&mut table, at(x, 0)).await;
    }
    let game = exchange(&mut table, at(0, 1)).await;
    assert_eq!(game.board.unwrap().rows, rows("XXXX. X...O ....O ....O ....O"));
    assert_eq!(game.moves.last().unwrap().point, None, "three illegal moves make a pass");
    // A new engine is given the whole game.
    assert!(bot.commands().contains("600 1\nplay B A5\nplay W E1\nplay B B5\ntime_left"));
    assert!(!bot.process.output().contains('\u{1b}'));
}

#[tokio::test]
async fn a_bot_whose_engine_keeps_crashing_resigns() {
    let club = Club::start().await;
    let mut table = club.table(game(5)).await;
    let mut bot = Bot::start(&club, "E1 crash crash crash", None, &["--games", "1"]);
    exchange(&mut table, at(0, 0)).await;
    assert_eq!(exchange(&mut table, at(1, 0)).await.result.unwrap().text, "B+R");
    assert!(bot.process.exit().await.success());
}

#[tokio::test]
async fn a_bot_plays_on_after_the_server_is_killed() {
    let mut club = Club::start().await;
    let mut table = club.table(game(5)).await;
    let mut bot = Bot::start(&club, "E1 E2", None, &[]);
    exchange(&mut table, at(0, 0)).await;
    club.pods[0].restart().await;
    bot.process.says("reconnecting").await;
    assert_eq!(exchange(&mut table, at(1, 0)).await.board.unwrap().rows[3], "....O");
}

#[tokio::test]
async fn a_bot_corrects_the_marks_once_and_then_yields_only_to_the_server() {
    let club = Club::start().await;
    let table = at_the_count(&club).await;
    let _bot = Bot::start(&club, "", Some(""), &[]);
    let accepted =
        |game: &Game| game.scoring.as_ref().is_some_and(|scoring| scoring.white_accepted);
    assert_eq!(table.until("its own marks", accepted).await.scoring.unwrap().dead, []);

    table.mark(Color::Black, (0, 3), true).await.unwrap();
    assert_eq!(table.until("the server's marks", accepted).await.scoring.unwrap().dead.len(), 1);
}

#[tokio::test]
async fn a_bot_plays_on_rather_than_accept_false_marks_twice() {
    let club = Club::start().await;
    let mut table = club.table(game(9)).await;
    table.play(&[at(2, 2), at(6, 6), at(2, 6), at(6, 2), PASS, PASS]).await;
    assert_eq!(table.proposed().await.dead, []);
    table.mark(Color::Black, (6, 6), true).await.unwrap();
    let _bot = Bot::start(&club, "", None, &[]);
    table.until("a correction", |game| game.scoring.as_ref().unwrap().white_accepted).await;
    table.mark(Color::Black, (6, 6), true).await.unwrap();
    table.until("play to go on", |game| game.resumptions == 1).await;
}

#[tokio::test]
async fn a_bot_captures_in_the_final_play_out_what_its_engine_would_leave() {
    let club = Club::with(1, &["--max-resumptions", "1"]).await;
    let mut table = club.table(game(6)).await;
    table.build("..OX..\n..OXXX\nOOOX..\nX.OXXX\n..OX..\n..OX..").await;
    table.play(&[PASS, PASS]).await;
    table.play_on(Color::Black, table.proposed().await.revision).await.unwrap();
    let bot = Bot::start(&club, "", None, &[]);
    let mut game =
        table.until("Black's turn", |game| game.to_move().to_color() == Some(Color::Black)).await;
    while game.result.is_none() {
        game = exchange(&mut table, PASS).await;
    }
    assert_eq!(game.captures.unwrap().by_white, 1);
    assert!(bot.commands().contains("kgs-genmove_cleanup W"));
}

#[tokio::test]
async fn a_program_that_is_no_engine_is_named() {
    for (program, expected) in
        [("no-such-engine", "cannot run no-such-engine"), ("true", "true does not speak GTP")]
    {
        let mut bot = Process::spawn(hoshi(["bot", "--", program]));
        bot.says(expected).await;
        assert!(!bot.exit().await.success());
    }
}

#[tokio::test]
async fn a_bot_gives_its_engine_the_board_after_a_suicide_that_the_engine_declines() {
    let club = Club::start().await;
    let rules = Some(Rules { suicide_allowed: Some(true), ..Default::default() });
    let settings = Some(Settings { rules, ..square(5) });
    let mut table = club.table(CreateGameRequest { settings, ..game(5) }).await;
    let bot = Bot::start(&club, "A4 B4 C5 E3", None, &[]);
    bot.script("forbidden", "B B5");
    for played in [at(0, 0), at(4, 4), at(3, 4)] {
        exchange(&mut table, played).await;
    }
    let game = exchange(&mut table, at(1, 0)).await;
    assert_eq!(game.board.unwrap().rows, rows("..O.. OO... ....O ..... ...XX"));
    assert!(bot.commands().contains("play B D1\nplay B E1\nplay W C5\nplay W A4\nplay W B4\n"));
}

#[tokio::test]
async fn a_bot_whose_correction_is_refused_yields_to_the_server() {
    let club = Club::start().await;
    let mut table = club.table(game(6)).await;
    table.build("..OX..\n..OXXX\nOOOX..\nX.OXXX\n..OX..\n..OX..").await;
    table.play(&[PASS, PASS]).await;
    table.proposed().await;
    let _bot = Bot::start(&club, "", Some("A3 D1"), &[]);
    table.until("acceptance", |game| game.scoring.as_ref().unwrap().white_accepted).await;
}

#[tokio::test]
async fn a_bot_gives_each_opponent_one_live_game() {
    let club = Club::start().await;
    let first = challenge(&club, square(5), Color::White).await;
    let second = challenge(&club, square(5), Color::White).await;
    let request = CreateChallengeRequest {
        opponent: "shiro".into(),
        settings: Some(square(5)),
        challenger_color: hoshi_proto::v1::Color::White.into(),
        ..Default::default()
    };
    let other = club.pod().player("aka").challenges().create_challenge(request).await;
    let _bot = Bot::start(&club, "", None, &["--at-once", "2"]);
    game_after(&club, other.unwrap().into_inner().challenge.unwrap().id, 1).await;
    let lobby = club.pod().player("kuro").lobby().list_games(ListGamesRequest::default()).await;
    let [only] = &lobby.unwrap().into_inner().games[..] else { panic!("not one game") };
    assert!([first, second].contains(&only.id));
}

#[tokio::test]
async fn a_bot_tells_its_engine_the_rules_and_the_clock_in_the_best_words_that_it_knows() {
    use time_control::{ByoYomi, Fischer, System};
    const ALL: &str = "kgs-rules\nkgs-time_settings\nkata-time_settings";
    let fischer =
        |cap| System::Fischer(Fischer { main_time: seconds(600), increment: seconds(10), cap });
    let byo_yomi =
        System::ByoYomi(ByoYomi { main_time: seconds(0), period: seconds(30), periods: 3 });
    let club = Club::start().await;
    let bot = Bot::start(&club, "", None, &["--at-once", "5"]);
    // With two stones and a komi of 2.5, White is owed 2.5 points, and 3.5 under AGA rules.
    for (extensions, preset, system, expected) in [
        ("", RulesPreset::Club, fischer(None), "komi 2.5\ntime_settings 590 10 1\n"),
        (
            ALL,
            RulesPreset::Club,
            fischer(None),
            "kgs-rules chinese\nkomi 0.5\nkata-time_settings fischer 600 10\n",
        ),
        (
            ALL,
            RulesPreset::Aga,
            fischer(seconds(900)),
            "kgs-rules aga\nkomi 2.5\nkata-time_settings fischer-capped 600 10 900 -1\n",
        ),
        (
            ALL,
            RulesPreset::Korean,
            byo_yomi,
            "kgs-rules japanese\nkomi 2.5\nkgs-time_settings byoyomi 0 30 3\n",
        ),
    ] {
        bot.script("extensions", extensions);
        let rules = Some(Rules { preset: preset.into(), ..Default::default() });
        let settings = Settings { handicap: 2, komi: Some(2.5), rules, ..square(9) };
        let time_control = Some(TimeControl { system: Some(system) });
        let challenger = format!("{preset:?}{}", extensions.len());
        let id = challenge_from(&club, &challenger, settings, Color::Black, time_control).await;
        game_after(&club, id, 1).await;
        assert!(bot.commands().contains(expected), "{expected} in {}", bot.commands());
    }
}

#[tokio::test]
async fn a_bot_spreads_a_free_handicap_that_its_engine_does_not_place() {
    let club = Club::start().await;
    let bot = Bot::start(&club, "", None, &[]);
    bot.script("handicap", "no");
    let rules = Some(Rules { placement: Placement::Free.into(), ..Default::default() });
    let id = challenge(&club, Settings { handicap: 2, rules, ..square(9) }, Color::White).await;
    let rows = game_after(&club, id, 2).await.board.unwrap().rows;
    assert_eq!([&rows[2], &rows[6]], ["......X..", "..X......"]);
}

#[tokio::test]
async fn a_bot_with_idle_correspondence_games_takes_a_live_one() {
    let club = Club::start().await;
    let _bot = Bot::start(&club, "", None, &[]);
    for player in ["kuro", "aka", "ao", "midori"] {
        let id = challenge_from(&club, player, square(5), Color::White, per_move(86_400)).await;
        game_after(&club, id, 1).await;
    }
    game_after(&club, challenge(&club, square(5), Color::White).await, 1).await;
}

#[tokio::test]
async fn a_bot_replaces_a_hung_engine_before_its_clock_runs_out() {
    let club = Club::start().await;
    let mut table = club.table(CreateGameRequest { time_control: per_move(8), ..game(5) }).await;
    let _bot = Bot::start(&club, "E1 hang E2", None, &[]);
    exchange(&mut table, at(0, 0)).await;
    let game = exchange(&mut table, at(1, 0)).await;
    assert_eq!((game.result, game.move_count), (None, 4));
}
