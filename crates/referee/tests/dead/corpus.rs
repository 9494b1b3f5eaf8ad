//! Guards the accuracy on fixed samples of real games. `scripts/bench dead-stones` and
//! `scripts/bench estimate` run them all.

use std::fs;
use std::path::PathBuf;

use hoshi_go::{Board, Color, Move, Point, PointSet, Position, Repetition, Settings, Size};
use hoshi_referee::dead::{Proposal, propose};
use hoshi_referee::estimate::estimate;
use hoshi_sgf::{Record, parse_point};

#[derive(Debug, Default)]
struct Tally {
    endings: usize,
    wrong: Vec<String>,
    sure: usize,
    sure_of_the_loser: Vec<String>,
}

fn read(path: &str) -> Vec<u8> {
    let corpus = std::env::var_os("HOSHI_CORPUS").expect("HOSHI_CORPUS is not set");
    fs::read(PathBuf::from(corpus).join(path)).unwrap()
}

/// The cells of one row in every `step` of a table.
fn rows<const COLUMNS: usize>(path: &str, step: usize) -> Vec<[String; COLUMNS]> {
    let table = String::from_utf8(read(path)).unwrap();
    let cells = |line: &str| line.split('\t').map(String::from).collect::<Vec<_>>();
    table.lines().skip(1).step_by(step).map(|line| cells(line).try_into().unwrap()).collect()
}

fn points(list: &str) -> PointSet {
    list.split(' ').filter(|&text| text != "-").map(|text| parse_point(text).unwrap()).collect()
}

fn game(path: &str) -> (Position, Settings) {
    let record = Record::read(&read(path)).unwrap();
    let settings = record.settings().unwrap();
    // Not every server enforces the superko of the rules that it names.
    let mut rules = settings.rules();
    rules.repetition = Repetition::SimpleKo;
    let replay = record.replay(rules).unwrap();
    assert_eq!(replay.illegal, None, "{path}");
    (replay.position, settings)
}

/// The same game on a square board in one of its 8 orientations.
fn turned(position: &Position, symmetry: u8) -> Position {
    let (start, size) = (position.after(0), position.board().size());
    let flip = |line: u8, bit: u8| if symmetry & bit == 0 { line } else { size.width() - 1 - line };
    let turn = |Point { x, y }| match symmetry & 4 {
        0 => Point::new(flip(x, 1), flip(y, 2)),
        _ => Point::new(flip(y, 2), flip(x, 1)),
    };
    let mut board = Board::new(size);
    size.points().iter().for_each(|point| board.set(turn(point), start.board().get(point)));
    let mut turned = Position::new(board, start.to_move(), start.rules()).unwrap();
    for &(color, played) in position.moves() {
        let played = if let Move::Play(point) = played { Move::Play(turn(point)) } else { played };
        turned.play_as(color, played).unwrap();
    }
    turned
}

fn judge((position, settings): &(Position, Settings)) -> Proposal {
    propose(position, settings, &|| false).unwrap()
}

fn lead_ten_moves_early((position, settings): &(Position, Settings)) -> f32 {
    let last = position.moves().iter().rposition(|&(_, played)| played != Move::Pass).unwrap();
    estimate(&position.after(last + 1 - 10), settings, &|| false).unwrap().black_lead
}

fn judge_sample(folder: &str, step: usize, wanted: impl Fn(&str) -> bool) -> Tally {
    let mut tally = Tally::default();
    for [file, source, _, _, dead, either, result] in rows(&format!("{folder}/expected.tsv"), step)
    {
        if !wanted(&source) {
            continue;
        }
        let proposal = judge(&game(&format!("{folder}/{file}")));
        tally.endings += 1;
        if proposal.dead - points(&either) != points(&dead) - points(&either) {
            tally.wrong.push(file.clone());
        }
        if proposal.sure && result != "-" {
            tally.sure += 1;
            if !proposal.score.winner().is_some_and(|winner| result.starts_with(winner.initial())) {
                tally.sure_of_the_loser.push(file);
            }
        }
    }
    assert!(tally.endings >= 50, "the sample is too small: {tally:?}");
    tally
}

#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn counted_server_games_get_their_dead_stones_and_their_winner() {
    let strong = judge_sample("endings", 3, |source| source == "ogs-result");
    for tally in [strong, judge_sample("beginners", 4, |_| true)] {
        assert!(tally.wrong.len() * 100 <= tally.endings, "under 99% right: {tally:?}");
        assert!(tally.sure * 10 >= tally.endings * 9, "under 90% sure: {tally:?}");
        assert!(tally.sure_of_the_loser.is_empty(), "{tally:?}");
    }
}

