//! Real files with known answers.

use std::collections::HashMap;
use std::path::PathBuf;
use std::{env, fs};

use hoshi_go::{Illegal, Preset, Repetition};
use hoshi_sgf::{Record, Replay, Step};

type Row = HashMap<String, String>;

/// Compares the columns that `answers` gives for each file, and reports every difference at once.
fn check(folder: &str, answers: impl Fn(&Record, &Row) -> Vec<(&'static str, String)>) {
    let folder = PathBuf::from(env::var_os("HOSHI_CORPUS").expect("HOSHI_CORPUS")).join(folder);
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let mut lines = table.lines().map(|line| line.split('\t').map(String::from));
    let header: Vec<_> = lines.next().unwrap().collect();
    let rows: Vec<Row> = lines.map(|cells| header.iter().cloned().zip(cells).collect()).collect();
    assert!(!rows.is_empty());

    let mut wrong = Vec::new();
    for row in &rows {
        let file = &row["file"];
        match Record::read(&fs::read(folder.join(file)).unwrap()) {
            Err(error) => wrong.push(format!("{file}: {error}")),
            Ok(record) => {
                for (column, ours) in answers(&record, row) {
                    if ours != row[column] {
                        wrong.push(format!("{file}: {column} is {ours}, not {}", row[column]));
                    }
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn replay(record: &Record, repetition: Repetition) -> Replay {
    let mut rules = Preset::Club.rules();
    rules.repetition = repetition;
    record.replay(rules).unwrap()
}

fn first_illegal(record: &Record, repetition: Repetition) -> String {
    let Some(illegal) = replay(record, repetition).illegal else { return "-".into() };
    let reason = match illegal.reason {
        Illegal::Ko => "ko",
        Illegal::Superko => "superko",
        Illegal::Suicide => "suicide",
        Illegal::Occupied => "occupied",
        _ => "other",
    };
    format!("{}:{reason}", illegal.number)
}

fn outcome(record: &Record) -> Vec<(&'static str, String)> {
    let replay = replay(record, Repetition::SimpleKo);
    vec![
        ("width", record.size.width().to_string()),
        ("height", record.size.height().to_string()),
        ("moves", record.moves().count().to_string()),
        ("board", replay.position.board().rows().concat()),
        ("black_captures", replay.captures.black.to_string()),
        ("white_captures", replay.captures.white.to_string()),
    ]
}

#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn wild_files_give_the_known_answers() {
    check("sgf-wild", |record, row| {
        let mut answers = outcome(record);
        answers.push(("komi", record.komi.map(|komi| komi.to_string()).unwrap_or_default()));
        answers.push(("black_player", record.players.black.name.clone().unwrap_or_default()));
        // A file that lies about its encoding gives its moves, and a warning in place of its names.
        if row["file"] == "cp949-declared-utf8.sgf" {
            assert!(record.warnings.iter().any(|it| it.to_string().contains("not valid UTF-8")));
            answers.pop();
        }
        answers.retain(|&(column, _)| row[column] != "-");
        answers
    });
}

#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn games_give_the_known_answers_under_each_repetition_rule() {
    check("games", |record, _| {
        let black_setup = record.steps.iter().map(|step| match step {
            Step::Setup(setup) => setup.stones.black.len(),
            _ => 0,
        });
        let mut answers = outcome(record);
        answers.extend([
            ("handicap", black_setup.sum::<usize>().to_string()),
            ("first_illegal_simple_ko", first_illegal(record, Repetition::SimpleKo)),
            ("first_illegal_positional", first_illegal(record, Repetition::Positional)),
            ("first_illegal_situational", first_illegal(record, Repetition::Situational)),
        ]);
        answers
    });
}

#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn real_files_are_the_same_after_writing_and_reading() {
    for folder in ["sgf-wild", "games", "endings"] {
        check(folder, |record, row| {
            let mut again = Record::read(record.write().as_bytes()).unwrap();
            again.warnings.clone_from(&record.warnings);
            again.rules_name.clone_from(&record.rules_name);
            assert_eq!(&again, record, "{}", row["file"]);
            vec![("width", again.size.width().to_string())]
        });
    }
}
