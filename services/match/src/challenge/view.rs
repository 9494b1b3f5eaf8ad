//! Challenges as the API shows them.

use hoshi_proto::Refusal;
use hoshi_proto::time::timestamp;
use hoshi_proto::v1::{self, ChallengeState, Reason};
use hoshi_store::StoreError;

use super::domain::{Challenge, Refused, State};
use super::store::STATES;
use crate::game::GameId;
use crate::game::api::view::{pace, visibility};
use crate::stored::{self, FeedItem};

pub(super) fn show(id: GameId, challenge: &Challenge, now_ms: i64) -> v1::Challenge {
    let terms = &challenge.terms;
    v1::Challenge {
        id: id.to_string(),
        challenger: challenge.challenger.clone(),
        opponent: challenge.opponent.clone().unwrap_or_default(),
        challenger_color: v1::Color::number((!challenge.by_lot).then_some(challenge.color)),
        settings: Some((&terms.settings).into()),
        time_control: Some(terms.control.into()),
        pace: pace(terms).into(),
        visibility: visibility(terms).into(),
        rated: terms.rated,
        state: ChallengeState::from(challenge.state_at(now_ms)).into(),
        create_time: Some(timestamp(challenge.create_ms)),
        expire_time: Some(timestamp(challenge.expire_ms)),
    }
}

pub fn news(told: &str, item: &FeedItem) -> Result<v1::ChallengeNews, StoreError> {
    let (told, other) = (told.to_owned(), item.other.clone());
    let (challenger, opponent) = if item.challenger { (told, other) } else { (other, told) };
    let state = ChallengeState::from(stored::choice(STATES, item.challenge_state)?).into();
    Ok(v1::ChallengeNews { challenge_id: item.subject.clone(), state, challenger, opponent })
}

impl From<State> for ChallengeState {
    fn from(state: State) -> Self {
        match state {
            State::Pending => Self::Pending,
            State::Accepted => Self::Accepted,
            State::Declined => Self::Declined,
            State::Cancelled => Self::Cancelled,
            State::Expired => Self::Expired,
        }
    }
}

impl From<Refused> for Refusal {
    fn from(refused: Refused) -> Self {
        match refused {
            Refused::NotTheirs => Reason::NotYourChallenge.into(),
            Refused::Closed => Reason::ChallengeClosed.into(),
        }
    }
}
