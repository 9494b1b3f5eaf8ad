//! Challenges and their lists in Redis.

use hoshi_proto::Refusal;
use hoshi_store::{Order, Place, StoreError, Transaction};

use super::domain::{Challenge, State};
use super::{ChallengeJob, Challenges};
use crate::game::GameId;
use crate::game::listing::{self, Page, PageRequest};
use crate::game::store::{decode_terms, encode_terms};
use crate::stored;

const SENT: &str = "challenges-sent";
const RECEIVED: &str = "challenges-received";
/// The name of each shard's list of the challenges that anyone may accept.
pub const OPEN: &str = "open-challenges";

impl Challenges {
    /// The challenge that has this id, as it is stored.
    pub async fn get(&self, id: GameId) -> Result<Option<Challenge>, StoreError> {
        self.store.get(&self.key(id)).await?.map(|stored| decode(id, stored)).transpose()
    }

    /// A page of the challenges that a player has sent or received. Some may have just closed.
    pub async fn page_of(&self, player: &str, request: &PageRequest) -> Result<Page, StoreError> {
        let keys = [SENT, RECEIVED].map(|list| self.store.player_key(list, player));
        request.read(&self.store, &keys).await
    }

    /// A page of the challenges that anyone may accept. Some may have just expired.
    pub async fn open_page(&self, prefix: &str, request: &PageRequest) -> Result<Page, Refusal> {
        let challenger = |id| async move {
            match self.get(id).await {
                Err(StoreError::Damaged(_)) => Ok(Vec::new()),
                found => Ok(found?.map(|it| it.challenger).into_iter().collect()),
            }
        };
        self.open.page(prefix, request, challenger).await
    }

    /// Forgets a challenge that is closed.
    pub async fn erase(&self, id: GameId) -> Result<(), StoreError> {
        self.store.query(redis::cmd("DEL").arg(self.key(id))).await
    }

    pub(super) async fn read(
        &self,
        transaction: &mut Transaction<'_>,
        id: GameId,
    ) -> Result<Option<Challenge>, StoreError> {
        transaction.read(&self.key(id)).await?.map(|stored| decode(id, stored)).transpose()
    }

    /// Commits a transaction that has read the challenge, with its new value and its job.
    pub(super) async fn put(
        &self,
        transaction: &mut Transaction<'_>,
        challenge: &Challenge,
    ) -> Result<bool, StoreError> {
        let id = challenge.id;
        transaction.put(&self.key(id), &encode(challenge));
        if challenge.to_anyone {
            let (open, is_pending) =
                (self.store.key(id.shard(), OPEN), challenge.state == State::Pending);
            transaction.index(&open, &listing::place(challenge.create_ms, id), is_pending);
        }
        self.store.enqueue(transaction, &ChallengeJob(id), 0);
        transaction.commit().await
    }

    /// Puts a pending challenge into its players' own lists, or takes a closed one out.
    pub(super) async fn update_lists(&self, challenge: &Challenge) -> Result<(), StoreError> {
        let place = listing::place(challenge.create_ms, challenge.id);
        let received = challenge.recipient().map(|player| self.store.player_key(RECEIVED, player));
        for list in [self.store.player_key(SENT, &challenge.challenger)].iter().chain(&received) {
            self.store
                .begin()
                .index(list, &place, challenge.state == State::Pending)
                .commit()
                .await?;
        }
        if challenge.to_anyone {
            self.open.update(challenge.id, challenge.create_ms, &[&challenge.challenger]).await?;
        }
        Ok(())
    }

    /// The pending challenges that a player has sent, oldest first.
    pub(super) async fn sent(&self, player: &str) -> Result<Vec<Challenge>, Refusal> {
        self.pending_in(&self.store.player_key(SENT, player)).await
    }

    /// The pending challenges that a player has received, oldest first.
    pub(super) async fn received(&self, player: &str) -> Result<Vec<Challenge>, Refusal> {
        self.pending_in(&self.store.player_key(RECEIVED, player)).await
    }

    /// It also clears out what a slow pod has put back after the challenge closed.
    async fn pending_in(&self, list: &str) -> Result<Vec<Challenge>, Refusal> {
        let read = |place: Place| async move {
            let Some(id) = listing::id_at(&place) else { return Ok(None) };
            let now_ms = self.store.now_ms(id.shard());
            let pending = self.get(id).await?.filter(|it| it.state_at(now_ms) == State::Pending);
            if pending.is_none() {
                self.store.redis.unlist(list, &place).await?;
            }
            Ok(pending)
        };
        let most = 2 * self.config.max_player_challenges as usize + 1;
        let places = self.store.redis.page(&[list.to_owned()], Order::Rising, None, most).await?;
        listing::fetch(places, read).await
    }

    pub(super) fn key(&self, id: GameId) -> String {
        self.store.key(id.shard(), format_args!("challenge:{id}"))
    }
}

fn encode(challenge: &Challenge) -> stored::Challenge {
    stored::Challenge {
        challenger: challenge.challenger.clone(),
        opponent: challenge.opponent.clone().unwrap_or_default(),
        to_anyone: challenge.to_anyone,
        seat: stored::seat(challenge.color),
        by_lot: challenge.by_lot,
        prefix: challenge.prefix.clone(),
        terms: Some(encode_terms(&challenge.terms)),
        rematch: challenge.is_rematch,
        withheld: challenge.is_withheld,
        state: challenge.state as u32,
        create_time_ms: challenge.create_ms,
        expire_time_ms: challenge.expire_ms,
    }
}

fn decode(id: GameId, stored: stored::Challenge) -> Result<Challenge, StoreError> {
    Ok(Challenge {
        id,
        challenger: stored.challenger,
        opponent: Some(stored.opponent).filter(|opponent| !opponent.is_empty()),
        to_anyone: stored.to_anyone,
        color: stored::color(stored.seat)?,
        by_lot: stored.by_lot,
        prefix: stored.prefix,
        terms: decode_terms(stored.terms)?,
        is_rematch: stored.rematch,
        is_withheld: stored.withheld,
        state: stored::variant(stored.state)?,
        create_ms: stored.create_time_ms,
        expire_ms: stored.expire_time_ms,
    })
}
