//! A game together with its place in the log and in the time of day.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use hoshi_go::{ByColor, Color};
use hoshi_store::Reading;

use super::GameId;
use super::domain::{Event, Game};
use crate::clock::{Millis, Moment};

/// The end of a log. A length alone would not do, since a failover can rewind a log and other
/// events can then take the same places. As text it is a cursor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Head {
    pub length: u32,
    pub digest: u64,
}

/// A moment in a game, with what it takes to turn it into a time of day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    pub at: Moment,
    /// Outages since the game began.
    pub outage: Millis,
    /// Pauses since the game began.
    pub paused: Millis,
    pub pausing: bool,
}

/// An event as the log holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub event: Event,
    pub stamp: Stamp,
    /// Whether the next entry came of the same command.
    pub continued: bool,
    pub request: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub id: GameId,
    pub players: Arc<ByColor<String>>,
    /// The shard's clock when the game began.
    pub origin: Reading,
    pub game: Game,
    pub head: Head,
    /// The requests that have been carried out.
    pub requests: Vec<u64>,
    /// When the game first finished.
    pub ended: Option<Stamp>,
}

impl Record {
    pub fn seat_of(&self, player: &str) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.players[color] == player)
    }

    /// Where a reading of the shard's clock falls in this game.
    pub fn stamp(&self, reading: Reading) -> Stamp {
        Stamp {
            at: Moment(reading.uptime_ms() - self.origin.uptime_ms()).max(self.game.now),
            outage: Millis(reading.outage_ms - self.origin.outage_ms),
            paused: Millis(reading.paused_ms - self.origin.paused_ms),
            pausing: reading.pausing,
        }
    }

    /// When `moment` falls since the Unix epoch, if there is no outage or pause after `as_of`.
    pub fn wall_ms(&self, moment: Moment, as_of: Stamp) -> i64 {
        (moment + Millis(self.origin.wall_ms) + as_of.outage + as_of.paused).0
    }

    /// When the game first finished, since the Unix epoch.
    pub fn ended_ms(&self) -> Option<i64> {
        self.ended.map(|ended| self.wall_ms(ended.at, ended))
    }

    /// When `moment` falls in the shard's uptime.
    pub fn uptime_ms(&self, moment: Moment) -> i64 {
        (moment + Millis(self.origin.uptime_ms())).0
    }

    /// Notes an entry whose event the game has taken.
    pub(super) fn note(&mut self, entry: &Entry, head: Head) {
        self.head = head;
        self.requests.extend(entry.request);
        if matches!(entry.event, Event::Finished(_)) {
            self.ended.get_or_insert(entry.stamp);
        }
    }
}

impl fmt::Display for Head {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{:016x}", self.length, self.digest)
    }
}

impl FromStr for Head {
    type Err = ();

    fn from_str(cursor: &str) -> Result<Self, ()> {
        let (length, digest) = cursor.split_once('-').ok_or(())?;
        let digest = u64::from_str_radix(digest, 16).map_err(drop)?;
        Ok(Self { length: length.parse().map_err(drop)?, digest })
    }
}
