//! All that is on the screen, and the work going on behind it.

use std::cell::Cell;
use std::collections::VecDeque;

use crossterm::event::KeyCode;
use hoshi_proto::v1::game_event::Kind;
use tokio::sync::mpsc;
use tokio::task::AbortHandle;
use tonic::Status;

use super::editor::LineEditor;
use super::input::Key;
use super::reply::{Outcome, Problem, Reply};
use super::typing::Typing;
use super::{messages, seek};
use crate::client::{Api, Follower, Game, pick, text, tr};

const NOTES_KEPT: usize = 200;
const SCROLL_ROWS: usize = 5;

/// What comes back from work in the background.
pub enum Report {
    Done(Outcome),
    Game(Box<(Game, Option<Kind>)>),
    Lost(Status),
}

/// One run of `hoshi play`.
pub struct Session {
    pub api: Api,
    pub game: Option<Game>,
    pub editor: LineEditor,
    /// Oldest first.
    pub notes: VecDeque<String>,
    /// The rows by which the notes are scrolled back. The screen keeps it within their length.
    pub scrolled: Cell<usize>,
    pub typing: Typing,
    pub is_offline: bool,
    /// The seek that is being renewed.
    pub seek: Option<seek::Seeking>,
    pub has_connected: bool,
    following: Option<(String, AbortHandle)>,
    pending: usize,
    reports: mpsc::Sender<Report>,
}

impl Session {
    pub fn new(api: Api) -> (Self, mpsc::Receiver<Report>) {
        let (reports, receiver) = mpsc::channel(64);
        let welcome = tr!(
            "Welcome to the club, {}. `help` lists the commands.",
            "Добро пожаловать в клуб, {}. Список команд: `help`.",
            api.me
        );
        let session = Self {
            api,
            game: None,
            editor: LineEditor::default(),
            notes: [welcome].into(),
            scrolled: Cell::new(0),
            typing: Typing::default(),
            is_offline: false,
            seek: None,
            has_connected: false,
            following: None,
            pending: 0,
            reports,
        };
        (session, receiver)
    }

    pub fn is_busy(&self) -> bool {
        let is_opening = self.following.is_some() && self.game.is_none();
        !self.has_connected || self.pending > 0 || is_opening
    }

    /// Returns the line when it is entered.
    pub fn press(&mut self, key: Key) -> Option<String> {
        self.scrolled.update(|rows| match key {
            Key::Plain(KeyCode::PageUp) => rows + SCROLL_ROWS,
            Key::Plain(KeyCode::PageDown) => rows.saturating_sub(SCROLL_ROWS),
            Key::Plain(KeyCode::Enter) => 0,
            _ => rows,
        });
        if self.editor.is_empty() {
            self.typing.begin_line(self.game.as_ref());
        }
        self.editor.press(key)
    }

    pub fn note(&mut self, text: impl Into<String>) {
        if self.notes.len() == NOTES_KEPT {
            self.notes.pop_front();
        }
        self.notes.push_back(text.into());
    }

    /// Runs a call in the background, so that the clocks go on while it is retried.
    pub fn start(&mut self, work: impl Future<Output = Outcome> + Send + 'static) {
        self.pending += 1;
        let reports = self.reports.clone();
        tokio::spawn(async move { reports.send(Report::Done(work.await)).await.is_ok() });
    }

    /// Applies what work in the background has come to.
    pub fn on_report(&mut self, report: Report) {
        match report {
            Report::Done(outcome) => {
                self.pending -= 1;
                self.reply(outcome);
            }
            Report::Game(update) => {
                let (game, event) = *update;
                if self.shows(&game.state.id) {
                    self.show(game, event);
                }
            }
            Report::Lost(status) => {
                (self.following, self.game) = (None, None);
                self.note(text::explain(&status));
            }
        }
    }

    fn show(&mut self, game: Game, event: Option<Kind>) {
        match &self.game {
            None => self.start(messages::earlier_chat(self.api.clone(), game.clone())),
            Some(before) if self.typing.notice_marks(before, &game) => {
                self.note(pick("The marks have changed.", "Отметки изменились."));
            }
            Some(_) => {}
        }
        let before = self.game.as_ref().unwrap_or(&game);
        if let Some(note) = event.and_then(|it| messages::of_game(before, &game, &it, &self.api.me))
        {
            self.note(note);
        }
        self.game = Some(game);
    }

    pub fn reply(&mut self, outcome: Outcome) {
        match outcome {
            Ok(Reply::Quiet) => {}
            Ok(Reply::Notes(notes)) => notes.into_iter().for_each(|note| self.note(note)),
            Ok(Reply::Open(game_id)) => self.open(game_id),
            Err(Problem(text)) => self.note(text),
        }
    }

    pub fn shows(&self, game_id: &str) -> bool {
        self.following.as_ref().is_some_and(|(id, _)| id == game_id)
    }

    /// Whether the board is one that the player is still playing on.
    pub fn is_playing(&self) -> bool {
        match &self.game {
            Some(game) => !game.is_over() && game.color_of(&self.api.me).is_some(),
            None => self.following.is_some(),
        }
    }

    pub fn open(&mut self, game_id: String) {
        if self.shows(&game_id) {
            return;
        }
        let (mut follower, reports) =
            (Follower::new(&self.api, game_id.clone()), self.reports.clone());
        let task = tokio::spawn(async move {
            loop {
                match follower.next().await {
                    Ok(update) => reports.send(Report::Game(Box::new(update))).await.ok()?,
                    Err(status) => return reports.send(Report::Lost(status)).await.ok(),
                }
            }
        });
        self.game = None;
        if let Some((_, last)) = self.following.replace((game_id, task.abort_handle())) {
            last.abort();
        }
    }
}
