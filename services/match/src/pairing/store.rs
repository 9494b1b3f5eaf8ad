use hoshi_go::ByColor;
use hoshi_proto::Refusal;
use hoshi_store::{StoreError, Swap};

use super::seek::{Pool, Seek};
use crate::club::Club;
use crate::game::GameId;
use crate::game::domain::Terms;
use crate::game::store::{decode_terms, encode_terms};
use crate::outbox::Errand;
use crate::stored;

/// How long a seek that is no longer renewed can still be asked about.
const KEPT_MS: i64 = 24 * 60 * 60 * 1000;
/// Seeks on either side of a player's rank that one call looks at.
const NEIGHBOURS: usize = 16;

/// A player's latest seek, and the bytes that a change to it must find in place.
pub(super) struct Held {
    pub player: String,
    pub seek: Option<Seek>,
    bytes: Vec<u8>,
}

impl Club {
    pub(super) async fn seek_of(&self, player: &str) -> Result<Held, StoreError> {
        let bytes: Option<Vec<u8>> =
            self.redis().query(redis::cmd("GET").arg(self.seek_key(player))).await?;
        Ok(Held {
            player: player.to_owned(),
            seek: bytes.as_deref().map(decode).transpose()?,
            bytes: bytes.unwrap_or_default(),
        })
    }

    /// Whether the player's seek still was as `held`.
    pub(super) async fn replace_seek(&self, held: &Held, seek: &Seek) -> Result<bool, StoreError> {
        self.with_seek(Swap::default(), held, seek).run(self.redis()).await
    }

    /// Takes a player out of a pool in which they no longer wait, unless they have just come back.
    pub(super) async fn leave_pool(&self, held: &Held, pool: Pool) -> Result<(), StoreError> {
        let unchanged = Swap::default().expect(&self.seek_key(&held.player), &held.bytes);
        unchanged
            .write("ZREM", &self.pool_key(pool), &held.player)
            .run(self.redis())
            .await
            .map(drop)
    }

    /// Players in a seek's pool within `reach` of its rank, nearest first.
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
            found.extend(
                self.redis()
                    .query::<Vec<_>>(range.arg("LIMIT").arg(0).arg(NEIGHBOURS).arg("WITHSCORES"))
                    .await?,
            );
        }
        found.sort_by(|one, other| {
            (one.1 - seek.rank).abs().total_cmp(&(other.1 - seek.rank).abs())
        });
        Ok(found.into_iter().map(|(player, _)| player).collect())
    }

    /// Gives two seeks their game, unless either has changed since it was read.
    pub(super) async fn pair(
        &self,
        seats: ByColor<(&Held, &Seek)>,
        id: GameId,
        terms: &Terms,
    ) -> Result<bool, StoreError> {
        let (black, white) = (seats.black.0.player.clone(), seats.white.0.player.clone());
        let pairing =
            stored::pack(&stored::Pairing { black, white, terms: Some(encode_terms(terms)) });
        let mut swap = Swap::default().write("SET", &self.pairing_key(id), pairing);
        for (held, seek) in [seats.black, seats.white] {
            swap = self.with_seek(swap, held, &Seek { game: Some(id), ..*seek });
        }
        self.enqueue(swap, Errand::Pairing(id), 0).run(self.redis()).await
    }

    /// Begins the game of a pairing, if that has not been done.
    pub async fn settle_pairing(&self, id: GameId) -> Result<(), Refusal> {
        let key = self.pairing_key(id);
        if let Some(bytes) =
            self.redis().query::<Option<Vec<u8>>>(redis::cmd("GET").arg(&key)).await?
        {
            let stored::Pairing { black, white, terms } = stored::unpack(&bytes)?;
            self.start_game(id, &ByColor { black, white }, &decode_terms(terms)?).await?;
        }
        self.strike_off(Swap::default().write("DEL", &key, None::<u8>), Errand::Pairing(id))
            .run(self.redis())
            .await?;
        Ok(())
    }

    fn with_seek(&self, swap: Swap, held: &Held, seek: &Seek) -> Swap {
        let key = self.seek_key(&held.player);
        let mut swap =
            swap.expect(&key, &held.bytes).write("SET", &key, (encode(seek), "PX", KEPT_MS));
        if let Some(before) = held.seek {
            swap = swap.write("ZREM", &self.pool_key(before.pool), &held.player);
        }
        if seek.is_waiting(self.now_ms(Errand::PAIRING_SHARD)) {
            let pool = self.pool_key(seek.pool);
            swap = swap
                .write("ZADD", &pool, (seek.rank, &held.player))
                .write("PEXPIRE", &pool, KEPT_MS);
        }
        swap
    }

    fn seek_key(&self, player: &str) -> String {
        self.key(Errand::PAIRING_SHARD, format_args!("seek:{player}"))
    }

    fn pool_key(&self, pool: Pool) -> String {
        let pace = if pool.correspondence { "correspondence" } else { "live" };
        self.key(
            Errand::PAIRING_SHARD,
            format_args!("pool:{}:{pace}:{:016x}", pool.lines, pool.circle),
        )
    }

    fn pairing_key(&self, id: GameId) -> String {
        self.key(Errand::PAIRING_SHARD, format_args!("pairing:{id}"))
    }
}

fn encode(seek: &Seek) -> Vec<u8> {
    stored::pack(&stored::Seek {
        id: seek.id,
        lines: seek.pool.lines.into(),
        correspondence: seek.pool.correspondence,
        circle: seek.pool.circle,
        rank: seek.rank,
        create_time_ms: seek.create_ms,
        expire_time_ms: seek.expire_ms,
        game_id: seek.game.map(|id| id.to_string()).unwrap_or_default(),
    })
}

fn decode(bytes: &[u8]) -> Result<Seek, StoreError> {
    let stored: stored::Seek = stored::unpack(bytes)?;
    Ok(Seek {
        id: stored.id,
        pool: Pool {
            lines: stored.lines as u8,
            correspondence: stored.correspondence,
            circle: stored.circle,
        },
        rank: stored.rank,
        create_ms: stored.create_time_ms,
        expire_ms: stored.expire_time_ms,
        game: GameId::parse(stored.game_id),
    })
}
