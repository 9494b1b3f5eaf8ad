//! A game as lines of text: its board, and what stands beside it.

use crossterm::style::Color::{self as Ink, AnsiValue};
use crossterm::style::{ResetColor, SetBackgroundColor as Bg, SetForegroundColor as Fg};
use hoshi_go::{Color, Move, Point};
use hoshi_proto::v1::{Phase, Score};
use hoshi_rules::column_letter;

use super::{clock, messages};
use crate::client::{Game, move_of, terms, vertex};

const WOOD: Ink = AnsiValue(179);
const GRID: Ink = AnsiValue(94);
const BLACK: Ink = AnsiValue(16);
const WHITE: Ink = AnsiValue(231);
const LAST_MOVE: Ink = AnsiValue(124);

/// The width of every row.
pub fn width(game: &Game) -> usize {
    2 * usize::from(game.board.size().width()) + 4
}

pub fn rows(game: &Game, in_color: bool) -> Vec<String> {
    let size = game.board.size();
    let (score, stars) = (score(game), size.star_points());
    let dead = score.map(|score| game.set(&score.dead)).unwrap_or_default();
    let last = game.state.moves.last().map(|played| move_of(played.point));
    let owner = |Point { x, y }| score?.ownership.get(usize::from(y))?.chars().nth(x.into());
    let paint = |ink, fancy: char, plain: char| {
        if in_color { format!("{}{fancy}", Fg(ink)) } else { plain.to_string() }
    };
    let cell = |point| match (game.board.get(point), dead.contains(point), owner(point)) {
        (Some(Color::Black), false, _) => paint(BLACK, '●', 'X'),
        (Some(Color::White), false, _) => paint(WHITE, '●', 'O'),
        (Some(Color::Black), true, _) => paint(BLACK, '×', 'x'),
        (Some(Color::White), true, _) => paint(WHITE, '×', 'o'),
        (None, _, Some('b')) => paint(BLACK, '▪', 'b'),
        (None, _, Some('w')) => paint(WHITE, '▪', 'w'),
        _ if stars.contains(point) => paint(GRID, '+', '+'),
        _ => paint(GRID, '·', '.'),
    };
    let gap = |x: u8, y| match last {
        Some(Move::Play(point)) if point == Point::new(x, y) => paint(LAST_MOVE, '(', '('),
        Some(Move::Play(point)) if (point.x + 1, point.y) == (x, y) => paint(LAST_MOVE, ')', ')'),
        _ => " ".to_owned(),
    };
    let letters: String = (0..size.width()).flat_map(|x| [' ', column_letter(x)]).collect();
    let row = |y| {
        let points: String =
            (0..size.width()).map(|x| gap(x, y) + &cell(Point::new(x, y))).collect();
        format!("{:3}{points}{}", size.height() - y, gap(size.width(), y))
    };
    let on_wood = |row| {
        if in_color { format!("{}{}{row}{}", Bg(WOOD), Fg(BLACK), ResetColor) } else { row }
    };
    [format!("   {letters} ")].into_iter().chain((0..size.height()).map(row)).map(on_wood).collect()
}

/// The players, their clocks and the last move.
pub fn panel(game: &Game, me: &str) -> Vec<String> {
    let state = &game.state;
    let captures = state.captures.unwrap_or_default();
    let mut lines = vec![terms::describe(state.settings, state.time_control, state.rated)];
    for (color, taken) in [(Color::Black, captures.by_black), (Color::White, captures.by_white)] {
        let (name, arrow) =
            (game.player(color), if game.turn() == Some(color) { '>' } else { ' ' });
        let you = if name == me { " (you)" } else { "" };
        let tally = score(game)
            .and_then(|score| if color == Color::Black { score.black } else { score.white });
        let detail = match tally {
            Some(tally) => format!("{} points", tally.total),
            None => clock::reading(game, color, game.clock_time.elapsed()),
        };
        lines.push(format!("{arrow} {color}  {name}{you}, {taken} captured"));
        lines.push(format!("         {detail}"));
    }
    if let Some(last) = state.moves.last() {
        let vertex = vertex::name(move_of(last.point), game.board.size());
        lines.push(format!("Move {}: {vertex}", state.move_count));
    }
    lines
}

/// What the game is waiting for, and what the player can do about it.
pub fn prompt(game: &Game, me: &str) -> String {
    let (state, color) = (&game.state, game.color_of(me));
    if let Some(result) = &state.result {
        let next = if color.is_some() { " Now `afterword`, `rematch` or `lobby`." } else { "" };
        return messages::outcome(result) + next;
    }
    if let Some(scoring) = &state.scoring {
        let count =
            score(game).map_or("", |score| if score.text == "0" { "a draw" } else { &score.text });
        let left = game.time_left(scoring.deadline);
        let left = left.map(|left| format!(" ({})", clock::digits(left))).unwrap_or_default();
        let next = match color {
            None => "",
            Some(color) if game.has_accepted(color) => " You have accepted.",
            Some(color) if game.has_accepted(color.opponent()) => {
                " They accept. `accept`, `play on`, or mark a stone."
            }
            Some(_) => " `accept`, `play on`, or name a stone to mark it.",
        };
        return format!("The count: {count}{left}.{next}");
    }
    let Some(turn) = game.turn() else { return "The server is judging the board.".to_owned() };
    let undo = state.undo_request.and_then(|undo| undo.color().to_color());
    if color.is_some() && undo == color.map(Color::opponent) {
        "Your opponent asks for an undo: `accept` or `decline`?".to_owned()
    } else if color != Some(turn) {
        format!("Waiting for {}.", game.player(turn))
    } else if state.phase() == Phase::Placing {
        format!("Place handicap stone {} of {}.", state.move_count + 1, game.settings.handicap())
    } else if state.final_play_out {
        "Your move. This is the final play-out: capture dead stones, then `pass`.".to_owned()
    } else {
        format!("Your move, as {turn}: a point such as D4, `pass` or `resign`.")
    }
}

fn score(game: &Game) -> Option<&Score> {
    let counted = game.state.result.as_ref().and_then(|result| result.score.as_ref());
    counted.or_else(|| game.state.scoring.as_ref()?.score.as_ref())
}
