//! Brings the players' lists, their feeds and the game in line with a challenge.

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::StoreError;

use super::domain::{Challenge, State};
use super::{ChallengeJob, Challenges};
use crate::feed::{Event, Kind};
use crate::game::GameId;
use crate::shard::MAX_ATTEMPTS;

impl Challenges {
    /// Does a [`ChallengeJob`], and returns the challenge as it then is. A call that changes a
    /// challenge does this too, so that its caller finds all that follows.
    pub async fn settle(&self, id: GameId) -> Result<Challenge, Refusal> {
        for _ in 0..MAX_ATTEMPTS {
            let mut transaction = self.store.begin();
            let challenge = self.read(&mut transaction, id).await?;
            let challenge = challenge.ok_or(Reason::ChallengeNotFound)?;
            let state = challenge.state_at(self.store.now_ms(id.shard()));
            if state != challenge.state {
                self.put(&mut transaction, &Challenge { state, ..challenge }).await?;
                continue;
            }

            self.update_lists(&challenge).await?;
            self.announce(&challenge).await?;
            // Once its job is done, the game has begun, though it may be in neither store by now.
            if let Some(game) = challenge.game()
                && self.store.is_queued(&ChallengeJob(id)).await?
            {
                self.seating.start(&game).await?;
            }

            if state == State::Pending {
                self.store.enqueue(&mut transaction, &ChallengeJob(id), challenge.expire_ms);
            } else {
                self.store.dequeue(&mut transaction, &ChallengeJob(id));
                transaction.write("PEXPIRE", &self.key(id), (self.feed.retention.0, "NX"));
            }
            if transaction.commit().await? {
                return Ok(challenge);
            }
        }
        Err(Reason::Contended.into())
    }

    /// An accepted challenge is announced as the start of its game instead.
    async fn announce(&self, challenge: &Challenge) -> Result<(), StoreError> {
        let (id, state) = (challenge.id, challenge.state);
        let event = |state: State, other: Option<&str>, to_challenger| {
            let is_offer = state == State::Pending;
            let at_ms = if is_offer { challenge.create_ms } else { self.store.now_ms(id.shard()) };
            let mut event = Event::new(Kind::Challenge, id, at_ms);
            event.order.1 = (!is_offer).into();
            event.lingers_ms = challenge.expire_ms - challenge.create_ms;
            event.item.challenge_state = state as u32;
            event.item.challenger = to_challenger;
            event.item.other = other.unwrap_or_default().to_owned();
            event
        };
        let source = format!("challenge:{id}");
        let closed = Some(state).filter(|state| !matches!(state, State::Pending | State::Accepted));
        if let Some(invited) = challenge.recipient() {
            let states = [State::Pending].into_iter().chain(closed);
            let events: Vec<_> =
                states.map(|state| event(state, Some(&challenge.challenger), false)).collect();
            self.feed.tell(invited, &source, &events).await?;
        }
        let events = closed.map(|state| event(state, challenge.invited(), true));
        self.feed.tell(&challenge.challenger, &source, events.as_slice()).await
    }
}
