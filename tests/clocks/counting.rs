use std::path::Path;
use std::{env, fs};

use hoshi_go::{Move, Point, PointSet, Position};
use hoshi_proto::Refusal;
use hoshi_sgf::Record;

use super::*;

/// Each side has a dead stone in the other's territory.
const ENDING: &str = "...XO.. ...XO.X ...XO.. O..XO.. ...XOOO XXXXO.O .X.XOO.";
/// The play-out runs to its end, however often one player passes while the other captures.
const FINAL_AT_ONCE: &[&str] = &["--max-resumptions", "1", "--passes-to-count", "5000"];

async fn passed(club: &Club, request: CreateGameRequest) -> Table {
    let mut table = club.table(request).await;
    table.build(ENDING).await;
    table.play(&[PASS, PASS]).await;
    table
}

fn under(preset: RulesPreset, lines: i32) -> CreateGameRequest {
    let rules = Some(Rules { preset: preset.into(), ..Default::default() });
    CreateGameRequest { settings: Some(Settings { rules, ..square(lines) }), ..game(lines) }
}

async fn games_go_on_without_rules(fault: Signal, repair: impl AsyncFnOnce(&mut Server)) {
    let mut club = Club::with(1, &["--live-scoring-time", "1s"]).await;
    club.rules.process.signal(fault);
    let (agreed, silent) = (passed(&club, game(7)).await, passed(&club, game(7)).await);

    agreed.mark(Black, (0, 3), true).await.unwrap();
    let revision = agreed.mark(White, (6, 1), true).await.unwrap().scoring.unwrap().revision;
    agreed.accept(Black, revision).await.unwrap();
    let result = agreed.accept(White, revision).await.unwrap().result.unwrap();

    pause(&club).await;
    let mut flagged = spectate(&club, &opened(&club, 1).await).await;
    resume(&club).await;
    assert_eq!(the_result(&mut flagged).await.0.text, "W+T");
    let scoring = silent.get().await.scoring.unwrap();
    assert_eq!((scoring.proposal, scoring.deadline), (None, None));

    let mut events = spectate(&club, &silent).await;
    repair(&mut club.rules).await;
    assert_eq!(the_result(&mut events).await.0.score, result.score);
}

#[tokio::test]
async fn games_go_on_while_the_rules_service_is_down_and_its_proposal_comes_later() {
    games_go_on_without_rules(Signal::KILL, async |rules| rules.restart().await).await;
}

#[tokio::test]
async fn games_go_on_while_the_rules_service_hangs_and_its_proposal_comes_later() {
    games_go_on_without_rules(Signal::STOP, async |rules| rules.process.signal(Signal::CONT)).await;
}

#[tokio::test]
async fn a_loser_who_plays_on_after_the_winner_has_left_still_loses() {
    let club = Club::with(1, &["--reconnect-wait", "500ms"]).await;
    let settings = Some(Settings { komi: Some(-20.5), ..square(7) });
    let mut table = passed(&club, CreateGameRequest { settings, ..game(7) }).await;
    let scoring = table.proposed().await;
    assert_eq!(scoring.proposal.unwrap().sure_winner(), Color::Black);
    let stream = table.watch(&table.clients.black, "").await;
    table.until("the stream", black_is(Presence::Present)).await;
    drop(stream);
    table.until("the drop", black_is(Presence::Dropped)).await;

    let mut events = spectate(&club, &table).await;
    if table.play_on(White, scoring.revision).await.unwrap().to_move() == Color::White {
        table.play(&[PASS]).await;
    }
    assert_eq!(the_result(&mut events).await.0.score, scoring.score);
}

/// Plays on, and captures what each refused pass names. Returns the final count.
async fn play_out(table: &mut Table, revision: i32) -> Score {
    let game = table.play_on(Black, revision).await.unwrap();
    assert!(game.final_play_out);
    let mut position = Position::start(&game.settings.unwrap().resolve().unwrap());
    for played in &game.moves {
        let point = played.point.map(|point| point.to_point("point").unwrap());
        position.play(point.map_or(PASS, Move::Play)).unwrap();
    }
    loop {
        let played = match table.try_play(PASS).await {
            Ok(answer) if answer.phase() == Phase::Finished => {
                return table.get().await.result.unwrap().score.unwrap();
            }
            Ok(_) => PASS,
            Err(status) => {
                let attack = attack(&position, &Refusal::from_status(&status).unwrap());
                table.play(&[attack]).await;
                attack
            }
        };
        position.play(played).unwrap();
    }
}

