//! Decides when a player's links to the game are made and broken.

use hoshi_go::Color;

use super::{Decision, Step};
use crate::clock::Millis;
use crate::game::domain::{Command, Event};
use crate::presence::{Absence, Cause, Link};

impl Decision<'_> {
    /// A player's command is a sign of life, even if it is then refused.
    pub(super) fn note_presence(&mut self, command: &Command) -> Step {
        let Command::Player(color, _) = *command else { return Ok(()) };
        self.renewed = Some(color);
        match self.game.seats[color].presence_state.absence() {
            Some(_) => self.link(color, Link::Lease),
            None => Ok(()),
        }
    }

    pub(super) fn link(&mut self, color: Color, link: Link) -> Step {
        if link == Link::Lease {
            self.renewed = Some(color);
        }
        if !self.game.tracks(color) || self.game.seats[color].presence_state.links().contains(&link)
        {
            return Ok(());
        }
        let running = self.game.timing().filter(|timing| timing.color == color);
        let held = running.map_or(Millis::ZERO, |timing| timing.held(self.at));
        self.emit(Event::Linked { color, link, held })
    }

    /// Breaks one player's link, or with no colour given, both players'.
    pub(super) fn unlink(
        &mut self,
        only: Option<Color>,
        link: Link,
        ago: Millis,
        cause: Cause,
    ) -> Step {
        let broken = Absence { since: self.game.clock_time.at(self.at - ago.or_zero()), cause };
        for color in Color::BOTH.into_iter().filter(|&color| only.is_none_or(|only| only == color))
        {
            if self.game.seats[color].presence_state.links().contains(&link) {
                self.emit(Event::Unlinked { color, link, broken })?;
            }
        }
        Ok(())
    }
}
