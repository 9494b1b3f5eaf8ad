//! Seeks, their pools and the agreed games in Redis.

use hoshi_go::ByColor;
use hoshi_proto::Refusal;
use hoshi_store::{StoreError, Transaction};

use super::seek::{Pool, Seek};
use super::{Pairing, PairingJob, SHARD, SeekJob};
use crate::game::store::{decode_terms, encode_terms};
use crate::game::{GameId, Origin};
use crate::seating::NewGame;
use crate::stored;

/// How long a seek that is no longer renewed can still be asked about.
const KEPT_MS: i64 = 24 * 60 * 60 * 1000;
/// The longest that a correspondence seek goes without looking. A new seek looks at once.
const LONGEST_WAIT_MS: i64 = 60 * 60 * 1000;
/// Seeks on either side of a player's rank that one call looks at.
const NEIGHBOURS: usize = 16;

impl Pairing {
    /// Does a [`PairingJob`]: begins the game of a pairing, if that has not been done.
    pub async fn settle(&self, id: GameId) -> Result<(), Refusal> {
        let key = self.pairing_key(id);
        if let Some(stored::Pairing { black, white, terms }) = self.store.get(&key).await? {
            let (players, terms) = (ByColor { black, white }, decode_terms(terms)?);
            self.seating.start(&NewGame { id, players, terms, origin: Origin::Pairing }).await?;
            let mut transaction = self.store.begin();
            self.store.dequeue(&mut transaction, &PairingJob(id));
            transaction.write("DEL", &key, None::<u8>).commit().await?;
        }
        Ok(())
    }

    /// A player's latest seek.
    pub(super) async fn latest(&self, player: &str) -> Result<Option<Seek>, StoreError> {
        Ok(self.store.get(&self.seek_key(player)).await?.map(decode))
    }

    /// The same, for a transaction that depends on it.
    pub(super) async fn read(
        &self,
        transaction: &mut Transaction<'_>,
        player: &str,
    ) -> Result<Option<Seek>, StoreError> {
        Ok(transaction.read(&self.seek_key(player)).await?.map(decode))
    }

    /// Replaces the seek that a transaction has read, and keeps the pools in step.
    pub(super) fn put<'t, 'r>(
        &self,
        transaction: &'t mut Transaction<'r>,
        player: &str,
        before: Option<Seek>,
        seek: Seek,
    ) -> &'t mut Transaction<'r> {
        if let Some(before) = before {
            self.leave_pool(transaction, player, before.pool);
        }
        let (now_ms, mut kept_ms) = (self.now_ms(), KEPT_MS);
        if seek.is_waiting(now_ms) {
            kept_ms += self.life_ms(seek.pool);
            let pool = self.pool_key(seek.pool);
            transaction.write("ZADD", &pool, (seek.rank, player)).write("PEXPIRE", &pool, kept_ms);
            if seek.pool.correspondence {
                // Often while its window is narrow, and then ever less.
                let wait_ms = ((now_ms - seek.create_ms) / 4)
                    .min(LONGEST_WAIT_MS)
                    .max(self.window().widens_every.0);
                self.store.enqueue(transaction, &SeekJob(player.into()), now_ms + wait_ms);
            }
        } else if seek.pool.correspondence {
            self.store.dequeue(transaction, &SeekJob(player.into()));
        }
        transaction.put_for(&self.seek_key(player), &encode(&seek), kept_ms)
    }

    pub(super) fn leave_pool<'t, 'r>(
        &self,
        transaction: &'t mut Transaction<'r>,
        player: &str,
        pool: Pool,
    ) -> &'t mut Transaction<'r> {
        transaction.write("ZREM", &self.pool_key(pool), player)
    }

    /// Stores the game that two seeks have been given, with the job that begins it.
    pub(super) fn agree<'t, 'r>(
        &self,
        transaction: &'t mut Transaction<'r>,
        game: &NewGame,
    ) -> &'t mut Transaction<'r> {
        let (ByColor { black, white }, terms) = (game.players.clone(), encode_terms(&game.terms));
        self.store.enqueue(transaction, &PairingJob(game.id), 0);
        let pairing = stored::Pairing { black, white, terms: Some(terms) };
        transaction.put(&self.pairing_key(game.id), &pairing)
    }

    /// The players in a seek's pool within `reach` of its rank, nearest first.
    pub(super) async fn neighbours(
        &self,
        seek: &Seek,
        reach: f64,
    ) -> Result<Vec<String>, StoreError> {
        let mut found: Vec<(String, f64)> = Vec::new();
        for (from, to, order) in [
            (format!("{}", seek.rank), seek.rank + reach, None),
            (format!("({}", seek.rank), seek.rank - reach, Some("REV")),
        ] {
            let mut range = redis::cmd("ZRANGE");
            range.arg(self.pool_key(seek.pool)).arg(from).arg(to).arg("BYSCORE").arg(order);
            range.arg("LIMIT").arg(0).arg(NEIGHBOURS).arg("WITHSCORES");
            found.extend(self.store.query::<Vec<_>>(&range).await?);
        }
        let gap = |(_, rank): &(String, f64)| (rank - seek.rank).abs();
        found.sort_by(|one, other| gap(one).total_cmp(&gap(other)));
        Ok(found.into_iter().map(|(player, _)| player).collect())
    }

    pub(super) fn seek_key(&self, player: &str) -> String {
        self.store.key(SHARD, format_args!("seek:{player}"))
    }

    fn pool_key(&self, Pool { lines, correspondence, circle }: Pool) -> String {
        let pace = if correspondence { "correspondence" } else { "live" };
        self.store.key(SHARD, format_args!("pool:{lines}:{pace}:{circle:016x}"))
    }

    fn pairing_key(&self, id: GameId) -> String {
        self.store.key(SHARD, format_args!("pairing:{id}"))
    }
}

fn encode(seek: &Seek) -> stored::Seek {
    stored::Seek {
        id: seek.id,
        lines: seek.pool.lines.into(),
        correspondence: seek.pool.correspondence,
        circle: seek.pool.circle,
        rank: seek.rank,
        create_time_ms: seek.create_ms,
        expire_time_ms: seek.expire_ms,
        game_id: seek.game.map(|id| id.to_string()).unwrap_or_default(),
    }
}

fn decode(stored: stored::Seek) -> Seek {
    let stored::Seek { id, correspondence, circle, rank, .. } = stored;
    Seek {
        id,
        pool: Pool { lines: stored.lines as u8, correspondence, circle },
        rank,
        create_ms: stored.create_time_ms,
        expire_ms: stored.expire_time_ms,
        game: GameId::parse(stored.game_id),
    }
}
