//! From a request's fields to a record.

use std::time::Duration;

use hoshi_go::{ByColor, Color, Move, Size};
use hoshi_proto::v1::{self, Reason, r#move, recorded_move};
use hoshi_proto::{Refusal, field, point_set};
use hoshi_sgf::{Record, Setup, Step, Turn};

use super::{check_edits, check_moves};
use crate::position::Described;

/// A record with a step for each move of the request, and the position that it starts from.
pub(super) struct Draft {
    pub record: Record,
    pub start: Described,
}

impl Draft {
    pub(super) fn new(
        settings: Option<v1::Settings>,
        setup: Option<&v1::Setup>,
        moves: &[v1::RecordedMove],
        edits: &[v1::RecordEdit],
    ) -> Result<Self, Refusal> {
        let points =
            |edit: &v1::RecordEdit| edit.black.len() + edit.white.len() + edit.cleared.len();
        check_moves(moves.len())?;
        check_edits(edits.len(), edits.iter().map(points).sum())?;
        let start = Described::new(settings, setup, &[])?;
        let (board, placements) = (start.position.board(), start.position.placements_left());

        let mut to_move = start.position.to_move();
        let mut steps = Vec::new();
        if !board.occupied().is_empty() || to_move == Color::White {
            let mut first = Setup::default();
            first.stones = ByColor::from_fn(|color| board.stones(color));
            first.to_move = Some(to_move);
            steps.push(Step::Setup(Box::new(first)));
        }
        let mut edits = edits.iter().enumerate().peekable();
        for count in 0..=moves.len() {
            while let Some((index, asked)) =
                edits.next_if(|(_, edit)| edit.move_count == count as i32)
            {
                let edit = edit(asked, board.size(), &format!("edits[{index}]"))?;
                to_move = edit.to_move.unwrap_or(to_move);
                steps.push(Step::Setup(Box::new(edit)));
            }
            if let Some(asked) = moves.get(count) {
                let turn = turn(asked, to_move, &format!("moves[{count}]"))?;
                to_move = if count + 1 < placements { Color::Black } else { turn.color.opponent() };
                steps.push(Step::Turn(turn));
            }
        }
        if let Some((index, _)) = edits.next() {
            let field = format!("edits[{index}].move_count");
            return Err(field::invalid(&field, "is out of order, or beyond the moves"));
        }
        if (1..placements).contains(&moves.len()) {
            let mut still_placing = Setup::default();
            still_placing.to_move = Some(to_move);
            steps.push(Step::Setup(Box::new(still_placing)));
        }

        let mut record = Record::new(&start.settings, None::<Turn>);
        record.steps = steps;
        Ok(Self { record, start })
    }
}

pub(super) fn turns(record: &Record) -> impl Iterator<Item = Turn> {
    record.steps.iter().filter_map(|step| match step {
        Step::Turn(turn) => Some(*turn),
        _ => None,
    })
}

/// Other programs expect handicap stones as set-up, also where a record has them as Black's moves.
pub(super) fn set_up_handicap(record: &mut Record) {
    let count = usize::from(record.handicap);
    let stones = record.steps.iter().take(count).map_while(|step| match step {
        Step::Turn(Turn { color: Color::Black, played: Move::Play(point), .. }) => Some(*point),
        _ => None,
    });
    let mut setup = Setup::default();
    setup.stones.black = stones.collect();
    setup.to_move = Some(Color::White);
    if count > 0 && setup.stones.black.len() == count {
        record.steps.splice(..count, [Step::Setup(Box::new(setup))]);
    }
}

/// In SGF a point off the board can read as a pass.
pub(super) fn check_on_board(record: &Record) -> Result<(), Refusal> {
    let is_off = |(_, played)| matches!(played, Move::Play(point) if !record.size.contains(point));
    match record.moves().position(is_off) {
        Some(index) => {
            Err(Refusal::new(Reason::OffBoard, format!("moves[{index}] is off the board")))
        }
        None => Ok(()),
    }
}

pub(super) fn describe(record: &mut Record, info: &v1::RecordInfo) -> Result<(), Refusal> {
    for (place, text) in [
        (&mut record.players.black.name, &info.black_player),
        (&mut record.players.white.name, &info.white_player),
        (&mut record.players.black.rank, &info.black_rank),
        (&mut record.players.white.rank, &info.white_rank),
        (&mut record.name, &info.name),
        (&mut record.event, &info.event),
        (&mut record.place, &info.place),
        (&mut record.date, &info.date),
        (&mut record.result, &info.result),
        (&mut record.overtime, &info.overtime),
    ] {
        *place = Some(text.clone()).filter(|text| !text.is_empty());
    }
    record.main_time = duration(info.main_time, "info.main_time")?;
    record.territory = ByColor {
        black: point_set(&info.black_territory, record.size, "info.black_territory")?,
        white: point_set(&info.white_territory, record.size, "info.white_territory")?,
    };
    Ok(())
}

fn turn(asked: &v1::RecordedMove, to_move: Color, field: &str) -> Result<Turn, Refusal> {
    let action = asked.action.map(|action| match action {
        recorded_move::Action::Point(point) => r#move::Action::Point(point),
        recorded_move::Action::PassTurn(pass) => r#move::Action::PassTurn(pass),
    });
    let color = color(asked.color, &format!("{field}.color"))?.unwrap_or(to_move);
    let mut turn = Turn::from((color, v1::Move { action }.to_move(field)?));
    turn.time_left = duration(asked.time_left, &format!("{field}.time_left"))?;
    turn.overtime_left = asked.overtime_left;
    Ok(turn)
}

fn edit(asked: &v1::RecordEdit, size: Size, field: &str) -> Result<Setup, Refusal> {
    let set = |points, name| point_set(points, size, &format!("{field}.{name}"));
    let (black, white) = (set(&asked.black, "black")?, set(&asked.white, "white")?);
    let mut edit = Setup::default();
    edit.stones = ByColor { black, white };
    edit.cleared = set(&asked.cleared, "cleared")?;
    edit.to_move = color(asked.to_move, &format!("{field}.to_move"))?;
    match ((black & white) | ((black | white) & edit.cleared)).iter().next() {
        Some(point) => Err(field::invalid(field, format_args!("{point} is set up in two ways"))),
        None => Ok(edit),
    }
}

fn color(number: i32, field: &str) -> Result<Option<Color>, Refusal> {
    field::known(number, field).map(v1::Color::to_color)
}

fn duration(
    asked: Option<prost_types::Duration>,
    field: &str,
) -> Result<Option<Duration>, Refusal> {
    let checked = |asked: prost_types::Duration| {
        let (seconds, nanos) = (asked.seconds.try_into().ok()?, asked.nanos.try_into().ok()?);
        Duration::from_secs(seconds).checked_add(Duration::from_nanos(nanos))
    };
    asked
        .map(|asked| checked(asked).ok_or_else(|| field::invalid(field, "is negative")))
        .transpose()
}
