//! The only place that writes to the terminal. All text but the board's passes through
//! [`sanitize`] here.

use std::io::{self, Write};

use crossterm::cursor::MoveTo;
use crossterm::execute;
use crossterm::style::Attribute::{Bold, Reset};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use hoshi_proto::v1::PlayerClock;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::board;
use super::session::Session;
use crate::client::pick;
use crate::client::text::sanitize;

/// The least room in which the players and notes stand beside the board, rather than below.
const NARROWEST_PANEL: usize = 30;

/// The terminal, which is restored when this is dropped.
pub struct Screen {
    /// Whether to print line by line, rather than draw the whole window.
    plain: bool,
    in_color: bool,
    shown: Vec<String>,
    size: (u16, u16),
}

impl Drop for Screen {
    fn drop(&mut self) {
        if !self.plain {
            // A terminal that has gone needs no restoring.
            let _ = execute!(io::stdout(), LeaveAlternateScreen);
            let _ = terminal::disable_raw_mode();
        }
    }
}

impl Screen {
    /// Takes over the window, unless the output is `plain`.
    pub fn open(plain: bool) -> io::Result<Self> {
        let in_color = !crossterm::style::Colored::ansi_color_disabled();
        let screen = Self { plain, in_color, shown: Vec::new(), size: (0, 0) };
        if !plain {
            terminal::enable_raw_mode()?;
            execute!(io::stdout(), EnterAlternateScreen)?;
        }
        Ok(screen)
    }

    /// Writes what has changed since the last call.
    pub fn show(&mut self, session: &mut Session) -> io::Result<()> {
        if self.plain {
            return self.print(session);
        }
        let size = terminal::window_size().ok().filter(|size| size.columns > 0);
        let size = size.map_or((80, 24), |size| (size.columns, size.rows));
        if std::mem::replace(&mut self.size, size) != size {
            self.shown.clear();
        }
        // The last column stays empty, since terminals differ on what filling it does.
        let (width, height) = (usize::from(size.0).max(8) - 1, usize::from(size.1).max(3));
        let mut status = wrap(&status(session), width);
        status.truncate(2);
        let mut rows = body(session, (width, height), status.len() + 1, self.in_color);
        rows.extend(status.iter().map(|line| format!("{Bold}{line}{Reset}")));
        let (typed, column) = typed(session, width);
        rows.push(typed);

        let mut output = String::new();
        for (index, row) in rows.iter().enumerate() {
            if self.shown.get(index) != Some(row) {
                output +=
                    &format!("{}{row}{}", MoveTo(0, index as u16), Clear(ClearType::UntilNewLine));
            }
        }
        self.shown = rows;
        write!(io::stdout(), "{output}{}", MoveTo(column as u16, height as u16 - 1))?;
        io::stdout().flush()
    }

    /// Prints new notes, and the game whenever its board or its question changes.
    fn print(&mut self, session: &mut Session) -> io::Result<()> {
        let mut lines: Vec<_> = session.notes.drain(..).collect();
        if let Some(game) = &session.game {
            let (state, me) = (&game.state, &session.api.me);
            let marks = state
                .scoring
                .as_ref()
                .map(|marks| (marks.revision, marks.black_accepted, marks.white_accepted));
            let clock = game.clock();
            let vacation = |own: Option<PlayerClock>| own?.vacation_end_time;
            let ends = [clock.pause_end_time, vacation(clock.black), vacation(clock.white)];
            let holds = (clock.pause_requester, ends.map(|end| end.is_some()));
            let moment = vec![format!(
                "{:?}",
                (&state.id, state.phase, state.position_id, marks, state.undo_request, holds)
            )];
            if self.shown != moment {
                self.shown = moment;
                lines.extend([board::rows(game, false), board::panel(game, me)].concat());
                lines.push(board::prompt(game, me));
            }
        }
        lines.iter().try_for_each(|line| writeln!(io::stdout(), "{}", sanitize(line)))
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
            *last = wrap(pick("-- PageDown for more --", "-- Дальше: PageDown --"), width)
                .swap_remove(0);
        }
        lines.resize(room, String::new());
        lines.into_iter().rev()
    };
    let Some(game) = &session.game else { return notes(width, height).collect() };
    let (mut rows, board_width) = (board::rows(game, in_color), board::width(game));
    if board_width > width || rows.len() > height {
        let mut rows = wrap(
            pick("Enlarge the window to see the board.", "Увеличьте окно, чтобы увидеть доску."),
            width,
        );
        rows.truncate(height);
        rows.extend(notes(width, height - rows.len()));
        return rows;
    }
    let panel = |width| -> Vec<_> {
        board::panel(game, &session.api.me).iter().flat_map(|line| wrap(line, width)).collect()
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
        _ if session.is_offline => pick("Reconnecting...", "Подключаемся заново...").to_owned(),
        _ if session.seek.as_ref().is_some_and(|seek| !seek.0.is_cancelled()) => {
            pick("Looking for an opponent. `cancel` stops.", "Ищем соперника. Отмена: `cancel`.")
                .to_owned()
        }
        Some(game) => board::prompt(game, &session.api.me),
        None => pick(
            "`challenge NAME 9x9`, `seek`, `lobby`, `help` or `quit`",
            "`challenge ИМЯ 9x9`, `seek`, `lobby`, `help` или `quit`",
        )
        .to_owned(),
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
        (sanitize(&session.editor.before_cursor), sanitize(&session.editor.after_cursor));
    let before: String = fitting(&mut before.chars().rev(), width - 2).into_iter().rev().collect();
    let column = before.width() + 2;
    let after = String::from_iter(fitting(&mut after.chars(), width.saturating_sub(column)));
    (format!("> {before}{after}"), column)
}

/// Breaks at spaces where it can. Later lines are indented, so that nobody's text can pass for a
/// note of the client's own.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let (text, options) = (sanitize(text), textwrap::Options::new(width).subsequent_indent("  "));
    let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&text, options).into_iter().map(String::from).collect()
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
        assert_eq!(wrap("囲碁囲碁囲碁", 7), ["囲碁", "  囲碁", "  囲碁"]);
    }
}
