//! Guards the accuracy on a fixed sample of real endings. `scripts/bench dead-stones` runs them all.

use std::fs;
use std::path::PathBuf;

use hoshi_go::{Color, Move, Point, PointSet, Repetition};
use hoshi_referee::dead::propose;
use hoshi_sgf::{Record, parse_point};

/// One ending in so many is judged.
const STEP: usize = 3;

#[derive(Debug, Default)]
struct Tally {
    endings: usize,
    wrong: Vec<String>,
    sure: usize,
    sure_of_the_loser: Vec<String>,
}

fn points(list: &str) -> PointSet {
    list.split(' ').filter(|&text| text != "-").map(|text| parse_point(text).unwrap()).collect()
}

fn judge_sample(wanted: impl Fn(&str) -> bool) -> Tally {
    let corpus = std::env::var_os("HOSHI_CORPUS").expect("HOSHI_CORPUS is not set");
    let folder = PathBuf::from(corpus).join("endings");
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let mut tally = Tally::default();
    for line in table.lines().skip(1).step_by(STEP) {
        let [file, source, _, _, dead, either, result] = line.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{line:?} does not have seven columns");
        };
        if !wanted(source) {
            continue;
        }
        let record = Record::read(&fs::read(folder.join(file)).unwrap()).unwrap();
        let settings = record.settings().unwrap();
        // Not every server enforces the superko of the rules that it names.
        let mut rules = settings.rules();
        rules.repetition = Repetition::SimpleKo;
        let replay = record.replay(rules).unwrap();
        assert_eq!(replay.illegal, None, "{file}");
        let proposal = propose(&replay.position, &settings, &|| false).unwrap();

        tally.endings += 1;
        if proposal.dead - points(either) != points(dead) - points(either) {
            tally.wrong.push(file.into());
        }
        if proposal.sure && result != "-" {
            tally.sure += 1;
            if !proposal.score.winner().is_some_and(|winner| result.starts_with(winner.initial())) {
                tally.sure_of_the_loser.push(file.into());
            }
        }
    }
    assert!(tally.endings >= 50, "the sample is too small: {tally:?}");
    tally
}

#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn counted_server_games_get_their_dead_stones_and_their_winner() {
    let tally = judge_sample(|source| source == "ogs-result");
    assert!(tally.wrong.len() * 100 <= tally.endings, "under 99% right: {tally:?}");
    assert!(tally.sure * 10 >= tally.endings * 9, "under 90% sure: {tally:?}");
    assert!(tally.sure_of_the_loser.is_empty(), "{tally:?}");
}

#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn harder_endings_get_their_dead_stones() {
    let tally = judge_sample(|source| source != "ogs-result");
    assert!(tally.wrong.len() * 100 <= tally.endings * 6, "under 94% right: {tally:?}");
    assert!(tally.sure_of_the_loser.is_empty(), "{tally:?}");
}

#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn a_forcing_move_that_awaits_its_answer_does_not_make_the_loser_a_sure_winner() {
    let corpus = PathBuf::from(std::env::var_os("HOSHI_CORPUS").unwrap());
    for (file, loser, point) in [("138", Color::White, (7, 1)), ("297", Color::Black, (2, 2))] {
        let bytes = fs::read(corpus.join(format!("endings/ogs-result/{file}.sgf"))).unwrap();
        let record = Record::read(&bytes).unwrap();
        let settings = record.settings().unwrap();
        let mut position = record.replay(settings.rules()).unwrap().position;
        position.play_as(loser, Move::Play(Point::new(point.0, point.1))).unwrap();

        let proposal = propose(&position, &settings, &|| false).unwrap();
        assert!(!(proposal.sure && proposal.score.winner() == Some(loser)), "{file}");
    }
}
