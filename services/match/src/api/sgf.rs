//! A game as SGF.

use std::time::{Duration, UNIX_EPOCH};

use hoshi_go::Color;
use hoshi_proto::former;
use hoshi_sgf::Turn;

use crate::clock::{Millis, Remaining, TimeControl};
use crate::game::Record;
use crate::game::domain::Outcome;
use crate::player::rank_text;

pub(super) fn sgf(record: &Record) -> String {
    let game = &record.game;
    let control = game.terms.control;
    let turns = game
        .position
        .moves()
        .iter()
        .zip(game.notes.iter())
        .map(|(&played, note)| turn(played.into(), note.clock));
    let mut sgf = hoshi_sgf::Record::new(&game.terms.settings, turns);
    for color in Color::BOTH {
        let player = Some(&record.players[color]).filter(|player| !player.is_empty());
        sgf.players[color].name = Some(player.map_or(former::NAME, String::as_str).to_owned());
        sgf.players[color].rank = player.and(record.creation.ranks).map(|it| rank_text(it[color]));
    }
    let began = UNIX_EPOCH + Duration::from(Millis(record.began.wall_ms));
    sgf.date = humantime::format_rfc3339(began)
        .to_string()
        .split_once('T')
        .map(|(date, _)| date.to_owned());
    sgf.name = Some(record.id.to_string());
    sgf.main_time = Some(match control {
        TimeControl::PerMove { .. } => Duration::ZERO,
        _ => control.initial().main.into(),
    });
    sgf.overtime = overtime(control);
    sgf.result = game.outcome().map(Outcome::text);
    if let Some(Outcome::Count(score)) = game.outcome() {
        sgf.territory = score.territory;
    }
    sgf.write()
}

fn turn(mut turn: Turn, clock: Remaining) -> Turn {
    let in_overtime = clock.main == Millis::ZERO;
    turn.time_left = Some(if in_overtime { clock.period } else { clock.main }.into());
    turn.overtime_left = in_overtime.then_some(clock.count);
    turn
}

/// SGF leaves the wording free. This follows what other servers write.
fn overtime(control: TimeControl) -> Option<String> {
    let seconds = |time: Millis| Duration::from(time).as_secs_f64();
    Some(match control {
        TimeControl::PerMove { limit } => format!("{} simple", seconds(limit)),
        TimeControl::Absolute { .. } => return None,
        TimeControl::Fischer { increment, cap: None, .. } => {
            format!("{} fischer", seconds(increment))
        }
        TimeControl::Fischer { increment, cap: Some(cap), .. } => {
            format!("{} fischer, up to {}", seconds(increment), seconds(cap))
        }
        TimeControl::ByoYomi { period, periods, .. } => {
            format!("{periods}x{} byo-yomi", seconds(period))
        }
        TimeControl::Canadian { period, stones, .. } => {
            format!("{stones}/{} Canadian", seconds(period))
        }
    })
}
