//! Seeded random games and files.

use std::time::Duration;

use hoshi_go::{
    Compensation, Counting, Move, Placement, Position, Preset, Repetition, Settings, Size,
};
use hoshi_sgf::{Record, Turn};
use rand::prelude::*;

use crate::read;

const PIECES: &[&str] = &[
    "[", "]", "\\", "(", ")", ";", ":", " ", "B", "W", ";B[", "aa", "AB", "SZ[", "9", "é", "碁",
    "⚫",
];

fn pick<T: Copy>(rng: &mut StdRng, choices: &[T]) -> T {
    *choices.choose(rng).unwrap()
}

fn settings(rng: &mut StdRng) -> Option<Settings> {
    let preset = pick(rng, Preset::ALL);
    let mut rules = preset.rules();
    if rng.random() {
        use Compensation::{InKomi, PerStone, PerStoneAfterFirst};
        rules.counting =
            pick(rng, &[Counting::Area, Counting::AreaAsItStands, Counting::Territory]);
        rules.repetition =
            pick(rng, &[Repetition::SimpleKo, Repetition::Positional, Repetition::Situational]);
        rules.compensation = pick(rng, &[Compensation::None, PerStone, PerStoneAfterFirst, InKomi]);
        rules.placement = pick(rng, &[Placement::Fixed, Placement::Free]);
        (rules.suicide, rules.seki_eyes) = rng.random();
    }
    let width = rng.random_range(2..=25);
    let height = if rng.random() { width } else { rng.random_range(2..=25) };
    let asked = Settings::builder()
        .size(Size::new(width, height).unwrap())
        .preset(preset)
        .rules(rules)
        .handicap(if rng.random() { 0 } else { rng.random_range(2..=9) });
    let komi = f64::from(rng.random_range(-2000..=2000)) / 2.0;
    if rng.random() { asked } else { asked.komi(komi) }.build().ok()
}

fn text(rng: &mut StdRng) -> Option<String> {
    let text: String = (0..rng.random_range(0..8)).map(|_| pick(rng, PIECES)).collect();
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn game(rng: &mut StdRng) -> (Settings, Position, Record) {
    let settings = (0..100).find_map(|_| settings(rng)).unwrap();
    let mut position = Position::start(&settings);
    for _ in 0..rng.random_range(0..120) {
        let may_pass = position.placements_left() == 0;
        let point = position.legal_points().iter().choose(rng);
        let point = point.filter(|_| !may_pass || rng.random_ratio(9, 10));
        position.play(point.map_or(Move::Pass, Move::Play)).unwrap();
    }
    let timed = position.moves().iter().map(|&played| {
        let mut turn = Turn::from(played);
        turn.time_left = Some(Duration::from_millis(rng.random_range(0..10_000_000_000)));
        turn.overtime_left = rng.random_bool(0.5).then(|| rng.random_range(0..30));
        turn
    });
    let mut record = Record::new(&settings, timed);
    record.players.black.name = text(rng);
    record.players.white.name = text(rng);
    record.overtime = text(rng);
    record.result = text(rng);
    record.territory.white = position.board().empty().iter().filter(|_| rng.random()).collect();
    (settings, position, record)
}

#[test]
fn any_game_comes_back_the_same() {
    for seed in 0..300 {
        let (settings, position, record) = game(&mut StdRng::seed_from_u64(seed));
        let mut again = read(record.write());
        if position.placements_left() > 0 {
            again.warnings.clear();
        }
        assert_eq!(again, record, "seed {seed}");
        assert_eq!(again.settings(), Ok(settings), "seed {seed}");

        let replay = again.replay(settings.rules()).unwrap();
        assert_eq!(replay.illegal, None, "seed {seed}");
        assert_eq!(replay.position.board(), position.board(), "seed {seed}");
        assert_eq!(replay.position.to_move(), position.to_move(), "seed {seed}");
        assert_eq!(replay.captures, position.captures(), "seed {seed}");
    }
}

#[test]
fn a_file_cut_short_is_never_read_in_silence() {
    let file = game(&mut StdRng::seed_from_u64(1)).2.write();
    let file = file.trim_end().as_bytes();
    for length in 0..file.len().min(600) {
        let silent = Record::read(&file[..length]).is_ok_and(|record| record.warnings.is_empty());
        assert!(!silent, "{length} bytes");
    }
}

#[test]
fn losing_a_piece_of_punctuation_never_changes_the_game_in_silence() {
    let file = "(;GM[1]PB[b]SZ[9]PW[w]KM[0.5]C[c]AB[aa][bb]C[c];W[cc]C[c]\
                (;B[dd];W[]C[c](;B[ee])(;B[ff]))(;B[gg]))";
    let game = |record: &Record| (record.size, record.komi, record.steps.clone());
    for (index, _) in file.match_indices(['(', ')', ';', '[', ']']) {
        let damaged = [&file[..index], &file[index + 1..]].concat();
        if let Ok(record) = Record::read(damaged.as_bytes()) {
            assert!(game(&record) == game(&read(file)) || !record.warnings.is_empty(), "{damaged}");
        }
    }
}
