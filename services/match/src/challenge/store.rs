use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::{StoreError, Swap};

use super::domain::{Challenge, State};
use crate::club::{Club, MAX_ATTEMPTS};
use crate::feed::{Item, Kind};
use crate::game::GameId;
use crate::game::store::{decode_terms, encode_terms};
use crate::listing::Listed;
use crate::outbox::Errand;
use crate::stored;

pub(super) const STATES: &[State] =
    &[State::Pending, State::Accepted, State::Declined, State::Cancelled, State::Expired];

pub(super) const SENT: &str = "challenges-sent";
pub(super) const RECEIVED: &str = "challenges-received";
pub(super) const OPEN: &str = "open-challenges";

/// A challenge, and the bytes that a change to it must find in place.
pub(super) struct Held {
    pub challenge: Challenge,
    pub bytes: Vec<u8>,
}

impl Club {
    pub(super) async fn challenge(&self, id: GameId) -> Result<Option<Held>, StoreError> {
        let bytes: Option<Vec<u8>> =
            self.redis().query(redis::cmd("GET").arg(self.challenge_key(id))).await?;
        bytes.map(|bytes| Ok(Held { challenge: decode(&bytes)?, bytes })).transpose()
    }

    /// Whether the challenge still was as `before`, which is empty for a new one.
    pub(super) async fn replace_challenge(
        &self,
        id: GameId,
        before: &[u8],
        challenge: &Challenge,
    ) -> Result<bool, StoreError> {
        let key = self.challenge_key(id);
        let mut swap = Swap::default().expect(&key, before).write("SET", &key, encode(challenge));
        let (open, listed) = (self.key(id.shard(), OPEN), listed(id, challenge).to_string());
        if challenge.to_anyone {
            swap = match challenge.state {
                State::Pending => swap.write("ZADD", &open, (0, listed)),
                _ => swap.write("ZREM", &open, listed),
            };
        }
        self.enqueue(swap, Errand::Challenge(id), 0).run(self.redis()).await
    }

    /// Expires a challenge if that is due, and brings lists, feeds and its game in line with it.
    pub async fn settle_challenge(&self, id: GameId) -> Result<Challenge, Refusal> {
        for _ in 0..MAX_ATTEMPTS {
            let Held { challenge, bytes } =
                self.challenge(id).await?.ok_or(Reason::ChallengeNotFound)?;
            let state = challenge.state_at(self.now_ms(id.shard()));
            if state != challenge.state {
                self.replace_challenge(id, &bytes, &Challenge { state, ..challenge }).await?;
                continue;
            }

            for key in self.lists_of(&challenge) {
                let mut change = redis::cmd(if state == State::Pending { "ZADD" } else { "ZREM" });
                change
                    .arg(key)
                    .arg((state == State::Pending).then_some(0))
                    .arg(listed(id, &challenge).to_string());
                self.redis().query::<()>(&change).await?;
            }
            self.announce(id, &challenge).await?;
            if let Some(players) = challenge.players() {
                self.start_game(id, &players, &challenge.terms).await?;
            }

            let (key, errand) = (self.challenge_key(id), Errand::Challenge(id));
            let unchanged = Swap::default().expect(&key, bytes);
            let done = match state {
                State::Pending => self.enqueue(unchanged, errand, challenge.expire_ms),
                _ => self.strike_off(unchanged, errand).write(
                    "PEXPIRE",
                    &key,
                    (self.config.feed_retention.0, "NX"),
                ),
            };
            if done.run(self.redis()).await? {
                return Ok(challenge);
            }
        }
        Err(Reason::Contended.into())
    }

    async fn announce(&self, id: GameId, challenge: &Challenge) -> Result<(), StoreError> {
        let item = |state, to_challenger: bool| {
            let time_ms =
                if state == State::Pending { challenge.create_ms } else { self.now_ms(id.shard()) };
            let mut item =
                Item::new(Kind::Challenge, id, time_ms, (state != State::Pending).into());
            item.stored.challenge_state = stored::place(STATES, state);
            item.lingers_ms = challenge.expire_ms - challenge.create_ms;
            item.stored.challenger = to_challenger;
            item.stored.other = if to_challenger {
                challenge.opponent.clone().unwrap_or_default()
            } else {
                challenge.challenger.clone()
            };
            item
        };
        let source = format!("challenge:{id}");
        let ended = !matches!(challenge.state, State::Pending | State::Accepted);
        if let Some(opponent) = challenge.opponent.as_ref().filter(|_| !challenge.to_anyone) {
            let items: Vec<_> = [item(State::Pending, false)]
                .into_iter()
                .chain(ended.then(|| item(challenge.state, false)))
                .collect();
            self.tell(opponent, &source, &items).await?;
        }
        if ended {
            self.tell(&challenge.challenger, &source, &[item(challenge.state, true)]).await?;
        }
        Ok(())
    }

    /// The players' own lists that a pending challenge is in.
    pub(super) fn lists_of(&self, challenge: &Challenge) -> Vec<String> {
        let invited = challenge.opponent.as_ref().filter(|_| !challenge.to_anyone);
        let received = invited.map(|opponent| self.player_key(RECEIVED, opponent));
        [self.player_key(SENT, &challenge.challenger)].into_iter().chain(received).collect()
    }

    pub fn challenge_key(&self, id: GameId) -> String {
        self.key(id.shard(), format_args!("challenge:{id}"))
    }
}

fn listed(id: GameId, challenge: &Challenge) -> Listed {
    Listed { time_ms: challenge.create_ms, id }
}

fn encode(challenge: &Challenge) -> Vec<u8> {
    stored::pack(&stored::Challenge {
        challenger: challenge.challenger.clone(),
        opponent: challenge.opponent.clone().unwrap_or_default(),
        to_anyone: challenge.to_anyone,
        seat: stored::seat(challenge.color),
        by_lot: challenge.by_lot,
        prefix: challenge.prefix.clone(),
        terms: Some(encode_terms(&challenge.terms)),
        state: stored::place(STATES, challenge.state),
        create_time_ms: challenge.create_ms,
        expire_time_ms: challenge.expire_ms,
    })
}

fn decode(bytes: &[u8]) -> Result<Challenge, StoreError> {
    let stored: stored::Challenge = stored::unpack(bytes)?;
    Ok(Challenge {
        challenger: stored.challenger,
        opponent: Some(stored.opponent).filter(|opponent| !opponent.is_empty()),
        to_anyone: stored.to_anyone,
        color: stored::color(stored.seat)?,
        by_lot: stored.by_lot,
        prefix: stored.prefix,
        terms: decode_terms(stored.terms)?,
        state: stored::choice(STATES, stored.state)?,
        create_ms: stored.create_time_ms,
        expire_ms: stored.expire_time_ms,
    })
}
