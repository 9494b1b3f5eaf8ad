//! The only place that writes to the terminal. All text but the board's passes through
//! [`harmless`] here.

use std::io::{self, Stdout, Write};

use termion::raw::{IntoRawMode, RawTerminal};
use termion::screen::{AlternateScreen, IntoAlternateScreen};
use termion::{clear, cursor, style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::board;
use super::session::Session;
use crate::seat::text::harmless;

/// The least room in which the players and notes stand beside the board, rather than below.
const NARROWEST_PANEL: usize = 30;

pub struct Screen {
    /// `None` when printing line by line. Dropping it restores the terminal.
    terminal: Option<AlternateScreen<RawTerminal<Stdout>>>,
    in_color: bool,
    shown: Vec<String>,
    size: (u16, u16),
}

impl Screen {
    pub fn open(plain: bool) -> io::Result<Self> {
        let terminal =
            (!plain).then(|| io::stdout().into_raw_mode()?.into_alternate_screen()).transpose()?;
        let in_color = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Ok(Self { terminal, in_color, shown: Vec::new(), size: (0, 0) })
    }

    pub fn show(&mut self, session: &mut Session) -> io::Result<()> {
        let Some(terminal) = &mut self.terminal else { return self.print(session) };
        let size = termion::terminal_size().ok().filter(|size| size.0 > 0).unwrap_or((80, 24));
        if std::mem::replace(&mut self.size, size) != size {
            self.shown.clear();
        }
        // The last column stays empty, since terminals differ on what filling it does.
        let (width, height) = (usize::from(size.0).max(8) - 1, usize::from(size.1).max(3));
        let mut status = wrap(&status(session), width);
        status.truncate(2);
        let mut rows = body(session, (width, height), status.len() + 1, self.in_color);
        rows.extend(status.iter().map(|line| format!("{}{line}{}", style::Bold, style::Reset)));
        let (typed, column) = typed(session, width);
        rows.push(typed);

        let mut output = String::new();
        for ((number, row), index) in (1..).zip(&rows).zip(0..) {
            if self.shown.get(index) != Some(row) {
                output += &format!("{}{row}{}", cursor::Goto(1, number), clear::UntilNewline);
            }
        }
        self.shown = rows;
        write!(terminal, "{output}{}", cursor::Goto(column as u16 + 1, height as u16))?;
        terminal.flush()
    }

    /// Prints new notes, and the game whenever its board or its question changes.
    fn print(&mut self, session: &mut Session) -> io::Result<()> {
        let mut lines: Vec<_> = session.notes.drain(..).collect();
        if let Some(game) = &session.game {
            let (state, me) = (&game.state, &session.seat.me);
            let marks = state
                .scoring
                .as_ref()
                .map(|marks| (marks.revision, marks.black_accepted, marks.white_accepted));
            let moment = vec![format!(
                "{:?}",
                (&state.id, state.phase, state.position_id, marks, state.undo_request)
            )];
            if self.shown != moment {
                self.shown = moment;
                lines.extend([board::rows(game, false), board::panel(game, me)].concat());
                lines.push(board::prompt(game, me));
            }
        }
        lines.iter().try_for_each(|line| writeln!(io::stdout(), "{}", harmless(line)))
    }
}

/// Every row of the window but the last `kept`: the game, and the latest notes.
fn body(session: &Session, window: (usize, usize), kept: usize, in_color: bool) -> Vec<String> {
    let (width, height) = (window.0, window.1 - kept);
    let notes = |width, room: usize| {
        let mut lines: Vec<_> = session
            .notes
            .iter()
            .rev()
            .flat_map(|note| wrap(note, width).into_iter().rev())
            .take(room + session.scrolled.get())
            .collect();
        let skipped = lines.len().saturating_sub(room);
        if room > 0 {
            session.scrolled.set(skipped);
        }
        lines.drain(..skipped);
        if let Some(last) = lines.first_mut().filter(|_| skipped > 0 && room > 1) {
            *last = wrap("-- PageDown for more --", width).swap_remove(0);
        }
        lines.resize(room, String::new());
        lines.into_iter().rev()
    };
    let Some(game) = &session.game else { return notes(width, height).collect() };
    let (mut rows, board_width) = (board::rows(game, in_color), board::width(game));
    if board_width > width || rows.len() > height {
        let mut rows = wrap("Enlarge the window to see the board.", width);
        rows.truncate(height);
        rows.extend(notes(width, height - rows.len()));
        return rows;
    }
    let panel = |width| -> Vec<_> {
        board::panel(game, &session.seat.me).iter().flat_map(|line| wrap(line, width)).collect()
    };
    let beside = width.saturating_sub(board_width + 2);
    let mut side = if beside < NARROWEST_PANEL { Vec::new() } else { panel(beside) };
    if side.is_empty() {
        rows.extend(panel(width));
    }
    // Not by the room that is left, which changes during a game and would make the notes jump.
    let notes_are_beside = !side.is_empty() && 2 * rows.len() > window.1;
    if notes_are_beside {
        side.push(String::new());
        side.extend(notes(beside, height.saturating_sub(side.len())));
    }
    rows.resize(rows.len().max(side.len()), " ".repeat(board_width));
    for (row, side) in rows.iter_mut().zip(side) {
        *row += &format!("  {side}");
    }
    rows.push(String::new());
    rows.truncate(height);
    rows.extend(notes(width, if notes_are_beside { 0 } else { height - rows.len() }));
    rows.resize(height, String::new());
    rows
}

fn status(session: &Session) -> String {
    match &session.game {
        _ if session.is_offline => "Reconnecting...".to_owned(),
        _ if session.seek.as_ref().is_some_and(|seek| !seek.0.is_cancelled()) => {
            "Looking for an opponent. `cancel` stops.".to_owned()
        }
        Some(game) => board::prompt(game, &session.seat.me),
        None => "`challenge NAME 9x9`, `seek`, `lobby`, `help` or `quit`".to_owned(),
    }
}

/// The input row, scrolled to keep the cursor in view, and the cursor's column.
fn typed(session: &Session, width: usize) -> (String, usize) {
    let fitting = |characters: &mut dyn Iterator<Item = char>, mut room: usize| -> Vec<char> {
        let fits = |character: &char| {
            room.checked_sub(character.width().unwrap_or(0)).map(|left| room = left).is_some()
        };
        characters.take_while(fits).collect()
    };
    let (before, after) =
        (harmless(&session.line.before_cursor), harmless(&session.line.after_cursor));
    let before: String = fitting(&mut before.chars().rev(), width - 2).into_iter().rev().collect();
    let column = before.width() + 2;
    let after = String::from_iter(fitting(&mut after.chars(), width.saturating_sub(column)));
    (format!("> {before}{after}"), column)
}

/// Breaks at spaces where it can. Later lines are indented, so that nobody's text can pass for a
/// note of the client's own.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for character in harmless(text).chars() {
        line.push(character);
        if line.width() > width {
            let space = line.rfind(' ').filter(|&space| !line[..space].trim().is_empty());
            let rest = line.split_off(space.unwrap_or(line.len() - character.len_utf8()));
            lines.push(std::mem::replace(&mut line, format!("  {}", rest.trim_start())));
        }
    }
    lines.push(line);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapped_text_is_harmless_and_breaks_at_spaces() {
        assert_eq!(
            wrap("one two\nthree\u{1b}[2J\u{200f}\u{202e}", 14),
            ["one two", "  three\u{fffd}[2J\u{fffd}\u{fffd}"]
        );
    }

    #[test]
    fn wide_characters_take_two_columns() {
        assert_eq!(wrap("囲碁囲碁囲碁", 7), ["囲碁囲", "  碁囲", "  碁"]);
    }
}
