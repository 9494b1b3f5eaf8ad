//! Making and answering challenges, and who may.

use hoshi_go::{Color, Settings};
use hoshi_proto::v1::{self, CreateChallengeRequest, Reason};
use hoshi_proto::{Refusal, field};
use hoshi_server::Caller;

use super::domain::{Answer, Challenge, State};
use super::store::Held;
use crate::clock::{self, Millis};
use crate::club::{Club, MAX_ATTEMPTS};
use crate::game::GameId;
use crate::game::api::seat;
use crate::game::domain::Terms;
use crate::request;

const SHORTEST_TTL: Millis = Millis::seconds(1);
const LONGEST_TTL: Millis = Millis::hours(30 * 24);

impl Club {
    pub(super) async fn offer(
        &self,
        caller: &Caller,
        request: CreateChallengeRequest,
    ) -> Result<(GameId, Challenge), Refusal> {
        let challenger = caller.player()?;
        let opponent = match request.opponent.as_str() {
            "" => None,
            named if named == challenger => {
                return Err(field::invalid("opponent", "is the challenger"));
            }
            named => Some(Self::named(caller, named, "opponent")?),
        };
        let color =
            field::known::<v1::Color>(request.challenger_color, "challenger_color")?.to_color();
        let terms =
            self.terms(request.settings, request.time_control, request.visibility, request.rated)?;
        let in_range =
            |ttl| clock::api::millis(ttl).filter(|ttl| (SHORTEST_TTL..=LONGEST_TTL).contains(ttl));
        let ttl = request.ttl.map(|ttl| {
            in_range(ttl).ok_or_else(|| field::invalid("ttl", "is from 1 second to 30 days"))
        });

        let id = GameId::new(
            request::bits(challenger, "CreateChallenge", &request.request_id)?,
            self.games.store.shards,
        );
        let mut asked = self.new_challenge(id, challenger, caller.prefix(), opponent, color, terms);
        if let Some(ttl) = ttl.transpose()? {
            asked.expire_ms = asked.create_ms + ttl.0;
        }
        let made = self.add_challenge(id, &asked).await?;
        let same_opponent = made.to_anyone == asked.to_anyone
            && (made.to_anyone || made.opponent == asked.opponent);
        let same_color = (!made.by_lot).then_some(made.color) == color;
        if !(same_opponent && same_color && made.terms.agree_with(&asked.terms)) {
            return Err(Reason::RequestIdReused.into());
        }
        Ok((id, made))
    }

    pub(super) async fn rematch(
        &self,
        caller: &Caller,
        game_id: &str,
    ) -> Result<(GameId, Challenge), Refusal> {
        let record = self.read_game(caller, game_id).await?;
        let was = seat(caller, &record)?;
        if record.ended.is_none() {
            return Err(Refusal::new(Reason::WrongPhase, "a rematch follows a finished game"));
        }
        let terms = Terms { policy: self.config.policy, ..Terms::clone(&record.game.terms) };
        let color = if is_even(&terms.settings) { was.opponent() } else { was };
        // Both players come to the same id, so two offers meet.
        let id = GameId::new(
            request::digest(&["OfferRematch", record.id.as_str()]),
            self.games.store.shards,
        );
        let (player, opponent) = (&record.players[was], &record.players[was.opponent()]);
        Self::named(caller, opponent, "opponent")?;
        let made = self
            .add_challenge(
                id,
                &self.new_challenge(
                    id,
                    player,
                    caller.prefix(),
                    Some(opponent),
                    Some(color),
                    terms,
                ),
            )
            .await?;
        if made.state == State::Pending && made.challenger != *player {
            return Ok((id, self.answer(caller, id, Answer::Accept).await?));
        }
        Ok((id, made))
    }

    pub(super) async fn answer(
        &self,
        caller: &Caller,
        id: GameId,
        answer: Answer,
    ) -> Result<Challenge, Refusal> {
        let player = caller.player()?;
        for _ in 0..MAX_ATTEMPTS {
            let Held { challenge, bytes } = self.visible_challenge(caller, id).await?;
            let answered = challenge.answered(player, answer, self.now_ms(id.shard()))?;
            if answered != challenge {
                if let Some(players) = answered.players() {
                    // The challenger's sanctions are not the opponent's to know.
                    if self.is_suspended(&challenge.challenger).await? {
                        return Err(Reason::ChallengeClosed.into());
                    }
                    self.check_may_seat(&players).await?;
                }
                if !self.replace_challenge(id, &bytes, &answered).await? {
                    continue;
                }
            }
            return self.settle_challenge(id).await;
        }
        Err(Reason::Contended.into())
    }

    pub(super) async fn visible_challenge(
        &self,
        caller: &Caller,
        id: GameId,
    ) -> Result<Held, Refusal> {
        let player = caller.player()?;
        let visible = |Held { challenge, .. }: &Held| {
            let mut parties = challenge.opponent.iter().chain([&challenge.challenger]);
            challenge.is_visible_to(player) && !parties.any(|party| caller.is_barred_from(party))
        };
        Ok(self.challenge(id).await?.filter(visible).ok_or(Reason::ChallengeNotFound)?)
    }

    /// Stores a challenge unless its id has one, and returns whichever it has.
    async fn add_challenge(&self, id: GameId, challenge: &Challenge) -> Result<Challenge, Refusal> {
        if self.challenge(id).await?.is_none() {
            // An accepted challenge is forgotten in time, but its game keeps the id.
            if self.games.store.log(id).await?.is_some() {
                return Err(Reason::ChallengeClosed.into());
            }
            self.headroom.check()?;
            self.check_may_start(&challenge.challenger).await?;
            self.admit_challenge(challenge).await?;
            self.replace_challenge(id, &[], challenge).await?;
        }
        self.settle_challenge(id).await
    }

    fn new_challenge(
        &self,
        id: GameId,
        challenger: &str,
        prefix: &str,
        opponent: Option<&str>,
        color: Option<Color>,
        terms: Terms,
    ) -> Challenge {
        let ttl = if terms.is_live() {
            self.config.live_challenge_ttl
        } else {
            self.config.correspondence_challenge_ttl
        };
        let create_ms = self.now_ms(id.shard());
        Challenge {
            challenger: challenger.to_owned(),
            opponent: opponent.map(str::to_owned),
            to_anyone: opponent.is_none(),
            color: color
                .unwrap_or_else(|| if rand::random() { Color::Black } else { Color::White }),
            by_lot: color.is_none(),
            prefix: prefix.to_owned(),
            terms,
            state: State::Pending,
            create_ms,
            expire_ms: create_ms + ttl.0,
        }
    }
}

fn is_even(settings: &Settings) -> bool {
    settings.handicap() == 0 && settings.komi() == settings.preset().komi()
}