/// The liberty of the named stones that leaves the attacker's own stone safest.
fn attack(position: &Position, refusal: &Refusal) -> Move {
    let named = refusal.get("stones").unwrap().split(' ').map(|name| name.split_once(',').unwrap());
    let stones: PointSet =
        named.map(|(x, y)| Point::new(x.parse().unwrap(), y.parse().unwrap())).collect();
    let safety = |&point: &Point| {
        let mut after = position.clone();
        let captured = after.play(Move::Play(point)).unwrap();
        let chain = after.board().chains_at(&[point].into_iter().collect());
        (captured.len(), after.board().liberties(&chain).len())
    };
    let liberties = position.board().liberties(&stones) & position.legal_points();
    Move::Play(liberties.iter().max_by_key(safety).unwrap())
}

#[tokio::test]
async fn playing_out_dead_stones_leaves_the_margin_unchanged() {
    let club = Club::with(1, FINAL_AT_ONCE).await;
    for preset in [RulesPreset::Club, RulesPreset::Traditional, RulesPreset::Japanese] {
        let mut table = passed(&club, under(preset, 7)).await;
        let scoring = table.proposed().await;
        assert_eq!(scoring.dead.len(), 2);
        let played_out = play_out(&mut table, scoring.revision).await;
        assert_eq!((played_out.text, played_out.dead), (scoring.score.unwrap().text, vec![]));
    }
}

#[tokio::test]
#[ignore = "needs HOSHI_CORPUS"]
async fn playing_out_real_endings_leaves_the_margin_unchanged() {
    let folder = Path::new(&env::var("HOSHI_CORPUS").unwrap()).join("endings");
    let index = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows = index.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let with_dead = rows.filter(|row| row[1] == "ogs-result" && row[4] != "-");
    let club = Club::with(1, FINAL_AT_ONCE).await;

    let (mut played_out, mut changed) = (0, Vec::new());
    for row in with_dead.step_by(16) {
        let record = Record::read(&fs::read(folder.join(row[0])).unwrap()).unwrap();
        let colors = record.moves().map(|(color, _)| color);
        if !colors.zip([Black, White].iter().cycle()).all(|(color, &turn)| color == turn) {
            continue;
        }
        let mut moves: Vec<_> = record.moves().map(|(_, played)| played).collect();
        moves.extend([PASS, PASS]);
        moves.truncate(moves.windows(2).position(|pair| pair == [PASS, PASS]).unwrap() + 2);

        for preset in [RulesPreset::Club, RulesPreset::Traditional] {
            let mut table = club.table(under(preset, row[2].parse().unwrap())).await;
            table.play(&moves).await;
            let scoring = table.proposed().await;
            let proposed = scoring.score.unwrap();
            if !scoring.proposal.unwrap().unsettled.is_empty() || proposed.dead.is_empty() {
                continue;
            }
            let counted = play_out(&mut table, scoring.revision).await;
            played_out += 1;
            if lead(&counted) != lead(&proposed) + neutral_points_taken(&proposed, &counted) {
                changed
                    .push(format!("{} {preset:?}: {} to {}", row[0], proposed.text, counted.text));
            }
        }
    }
    println!("{played_out} endings played out");
    assert!(played_out >= 10 && changed.is_empty(), "{played_out} played out: {changed:?}");
}

fn lead(score: &Score) -> f64 {
    score.black.unwrap().total - score.white.unwrap().total
}

/// Black's net gain from neutral points that were filled on the way, which area counting pays for.
fn neutral_points_taken(before: &Score, after: &Score) -> f64 {
    let by_area = before.black.unwrap().stones > 0.0;
    let (before, after) = (before.ownership.concat(), after.ownership.concat());
    let gain = |owners| match owners {
        ('.', 'X') if by_area => 1.0,
        ('.', 'O') if by_area => -1.0,
        _ => 0.0,
    };
    before.chars().zip(after.chars()).map(gain).sum()
}
