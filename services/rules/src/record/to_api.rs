//! From a record to a response's fields.

use hoshi_go::{Board, ByColor, Color, Move, Settings};
use hoshi_proto::v1::{self, Reason, recorded_move};
use hoshi_proto::{Refusal, point_of, points};
use hoshi_sgf::{IllegalMove, Record, Replay, Setup, Step, Turn};

use super::{check_edits, check_moves, invalid};

/// Refuses a record that the other calls would not take.
pub(super) fn game(record: &Record, settings: &Settings) -> Result<v1::GameRecord, Refusal> {
    let too_long = |refusal: Refusal| invalid(refusal.message);
    let (mut board, mut to_move) = (Board::new(record.size), None);
    let (mut moves, mut edits, mut edited_points) = (Vec::new(), Vec::new(), 0);
    for step in &record.steps {
        match step {
            Step::Turn(turn) => moves.push(recorded_move(turn)),
            Step::Setup(setup) if moves.is_empty() => {
                setup.apply(&mut board);
                to_move = setup.to_move.or(to_move);
            }
            Step::Setup(setup) => {
                edited_points += (setup.stones.black | setup.stones.white | setup.cleared).len();
                check_edits(edits.len() + 1, edited_points).map_err(too_long)?;
                edits.push(edit(setup, moves.len()));
            }
            _ => return Err(invalid("the record has a step that is neither a move nor set-up")),
        }
    }
    check_moves(moves.len()).map_err(too_long)?;

    let after_handicap = record.handicap > 0 && !board.occupied().is_empty();
    let first = record.moves().next().map(|(color, _)| color).or(to_move);
    let first = first.unwrap_or(if after_handicap { Color::White } else { Color::Black });
    let setup = v1::Setup {
        board: Some((&board).into()),
        to_move: v1::Color::number(first),
        captures: None,
    };
    Ok(v1::GameRecord {
        settings: Some(settings.into()),
        moves,
        setup: Some(setup),
        edits,
        info: Some(info(record)),
    })
}

pub(super) fn replay(replay: &Replay, earlier_captures: ByColor<u32>) -> v1::Replay {
    let position = &replay.position;
    let captures = ByColor::from_fn(|color| earlier_captures[color] + replay.captures[color]);
    // The other calls take moves in turn only. As many as can be are kept, for ko and superko.
    let twice = position.moves().windows(2).rposition(|pair| pair[0].0 == pair[1].0);
    let skipped = twice.map_or(0, |index| index + 2);
    let start = position.after(skipped);
    let since = |color| position.captures()[color] - start.captures()[color];
    v1::Replay {
        board: Some(position.board().into()),
        to_move: v1::Color::number(position.to_move()),
        captures: Some(captures.into()),
        illegal: replay.illegal.map(illegal_move),
        setup: Some(v1::Setup {
            board: Some(start.board().into()),
            to_move: v1::Color::number(start.to_move()),
            captures: Some(ByColor::from_fn(|color| captures[color] - since(color)).into()),
        }),
        moves: position.moves().iter().skip(skipped).map(|&(_, played)| played.into()).collect(),
    }
}

fn illegal_move(illegal: IllegalMove) -> v1::IllegalMove {
    v1::IllegalMove {
        move_number: illegal.number as i32,
        color: v1::Color::number(illegal.color),
        point: point_of(illegal.played),
        reason: Reason::from(illegal.reason).into(),
    }
}

fn recorded_move(turn: &Turn) -> v1::RecordedMove {
    v1::RecordedMove {
        action: Some(match turn.played {
            Move::Play(point) => recorded_move::Action::Point(point.into()),
            Move::Pass => recorded_move::Action::PassTurn(v1::Pass {}),
        }),
        color: v1::Color::number(turn.color),
        time_left: turn.time_left.and_then(|time| time.try_into().ok()),
        overtime_left: turn.overtime_left,
    }
}

fn edit(setup: &Setup, move_count: usize) -> v1::RecordEdit {
    v1::RecordEdit {
        move_count: move_count as i32,
        black: points(&setup.stones.black),
        white: points(&setup.stones.white),
        cleared: points(&setup.cleared),
        to_move: v1::Color::number(setup.to_move),
    }
}

fn info(record: &Record) -> v1::RecordInfo {
    let text = |text: &Option<String>| text.clone().unwrap_or_default();
    v1::RecordInfo {
        black_player: text(&record.players.black.name),
        white_player: text(&record.players.white.name),
        black_rank: text(&record.players.black.rank),
        white_rank: text(&record.players.white.rank),
        name: text(&record.name),
        event: text(&record.event),
        place: text(&record.place),
        date: text(&record.date),
        result: text(&record.result),
        main_time: record.main_time.and_then(|time| time.try_into().ok()),
        overtime: text(&record.overtime),
        black_territory: points(&record.territory.black),
        white_territory: points(&record.territory.white),
        ..Default::default()
    }
}
