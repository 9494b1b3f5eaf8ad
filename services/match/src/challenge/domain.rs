use hoshi_go::{ByColor, Color};

use crate::game::domain::Terms;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Challenge {
    pub challenger: String,
    /// Unset while an open challenge has no taker.
    pub opponent: Option<String>,
    pub to_anyone: bool,
    /// The challenger's.
    pub color: Color,
    /// Whether `color` was drawn, and is kept from the players until the game begins.
    pub by_lot: bool,
    /// That of the challenger's backend, whose players meet only each other.
    pub prefix: String,
    pub terms: Terms,
    pub state: State,
    pub create_ms: i64,
    pub expire_ms: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Pending,
    Accepted,
    Declined,
    Cancelled,
    Expired,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Accept,
    Decline,
    Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refused {
    NotTheirs,
    Closed,
}

impl Challenge {
    pub fn state_at(&self, now_ms: i64) -> State {
        if self.state == State::Pending && now_ms >= self.expire_ms {
            State::Expired
        } else {
            self.state
        }
    }

    pub fn involves(&self, player: &str) -> bool {
        self.challenger == player || self.opponent.as_deref() == Some(player)
    }

    pub fn is_visible_to(&self, player: &str) -> bool {
        // Who took up a private game is private too.
        let hidden = self.terms.private && self.state == State::Accepted;
        self.involves(player) || (self.to_anyone && !hidden && player.starts_with(&self.prefix))
    }

    /// The challenge after a player's answer. Repeating an answer leaves it as it is.
    pub fn answered(&self, player: &str, answer: Answer, now_ms: i64) -> Result<Self, Refused> {
        let invited = self.opponent.as_deref() == Some(player);
        let (allowed, state) = match answer {
            Answer::Accept => {
                (invited || (self.to_anyone && player != self.challenger), State::Accepted)
            }
            Answer::Decline => (invited && !self.to_anyone, State::Declined),
            Answer::Cancel => (player == self.challenger, State::Cancelled),
        };
        if !allowed {
            return Err(Refused::NotTheirs);
        }
        let repeated = self.state == state && self.involves(player);
        if !repeated && self.state_at(now_ms) != State::Pending {
            return Err(Refused::Closed);
        }
        let opponent =
            if answer == Answer::Accept { Some(player.to_owned()) } else { self.opponent.clone() };
        Ok(Self { state, opponent, ..self.clone() })
    }

    /// Who plays which colour, once it is accepted.
    pub fn players(&self) -> Option<ByColor<String>> {
        let opponent = self.opponent.as_ref().filter(|_| self.state == State::Accepted)?;
        Some(ByColor::from_fn(|color| {
            if color == self.color { &self.challenger } else { opponent }.clone()
        }))
    }
}
