//! The nodes of the main line: set-up, moves, clocks and territory.

use hoshi_go::{ByColor, Color, Move, Point, PointSet, Size};

use crate::number::integer;
use crate::source::{Source, Value};
use crate::text::excerpt;
use crate::{
    Cause, Defect, Limit, ReadError, Record, Setup, Step, Turn, parse_point, point_text, time,
};

/// A pass before FF[4], on boards too small to have such a point.
const OLD_PASS: Point = Point::new(19, 19);

/// Fills in the steps and the territory.
pub(crate) fn read(
    source: &mut Source,
    values: &[Value],
    record: &mut Record,
) -> Result<(), ReadError> {
    for node in values.chunk_by(|one, next| one.node == next.node) {
        let earlier = record.steps.len();
        let setup = setup(source, node, record.size)?;
        if setup != Setup::default() {
            record.steps.push(Step::Setup(Box::new(setup)));
        }
        let turns = turns(source, node, record.size)?;
        record.steps.extend(turns.into_iter().map(Step::Turn));
        let at = node.first().map_or(0, |value| value.at);
        source.limit(at, record.steps.len(), Limit::Steps)?;

        let marked = territory(source, node, record.size);
        if record.steps.len() > earlier || marked != ByColor::default() {
            record.territory = marked;
        }
    }
    Ok(())
}

fn setup(source: &mut Source, node: &[Value], size: Size) -> Result<Setup, ReadError> {
    let mut setup = Setup::default();
    for value in node {
        let taken = setup.stones.black | setup.stones.white | setup.cleared;
        let set = match value.name {
            "AB" => &mut setup.stones.black,
            "AW" => &mut setup.stones.white,
            "AE" => &mut setup.cleared,
            "PL" => {
                setup.to_move = optional(source, value, color);
                continue;
            }
            _ => continue,
        };
        let points = points(value, size).map_err(|cause| source.error(value.at, cause))?;
        if let Some(point) = (points & (taken - *set)).iter().next() {
            return Err(source.error(value.at, Cause::SetupTwice { point: point_text(point) }));
        }
        *set |= points;
    }
    Ok(setup)
}

fn turns(source: &mut Source, node: &[Value], size: Size) -> Result<Vec<Turn>, ReadError> {
    let mut turns: Vec<Turn> = Vec::new();
    for value in node {
        let color = match value.name {
            "B" => Color::Black,
            "W" => Color::White,
            _ => continue,
        };
        let played = played(value.raw, size).ok_or_else(|| bad_value(source, value))?;
        match turns.last() {
            Some(last) if (last.color, last.played) == (color, played) => continue,
            // Two moves, or two guesses at one?
            Some(last) if last.color == color || value.listed => {
                return Err(source.error(value.at, Cause::Conflict { property: value.name }));
            }
            Some(_) => source.warn(value.at, Defect::MissingSemicolon),
            None => {}
        }
        turns.push((color, played).into());
    }
    // A node with several moves does not say which of them its clock follows.
    if let [turn] = turns.as_mut_slice() {
        let [main, overtime] = if turn.color == Color::Black { ["BL", "OB"] } else { ["WL", "OW"] };
        let find = |name| node.iter().find(|value| value.name == name);
        let count = |text: &str| u32::try_from(integer(text)?).ok();
        turn.time_left = find(main).and_then(|value| optional(source, value, time::read));
        turn.overtime_left = find(overtime).and_then(|value| optional(source, value, count));
    }
    Ok(turns)
}

fn territory(source: &mut Source, node: &[Value], size: Size) -> ByColor<PointSet> {
    let mut marked = ByColor::<PointSet>::default();
    for value in node {
        let color = match value.name {
            "TB" => Color::Black,
            "TW" => Color::White,
            _ => continue,
        };
        marked[color] |= optional(source, value, |_| points(value, size).ok()).unwrap_or_default();
    }
    marked
}

fn played(raw: &str, size: Size) -> Option<Move> {
    let text = squeezed(raw);
    if text.is_empty() || text.eq_ignore_ascii_case("pass") {
        return Some(Move::Pass);
    }
    let point = parse_point(&text)?;
    Some(if point == OLD_PASS && !size.contains(point) { Move::Pass } else { Move::Play(point) })
}

/// A point, a rectangle given by two corners, or nothing.
fn points(value: &Value, size: Size) -> Result<PointSet, Cause> {
    let text = squeezed(value.raw);
    if text.is_empty() {
        return Ok(PointSet::EMPTY);
    }
    let corner = |text: &str| match parse_point(text) {
        Some(point) if size.contains(point) => Ok(point),
        Some(_) => Err(Cause::SetupOffBoard { point: text.to_owned(), size }),
        None => Err(bad(value)),
    };
    let (one, other) = text.split_once(':').unwrap_or((&text, &text));
    let (one, other) = (corner(one)?, corner(other)?);
    let between = |a: u8, b: u8| a.min(b)..=a.max(b);
    let row = |y| between(one.x, other.x).map(move |x| Point::new(x, y));
    Ok(between(one.y, other.y).flat_map(row).collect())
}

/// Mail programs wrap lines anywhere, even inside a point.
fn squeezed(raw: &str) -> String {
    raw.split_whitespace().collect()
}

fn color(text: &str) -> Option<Color> {
    match text.trim().to_ascii_lowercase().as_str() {
        "b" | "1" | "black" => Some(Color::Black),
        "w" | "2" | "white" => Some(Color::White),
        _ => None,
    }
}

/// Reads a value that the game can do without, and warns if it is neither readable nor blank.
pub(crate) fn optional<T>(
    source: &mut Source,
    value: &Value,
    parse: impl Fn(&str) -> Option<T>,
) -> Option<T> {
    let parsed = parse(value.raw);
    if parsed.is_none() && !value.raw.trim().is_empty() {
        source.warn(value.at, Defect::Ignored { property: value.name, value: excerpt(value.raw) });
    }
    parsed
}

pub(crate) fn bad_value(source: &Source, value: &Value) -> ReadError {
    source.error(value.at, bad(value))
}

fn bad(value: &Value) -> Cause {
    Cause::BadValue { property: value.name, value: excerpt(value.raw) }
}
