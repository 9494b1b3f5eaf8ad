//! The robber's attempts on the endings of real games.

use std::path::PathBuf;
use std::{env, fs};

use hoshi_go::{Placement, Repetition};
use hoshi_sgf::Record;

use super::super::*;
use super::robbery::{Robber, Tally};

/// A real game up to its last stone. `None` if a live game cannot get there.
fn replayed(record: &Record) -> Option<Table> {
    let recorded = record.settings().ok()?;
    let mut rules = recorded.rules();
    // Not every server enforces the superko of the rules that it names.
    (rules.repetition, rules.placement) = (Repetition::SimpleKo, Placement::Free);
    let position = record.replay(rules).ok()?.position;
    let handicap = position.after(0).board().stones(Black);
    let settings = Settings::builder().size(recorded.size()).preset(recorded.preset()).rules(rules);
    let settings = settings.handicap(handicap.len() as i64).komi(recorded.komi().to_f64());

    let mut table = Table::new(Terms { settings: settings.build().ok()?, ..club() });
    let placed = handicap.iter().map(|point| (Black, Move::Play(point)));
    for (color, stone) in placed.chain(position.moves().iter().copied()).filter(|it| it.1 != PASS) {
        if table.game.position.to_move() != color {
            table.try_play(PASS).ok()?;
        }
        table.try_play(stone).ok()?;
    }
    let is_whole = table.game.position.board() == position.board();
    (is_whole && table.game.pass_run.is_none()).then_some(table)
}

/// `HOSHI_ENDINGS_STEP` takes one ending in so many, and `HOSHI_STONES` sets how many stones the
/// loser tries at each turn.
#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn no_settled_ending_of_the_corpus_is_robbed() {
    let number = |name, default| env::var(name).map_or(default, |text| text.parse().unwrap());
    let folder = PathBuf::from(env::var_os("HOSHI_CORPUS").unwrap()).join("endings");
    let index = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows = index.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>());

    let (mut read, mut settled, mut all) = (0, 0, Tally::default());
    for row in rows.filter(|row| row[6] != "-").step_by(number("HOSHI_ENDINGS_STEP", 16)) {
        let record = Record::read(&fs::read(folder.join(row[0])).unwrap()).unwrap();
        read += 1;
        let tried = |table| Robber::try_everything(&table, number("HOSHI_STONES", 2));
        let Some((_, tally)) = replayed(&record).and_then(tried) else { continue };
        settled += 1;
        all.attempts += tally.attempts;
        all.stayed += tally.stayed;
        all.walks += tally.walks;
        all.walks_won += tally.walks_won;
        let named = |how| format!("{}: {how}", row[0]);
        all.robberies.extend(tally.robberies.iter().map(named));
        all.overturned.extend(tally.overturned.iter().map(named));
    }
    println!("{settled} settled endings of {read}: {all:#?}");
    assert!(settled * 2 > read && all.robberies.is_empty());
}
