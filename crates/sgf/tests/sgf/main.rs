#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod boundaries;
mod corpus;
mod encodings;
mod faults;
mod random;
mod reading;
mod replay;
mod writing;

use hoshi_go::{Color, Move, PointSet};
use hoshi_sgf::{Defect, Record, parse_point, point_text};

fn read(file: impl AsRef<[u8]>) -> Record {
    let file = file.as_ref();
    Record::read(file).unwrap_or_else(|error| panic!("{error}: {}", String::from_utf8_lossy(file)))
}

fn defects(record: &Record) -> Vec<Defect> {
    record.warnings.iter().map(|warning| warning.defect.clone()).collect()
}

/// Checks that there is a warning for each of these, which is part of its message.
#[track_caller]
fn assert_warns(record: &Record, expected: &[&str]) {
    let found: Vec<_> = defects(record).iter().map(ToString::to_string).collect();
    let all_match = found.iter().zip(expected).all(|(found, part)| found.contains(part));
    assert!(all_match && found.len() == expected.len(), "{found:?}, not {expected:?}");
}

#[track_caller]
fn assert_fault(file: &str, column: usize, message: &str) {
    let error = Record::read(file.as_bytes()).expect_err(file);
    assert!(error.cause.to_string().contains(message), "{file}: {error}");
    assert_eq!(error.place.column, column, "{file}: {error}");
}

/// The main line, as in `Bpd W Bdd`, where White passes.
fn line(record: &Record) -> String {
    let word = |(color, played): (Color, Move)| match played {
        Move::Play(point) => format!("{}{}", color.initial(), point_text(point)),
        Move::Pass => color.initial().to_string(),
    };
    record.moves().map(word).collect::<Vec<_>>().join(" ")
}

fn at(point: &str) -> Move {
    Move::Play(parse_point(point).unwrap())
}

fn points(list: &str) -> PointSet {
    list.split_whitespace().map(|point| parse_point(point).unwrap()).collect()
}
