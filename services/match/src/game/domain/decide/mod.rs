//! From a command to its events. Each file here decides one kind of command.

mod ending;
mod pause;
mod play;
mod presence;
mod proposal;
mod scoring;
mod undo;

use std::borrow::Cow;

use hoshi_go::Color;

use super::{Action, Command, Event, Game, Outcome, Phase, Refused};
use crate::clock::Moment;
use crate::presence::Cause;

/// What a command comes to. A refusal can come with events: a late move ends the game.
#[derive(Clone, Debug)]
pub struct Decision<'a> {
    /// The state after the events.
    pub game: Cow<'a, Game>,
    pub events: Vec<Event>,
    /// The time of the events.
    pub at: Moment,
    /// The player whose lease starts afresh, if they hold one.
    pub renewed: Option<Color>,
    pub refused: Option<Refused>,
}

type Step = Result<(), Refused>;

/// Lets whatever was due by `now` happen, then carries out the command, whole or not at all.
pub fn decide<'a>(game: &'a Game, command: &Command, now: Moment) -> Decision<'a> {
    // Time never runs backwards in a game.
    let at = now.max(game.now);
    let untouched = Decision {
        game: Cow::Borrowed(game),
        events: Vec::new(),
        at,
        renewed: None,
        refused: None,
    };
    // A lost server is our fault, so it is credited even if a flag has fallen meanwhile.
    if matches!(command, Command::Unlink { cause: Cause::ServerLost, .. }) {
        return untouched.attempt(|decision| decision.carry_out(command)).attempt(Decision::expire);
    }
    untouched
        .attempt(Decision::expire)
        .attempt(|decision| decision.flag_late_move(command))
        .attempt(|decision| decision.note_presence(command))
        .attempt(|decision| decision.carry_out(command))
}

impl Decision<'_> {
    /// Keeps all that `step` does, or only its refusal.
    fn attempt(self, step: impl FnOnce(&mut Self) -> Step) -> Self {
        if self.refused.is_some() {
            return self;
        }
        let mut trial = self.clone();
        match step(&mut trial) {
            Ok(()) => trial,
            Err(refused) => Self { refused: Some(refused), ..self },
        }
    }

    fn carry_out(&mut self, command: &Command) -> Step {
        match *command {
            Command::Tick => Ok(()),
            Command::Player(color, ref action) => self.act(color, action),
            Command::Link(color, link) => self.link(color, link),
            Command::Unlink { color, link, ago, cause } => self.unlink(color, link, ago, cause),
            Command::Propose { move_count, last_move, ref proposal } => {
                self.propose(move_count, last_move, proposal)
            }
            Command::Vacation { color, until } => self.set_vacation(color, until),
            Command::RemoveMessage { number } => self.emit(Event::MessageRemoved { number }),
            Command::Annul if self.game.outcome() == Some(&Outcome::Annulment) => Ok(()),
            Command::Annul => self.emit(Event::Finished(Outcome::Annulment)),
        }
    }

    fn act(&mut self, color: Color, action: &Action) -> Step {
        match *action {
            Action::Play(ref play) => self.play(color, play),
            Action::Resign => self.resign(color),
            Action::Mark { dead, alive, revision } => self.mark(color, dead, alive, revision),
            Action::Accept { revision } => self.accept(color, revision),
            Action::PlayOn { revision } => self.play_on(color, revision),
            Action::RequestUndo { move_count } => self.request_undo(color, move_count),
            Action::AnswerUndo { move_count, grant } => self.answer_undo(color, move_count, grant),
            Action::RequestPause => self.request_pause(color),
            Action::AnswerPause { grant } => self.answer_pause(color, grant),
            Action::EndPause => self.end_pause(color),
            Action::Say => {
                let limit = self.game.terms.policy.max_chat_messages;
                within(self.game.seats[color].messages, limit, "chat messages")?;
                self.emit(Event::Said { by: color })
            }
        }
    }

    fn emit(&mut self, event: Event) -> Step {
        self.game.to_mut().apply(&event, self.at)?;
        self.events.push(event);
        Ok(())
    }

    /// The refusal for a command that belongs to another phase.
    fn out_of_phase(&self) -> Refused {
        match self.game.phase {
            Phase::Finished(_) => Refused::GameOver,
            _ => Refused::WrongPhase,
        }
    }
}

fn within(used: u32, limit: u32, what: &'static str) -> Step {
    if used < limit { Ok(()) } else { Err(Refused::LimitReached { what, limit }) }
}
