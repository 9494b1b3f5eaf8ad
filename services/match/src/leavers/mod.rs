//! Who has asked to be deleted, and how far that has got. `deletion` does the work.

use std::sync::Arc;

use hoshi_archive::Archive;
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::{Queue, Shard, Shards, StoreError};
use parse_display::{Display, FromStr};

use crate::clock::Millis;
use crate::shard::{Job, MAX_ATTEMPTS, Store};
use crate::stored::Deletion;

/// How long a caller can learn that a deletion is done, and a complaint whose a game's empty seat was.
const DONE_LIFE: Millis = Millis::hours(30 * 24);
/// A deletion reads every key, and begins a player's daily limits anew, so it has one of its own.
const MOST_A_DAY: u32 = 3;

/// Owns `deletion:HASH`, `deleted:HASH`, `left:ID` and `deletions`. All know a player by the keyed hash of their id.
pub struct Leavers {
    pub store: Arc<Store>,
    pub archive: Archive,
}

/// A deletion has been asked for, and must join the queue.
#[derive(Clone, Display, FromStr)]
#[display("deletion {0}")]
pub struct DeletionJob(pub String);

impl Job for DeletionJob {
    fn shard(&self, shards: Shards) -> Shard {
        shards.of(&self.0)
    }
}

impl Leavers {
    /// The name under which the club knows a player once their id is erased.
    pub fn hash(&self, player: &str) -> String {
        self.archive.keyed_hash(player)
    }

    /// Asks for a player's deletion, unless their id is being erased already.
    pub async fn begin(&self, player: &str) -> Result<Deletion, Refusal> {
        let hash = self.hash(player);
        for attempt in 0..MAX_ATTEMPTS {
            let mut transaction = self.store.begin();
            let earlier = transaction.read::<Deletion>(&self.key(&hash)).await?;
            if let Some(deletion) = earlier.filter(|it| !it.player.is_empty()) {
                return Ok(deletion);
            }
            let (shard, day) = (self.store.shards.of(&hash), Millis::hours(24));
            let count = self.store.key(shard, format_args!("deleted:{hash}"));
            if attempt == 0 && !self.store.count_up(&count, MOST_A_DAY, day).await? {
                let message = format!("a player is deleted at most {MOST_A_DAY} times a day");
                return Err(Refusal::new(Reason::TooManyDeletions, message));
            }
            let deletion =
                Deletion { player: player.into(), create_time_ms: transaction.now(), done: false };
            self.store.enqueue(&mut transaction, &DeletionJob(hash.clone()), 0);
            if transaction.put(&self.key(&hash), &deletion).commit().await? {
                return Ok(deletion);
            }
        }
        Err(Reason::Contended.into())
    }

    /// The latest deletion under a hash.
    pub async fn get(&self, hash: &str) -> Result<Option<Deletion>, StoreError> {
        self.store.get(&self.key(hash)).await
    }

    /// Whether a player's id is being erased, so that nothing new may be stored under it.
    pub async fn is_leaving(&self, player: &str) -> Result<bool, StoreError> {
        Ok(self.get(&self.hash(player)).await?.is_some_and(|it| !it.player.is_empty()))
    }

    /// Whether the moderation service may still speak of a player who has left by their id.
    pub async fn is_pending(&self, player: &str) -> Result<bool, StoreError> {
        Ok(self.get(&self.hash(player)).await?.is_some_and(|it| !it.done))
    }

    /// Stores a deletion's next state, unless it has been asked for again meanwhile.
    pub async fn advance(&self, hash: &str, next: &Deletion) -> Result<(), StoreError> {
        let (key, mut transaction) = (self.key(hash), self.store.begin());
        let stored = transaction.read::<Deletion>(&key).await?;
        if stored.is_some_and(|it| it.create_time_ms == next.create_time_ms && !it.done) {
            match next.done {
                true => transaction.put_for(&key, next, DONE_LIFE.0),
                false => transaction.put(&key, next),
            };
            transaction.commit().await?;
        }
        Ok(())
    }

    /// Notes who is leaving a game, if it ended lately, so that leaving is no way to escape a complaint.
    pub async fn note_seat(
        &self,
        game: &str,
        ended_ms: i64,
        player: &str,
    ) -> Result<(), StoreError> {
        let life_ms = ended_ms + DONE_LIFE.0 - self.store.now_ms(Shard(0));
        if life_ms > 0 {
            let (mut transaction, key) = (self.store.begin(), self.seat_key(game));
            transaction.write("SET", &key, (self.hash(player), "PX", life_ms)).commit().await?;
        }
        Ok(())
    }

    /// The hash that [`Self::note_seat`] has noted for a game.
    pub async fn who_left(&self, game: &str) -> Result<Option<String>, StoreError> {
        self.store.query(redis::cmd("GET").arg(self.seat_key(game))).await
    }

    /// Does a [`DeletionJob`].
    pub async fn enqueue(&self, DeletionJob(hash): DeletionJob) -> Result<(), StoreError> {
        let mut transaction = self.store.begin();
        transaction.schedule(&self.queue_key(), hash.as_bytes(), Some(0)).commit().await.map(drop)
    }

    /// The hashes of the deletions that are not done. They are in one queue, so that many can share
    /// one pass over the keys.
    pub fn queue(&self) -> Queue<'_> {
        self.store.redis.queue(self.queue_key())
    }

    fn seat_key(&self, game: &str) -> String {
        self.store.key(self.store.shards.of(game), format_args!("left:{game}"))
    }

    fn queue_key(&self) -> String {
        self.store.key(Shard(0), "deletions")
    }

    fn key(&self, hash: &str) -> String {
        self.store.key(self.store.shards.of(hash), format_args!("deletion:{hash}"))
    }
}
