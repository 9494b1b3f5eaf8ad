//! A seek, and which two seeks suit each other. Nothing here does I/O.

use crate::clock::Millis;
use crate::game::GameId;

/// One player's wish for a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seek {
    pub id: u64,
    pub pool: Pool,
    pub rank: f64,
    pub create_ms: i64,
    pub expire_ms: i64,
    pub game: Option<GameId>,
}

/// The seeks that can be paired with each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pool {
    pub lines: u8,
    pub correspondence: bool,
    /// Stands for the prefix of the player's backend, whose players meet only each other.
    pub circle: u64,
}

/// How far apart in rank two players may be.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub ranks: u32,
    /// It gains a rank in this time.
    pub widens_every: Millis,
}

impl Seek {
    /// Whether it can still be paired.
    pub fn is_waiting(&self, now_ms: i64) -> bool {
        self.game.is_none() && now_ms < self.expire_ms
    }

    /// How many ranks away its partner may be by now.
    pub fn reach(&self, window: Window, now_ms: i64) -> f64 {
        f64::from(window.ranks)
            + (now_ms - self.create_ms).max(0) as f64 / window.widens_every.0 as f64
    }

    /// Both must be content: a long wait does not force a newcomer into a lopsided game.
    pub fn suits(&self, other: &Self, window: Window, now_ms: i64) -> bool {
        let gap = (self.rank - other.rank).abs();
        self.pool == other.pool
            && [self, other]
                .iter()
                .all(|seek| seek.is_waiting(now_ms) && gap <= seek.reach(window, now_ms))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: Window = Window { ranks: 2, widens_every: Millis::seconds(5) };

    fn seek(rank: f64, create_ms: i64) -> Seek {
        Seek {
            id: 1,
            pool: Pool { lines: 19, correspondence: false, circle: 0 },
            rank,
            create_ms,
            expire_ms: 60_000,
            game: None,
        }
    }

    #[test]
    fn the_window_widens_and_the_shorter_wait_decides() {
        let (patient, newcomer) = (seek(20.0, 0), seek(25.0, 30_000));
        assert!(!patient.suits(&newcomer, WINDOW, 44_999));
        assert!(patient.suits(&newcomer, WINDOW, 45_000));
    }

    #[test]
    fn a_player_who_has_gone_suits_nobody() {
        assert!(seek(20.0, 0).suits(&seek(20.0, 0), WINDOW, 59_999));
        assert!(!seek(20.0, 0).suits(&Seek { expire_ms: 59_999, ..seek(20.0, 0) }, WINDOW, 59_999));
    }
}
