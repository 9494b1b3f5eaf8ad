//! A rematch is a challenge that a finished game points to, so that both players' offers meet.

use hoshi_go::Color;
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;

use super::Challenges;
use super::domain::{Answer, Challenge, Offer, State};
use crate::game::domain::{Policy, Terms};
use crate::game::{GameId, Summary};
use crate::request;
use crate::shard::MAX_ATTEMPTS;

impl Challenges {
    /// Has the player who had `seat` in a finished game offer another like it, under today's
    /// `policy`. If the opponent has offered first, this accepts. `bits` make a new offer's id.
    pub async fn rematch(
        &self,
        bits: u128,
        game: &Summary,
        seat: Color,
        prefix: &str,
        policy: Policy,
    ) -> Result<Challenge, Refusal> {
        let (player, note) = (&game.players[seat], self.games.logs.note(game.id, "rematch"));
        self.blocks.check(player, &game.players[seat.opponent()]).await?;
        // In the game's shard, so that one transaction stores it and the note.
        let id = GameId::in_shard(bits, game.id.shard());
        for _ in 0..MAX_ATTEMPTS {
            if self.get(id).await?.is_some() {
                return self.settle(id).await;
            }
            let noted = note.get().await?;
            // Version 0.1 kept no note, and gave a game's rematch an id that follows from the game's.
            let bits = request::digest(&["OfferRematch", game.id.as_str()]);
            let last = GameId::parse(&noted).unwrap_or(GameId::new(bits, self.store.shards));
            let now_ms = self.store.now_ms(last.shard());
            match self.get(last).await?.map(|it| (it.state_at(now_ms), it.challenger)) {
                Some((State::Pending, challenger)) if challenger != *player => {
                    return self.answer(last, player, Answer::Accept).await;
                }
                Some((State::Pending | State::Accepted, _)) => return self.settle(last).await,
                None if self.games.exists(last).await? => {
                    return Err(Reason::ChallengeClosed.into());
                }
                _ => {}
            }

            let challenge = self.draft_rematch(id, game, seat, prefix, policy).await?;
            let mut transaction = self.store.begin();
            self.games.logs.reopen(game.id).await?;
            note.change(&mut transaction, noted, challenge.id.as_str());
            if self.add(&mut transaction, &challenge).await? {
                return self.settle(challenge.id).await;
            }
        }
        Err(Reason::Contended.into())
    }

    async fn draft_rematch(
        &self,
        id: GameId,
        game: &Summary,
        seat: Color,
        prefix: &str,
        policy: Policy,
    ) -> Result<Challenge, Refusal> {
        let settings = &game.terms.settings;
        let is_even = settings.handicap() == 0 && settings.komi() == settings.preset().komi();
        let rated = game.terms.rated || game.creation.over_rated_limit;
        let offer = Offer {
            challenger: &game.players[seat],
            prefix,
            opponent: Some(&game.players[seat.opponent()]),
            color: Some(if is_even { seat.opponent() } else { seat }),
            terms: Terms { policy, rated, ..game.terms.clone() },
            ttl: None,
        };
        let mut challenge = Challenge { is_rematch: true, ..self.draft(id, &offer) };
        match self.seating.admit_terms(&challenge.terms, challenge.players().as_ref()).await {
            Err(refusal) if refusal.reason == Reason::UnfairTerms => challenge.terms.rated = false,
            admitted => admitted?,
        }
        Ok(challenge)
    }
}
