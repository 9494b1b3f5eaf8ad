//! Making and answering challenges.

use hoshi_go::Color;
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;

use super::Challenges;
use super::domain::{Answer, Challenge, Offer, State};
use crate::game::domain::{Policy, Terms};
use crate::game::{GameId, Origin, Summary};
use crate::request;
use crate::shard::MAX_ATTEMPTS;

impl Challenges {
    /// Makes the challenge that has this id. A repeat finds the one that it made before.
    pub async fn offer(&self, id: GameId, offer: &Offer<'_>) -> Result<Challenge, Refusal> {
        let made = self.add(self.draft(id, offer)).await?;
        if made.came_of(offer) { Ok(made) } else { Err(Reason::RequestIdReused.into()) }
    }

    /// Has the player who had `seat` in a finished game offer another like it, under today's
    /// `policy`. If the opponent has offered first, this accepts.
    pub async fn rematch(
        &self,
        game: &Summary,
        seat: Color,
        prefix: &str,
        policy: Policy,
    ) -> Result<Challenge, Refusal> {
        let settings = &game.terms.settings;
        let is_even = settings.handicap() == 0 && settings.komi() == settings.preset().komi();
        let offer = Offer {
            challenger: &game.players[seat],
            prefix,
            opponent: Some(&game.players[seat.opponent()]),
            color: Some(if is_even { seat.opponent() } else { seat }),
            terms: Terms { policy, ..game.terms.clone() },
            ttl: None,
        };
        // Both players come to the same id, so two offers meet.
        let bits = request::digest(&["OfferRematch", game.id.as_str()]);
        let id = GameId::new(bits, self.store.shards);
        let made = self.add(Challenge { is_rematch: true, ..self.draft(id, &offer) }).await?;
        if made.state == State::Pending && made.challenger != offer.challenger {
            return self.answer(id, offer.challenger, Answer::Accept).await;
        }
        Ok(made)
    }

    /// Carries out a player's answer. When it returns, an accepted challenge's game has begun.
    pub async fn answer(
        &self,
        id: GameId,
        player: &str,
        answer: Answer,
    ) -> Result<Challenge, Refusal> {
        for _ in 0..MAX_ATTEMPTS {
            let mut transaction = self.store.begin();
            let challenge = self.read(&mut transaction, id).await?;
            let challenge = challenge.ok_or(Reason::ChallengeNotFound)?;
            let answered = challenge.answered(player, answer, self.store.now_ms(id.shard()))?;
            if answered != challenge {
                if let Some(game) = answered.game() {
                    // The challenger's sanctions are not the opponent's to know.
                    let theirs = self.seating.obstacle(&challenge.challenger, Origin::Challenge);
                    if theirs.await? == Some(Reason::Suspended) {
                        return Err(Reason::ChallengeClosed.into());
                    }
                    self.seating.admit(&game).await?;
                }
                if !self.put(&mut transaction, &answered).await? {
                    continue;
                }
            }
            return self.settle(id).await;
        }
        Err(Reason::Contended.into())
    }

    /// Stores a challenge unless its id has one, and returns whichever it has.
    async fn add(&self, challenge: Challenge) -> Result<Challenge, Refusal> {
        let mut transaction = self.store.begin();
        if self.read(&mut transaction, challenge.id).await?.is_none() {
            // An accepted challenge is forgotten in time, but its game keeps the id.
            if self.games.exists(challenge.id).await? {
                return Err(Reason::ChallengeClosed.into());
            }
            self.seating.admit_offer(&challenge.challenger).await?;
            self.admit(&challenge).await?;
            self.put(&mut transaction, &challenge).await?;
        }
        self.settle(challenge.id).await
    }

    fn draft(&self, id: GameId, offer: &Offer<'_>) -> Challenge {
        let usual_ttl = match offer.terms.is_live() {
            true => self.config.live_challenge_ttl,
            false => self.config.correspondence_challenge_ttl,
        };
        let create_ms = self.store.now_ms(id.shard());
        let lot = || if rand::random() { Color::Black } else { Color::White };
        Challenge {
            id,
            challenger: offer.challenger.to_owned(),
            opponent: offer.opponent.map(str::to_owned),
            to_anyone: offer.opponent.is_none(),
            color: offer.color.unwrap_or_else(lot),
            by_lot: offer.color.is_none(),
            prefix: offer.prefix.to_owned(),
            terms: offer.terms.clone(),
            is_rematch: false,
            state: State::Pending,
            create_ms,
            expire_ms: create_ms + offer.ttl.unwrap_or(usual_ttl).0,
        }
    }
}
