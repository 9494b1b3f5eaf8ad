//! Whether a player is there.
//!
//! A player is present while they have a link: a pod that holds at least one of their streams, or
//! a lease. Only the making and breaking of links is logged, so staying costs nothing.

use crate::clock::{Millis, Moment};

/// A player who links this often in one game is judged by the clock alone from then on, which
/// bounds what a flapping connection adds to the log.
const MAX_LINKINGS: u32 = 500;

/// One run of a match process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, parse_display::Display, parse_display::FromStr)]
pub struct PodId(pub u64);

/// What keeps a player present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Pod(PodId),
    /// Kept up by reports and commands.
    Lease,
}

/// Whose fault a broken link is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Dropped,
    ServerLost,
}

/// Since when, and why, a player has had no link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Absence {
    pub since: Moment,
    pub cause: Cause,
}

/// One player's presence in one game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PresenceState {
    links: Vec<Link>,
    linkings: u32,
    /// No absence can begin before this.
    last_sign: Moment,
    absence: Option<Absence>,
    hold_budget: Millis,
}

impl PresenceState {
    /// A player who is not tracked yet, and whose clock can be held for this long in all.
    pub fn new(hold_budget: Millis) -> Self {
        Self { links: Vec::new(), linkings: 0, last_sign: Moment(0), absence: None, hold_budget }
    }

    /// The links that hold now.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// `None` if the player is present, or is not tracked.
    pub fn absence(&self) -> Option<Absence> {
        self.absence
    }

    /// How much longer the player's clock can be held in this game.
    pub fn hold_budget(&self) -> Millis {
        self.hold_budget
    }

    /// Sets what is left of that.
    pub fn set_hold_budget(&mut self, left: Millis) {
        self.hold_budget = left;
    }

    /// False once the player has linked too often to be tracked.
    pub fn takes_links(&self) -> bool {
        self.linkings < MAX_LINKINGS
    }

    /// Notes a sign of life.
    pub fn note_sign(&mut self, at: Moment) {
        self.last_sign = self.last_sign.max(at);
    }

    /// `held` is how long the absence that this ends has held the player's clock.
    pub fn link(&mut self, link: Link, held: Millis, at: Moment) {
        if self.absence.take().is_some_and(|absence| absence.cause == Cause::Dropped) {
            self.hold_budget = (self.hold_budget - held).or_zero();
        }
        self.note_sign(at);
        self.linkings += 1;
        // A stream takes over from a lease, so that closing it is a drop at once.
        self.links.retain(|&other| other != Link::Lease && other != link);
        self.links.push(link);
        if !self.takes_links() {
            self.forget();
        }
    }

    /// Breaks a link. If it was the last, an absence begins at the last sign of life.
    pub fn unlink(&mut self, link: Link, broken: Absence) {
        self.note_sign(broken.since);
        self.links.retain(|&other| other != link);
        if self.links.is_empty() {
            self.absence = Some(Absence { since: self.last_sign, ..broken });
        }
    }

    /// Stops tracking the player.
    pub fn forget(&mut self) {
        self.links.clear();
        self.absence = None;
    }
}
