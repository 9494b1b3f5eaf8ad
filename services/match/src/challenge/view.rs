//! Challenges as the API shows them.

use hoshi_proto::Refusal;
use hoshi_proto::time::timestamp;
use hoshi_proto::v1::{self, ChallengeState, Reason};

use super::Challenges;
use super::domain::{Challenge, Refused};
use crate::game::view::{pace, visibility};

impl Challenges {
    /// Shows a challenge as it is now, so one that is past its time shows as expired.
    pub async fn show(&self, challenge: &Challenge) -> Result<v1::Challenge, Refusal> {
        let opponent = challenge.opponent.clone().unwrap_or_default();
        let (challenger_player, opponent_player) =
            self.players.cards(&challenge.challenger, &opponent).await?;
        let (terms, now_ms) = (&challenge.terms, self.store.now_ms(challenge.id.shard()));
        Ok(v1::Challenge {
            id: challenge.id.to_string(),
            challenger: challenge.challenger.clone(),
            opponent,
            challenger_color: v1::Color::number((!challenge.by_lot).then_some(challenge.color)),
            settings: Some((&terms.settings).into()),
            time_control: Some(terms.control.into()),
            pace: pace(terms).into(),
            visibility: visibility(terms).into(),
            rated: terms.rated,
            state: ChallengeState::from(challenge.state_at(now_ms)).into(),
            create_time: Some(timestamp(challenge.create_ms)),
            expire_time: Some(timestamp(challenge.expire_ms)),
            challenger_player,
            opponent_player,
        })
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
