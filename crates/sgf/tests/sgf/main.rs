#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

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
