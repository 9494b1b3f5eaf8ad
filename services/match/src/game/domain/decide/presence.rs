use hoshi_go::Color;

use super::{Decision, Step};
use crate::clock::Millis;
use crate::game::domain::Event;
use crate::presence::{Absence, Cause, Link};

impl Decision<'_> {
    pub(super) fn link(&mut self, color: Color, link: Link) -> Step {
        if link == Link::Lease {
            self.renewed = Some(color);
        }
        if !self.game.tracks(color) || self.game.seats[color].attendance.links().contains(&link) {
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
        let broken = Absence { since: self.at - ago.or_zero(), cause };
        for color in Color::BOTH.into_iter().filter(|&color| only.is_none_or(|only| only == color))
        {
            if self.game.seats[color].attendance.links().contains(&link) {
                self.emit(Event::Unlinked { color, link, broken })?;
            }
        }
        Ok(())
    }
}