#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn harder_endings_get_their_dead_stones() {
    let tally = judge_sample("endings", 3, |source| source != "ogs-result");
    assert!(tally.wrong.len() * 100 <= tally.endings * 6, "under 94% right: {tally:?}");
    assert!(tally.sure_of_the_loser.is_empty(), "{tally:?}");
}

#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn beginners_who_pass_too_soon_are_not_robbed() {
    let (mut robbed, mut left, mut with_dead) = (Vec::new(), Vec::new(), 0);
    let sample = rows("beginners/early.tsv", 5);
    for [file, moves, must_die, may_die] in &sample {
        let (position, settings) = game(&format!("beginners/{file}"));
        let dead = judge(&(position.after(moves.parse().unwrap()), settings)).dead;
        if !dead.is_subset(&(points(must_die) | points(may_die))) {
            robbed.push(file);
        }
        if !points(must_die).is_subset(&dead) {
            left.push(file);
        }
        with_dead += usize::from(must_die != "-");
    }
    assert!(with_dead >= 200, "the sample is too small");
    assert!(robbed.len() * 100 <= sample.len(), "over 1% robbed: {robbed:?}");
    assert!(left.len() * 50 <= with_dead, "dead stones left on over 2%: {left:?}");
}

#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn nobody_is_sure_of_a_winner_whom_the_loser_beats_by_playing_first() {
    let small = ["0443", "0571", "1103", "1243", "1444", "1466", "1768"];
    let files = small.map(|number| format!("ogs-beginners/{number}"));
    for file in files.iter().map(String::as_str).chain(["ogs-sample/0016"]) {
        let (position, settings) = game(&format!("beginners/{file}.sgf"));
        for symmetry in 0..8 {
            assert!(!judge(&(turned(&position, symmetry), settings)).sure, "{file}, {symmetry}");
        }
    }
}

#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn a_whole_colour_is_not_lifted_from_an_open_board() {
    for (number, moves) in [("0124", 20), ("0079", 24), ("0103", 24), ("0113", 30)] {
        let (position, settings) = game(&format!("beginners/ogs-beginners/{number}.sgf"));
        for symmetry in 0..8 {
            let proposal = judge(&(turned(&position.after(moves), symmetry), settings));
            let both_live = Color::BOTH.iter().all(|&it| !proposal.score.living[it].is_empty());
            let is_open = !proposal.sure && !proposal.unsettled.is_empty();
            assert!(both_live && is_open, "{number}, {symmetry}: {proposal:?}");
        }
    }
}

#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn a_forcing_move_that_awaits_its_answer_does_not_make_the_loser_a_sure_winner() {
    for (file, loser, point) in [("138", Color::White, (7, 1)), ("297", Color::Black, (2, 2))] {
        let mut game = game(&format!("endings/ogs-result/{file}.sgf"));
        game.0.play_as(loser, Move::Play(Point::new(point.0, point.1))).unwrap();
        let proposal = judge(&game);
        assert!(!(proposal.sure && proposal.score.winner() == Some(loser)), "{file}");
    }
}

#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn a_race_that_the_loser_starts_against_a_passing_winner_is_not_taken_for_a_seki() {
    let mut game = game("endings/ogs-result/139.sgf");
    for (x, y) in [(7, 7), (8, 1), (8, 8)] {
        game.0.play_as(Color::White, Move::Play(Point::new(x, y))).unwrap();
    }
    assert!(!judge(&game).sure);
}

#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn ten_moves_before_the_end_the_estimate_is_near_the_result() {
    let mut errors = Vec::new();
    for [file, .., result] in rows::<7>("endings/expected.tsv", 1) {
        let Some(margin) = result.get(2..).and_then(|it| it.parse::<f32>().ok()) else { continue };
        let (position, settings) = game(&format!("endings/{file}"));
        if settings.size() == Size::STANDARD {
            let lead = if result.starts_with('W') { -margin } else { margin };
            errors.push((lead_ten_moves_early(&(position, settings)) - lead).abs());
        }
    }
    errors.sort_by(f32::total_cmp);
    assert!(errors.len() >= 100, "the sample is too small");
    // GNU Go 3.8 is out by 1.7.
    assert!(errors[errors.len() / 2] < 1.7, "the median error is {}", errors[errors.len() / 2]);
}

#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn a_large_group_that_playouts_misjudge_does_not_throw_the_estimate() {
    for (file, result) in [("ogs-result/006", -16.5), ("ogs-result/334", -28.5)] {
        let lead = lead_ten_moves_early(&game(&format!("endings/{file}.sgf")));
        assert!((lead - result).abs() < 5.0, "{lead} in {file}");
    }
}
