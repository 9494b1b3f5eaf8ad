//! Who does not want to hear from whom: blocks, and a game's chat that a player has muted.
//!
//! Only the player who blocks is ever refused for it. For the other, everything seems to work as before.

use std::collections::HashSet;
use std::sync::Arc;

use hoshi_go::{ByColor, Color};
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use hoshi_store::StoreError;

use crate::game::store::Note;
use crate::game::{GameId, Games, Initial};
use crate::leavers::Leavers;
use crate::shard::{MAX_ATTEMPTS, Store};

/// The kind of key that holds a player's blocks.
pub const BLOCKS: &str = "player-blocks";
const MOST_BLOCKS: usize = 1000;

/// Owns `player-blocks:PLAYER`, and the notes `muted B` and `muted W` on a game. A block is stored
/// under the keyed hash of the other's id, so that leaving the club and coming back does not end it.
pub struct Blocks {
    pub store: Arc<Store>,
    pub games: Arc<Games>,
    pub leavers: Arc<Leavers>,
}

impl Blocks {
    /// Has a player block another.
    pub async fn add(&self, player: &str, other: &str) -> Result<(), Refusal> {
        let key = self.key(player);
        let count: usize = self.store.query(redis::cmd("HLEN").arg(&key)).await?;
        if count >= MOST_BLOCKS && !self.has(player, other).await? {
            return Err(Refusal::new(
                Reason::TooManyBlocks,
                format!("a player blocks at most {MOST_BLOCKS} others"),
            ));
        } else if self.leavers.is_leaving(player).await? {
            return Err(Reason::PlayerLeft.into());
        }
        let shown = if self.leavers.is_leaving(other).await? { "" } else { other };
        self.store.begin().write("HSET", &key, (self.leavers.hash(other), shown)).commit().await?;
        Ok(())
    }

    /// Ends a block.
    pub async fn remove(&self, player: &str, other: &str) -> Result<(), StoreError> {
        let (key, hash) = (self.key(player), self.leavers.hash(other));
        self.store.begin().write("HDEL", &key, hash).commit().await.map(drop)
    }

    /// Those whom a player blocks and who have not left the club, in order.
    pub async fn list(&self, player: &str) -> Result<Vec<String>, StoreError> {
        let mut ids: Vec<String> =
            self.store.query(redis::cmd("HVALS").arg(self.key(player))).await?;
        ids.retain(|id| !id.is_empty());
        ids.sort();
        Ok(ids)
    }

    /// Whether a player blocks another.
    pub async fn has(&self, player: &str, other: &str) -> Result<bool, StoreError> {
        self.store
            .query(redis::cmd("HEXISTS").arg(self.key(player)).arg(self.leavers.hash(other)))
            .await
    }

    /// Whether either of two players blocks the other.
    pub async fn between(&self, one: &str, other: &str) -> Result<bool, StoreError> {
        let (there, back) = tokio::try_join!(self.has(one, other), self.has(other, one))?;
        Ok(there || back)
    }

    /// Refuses a player who turns to somebody whom they block.
    pub async fn check(&self, player: &str, other: &str) -> Result<(), Refusal> {
        if self.has(player, other).await? { Err(Reason::PlayerBlocked.into()) } else { Ok(()) }
    }

    /// Whether the opponent's chat messages are kept from a seat.
    pub async fn is_chat_muted(
        &self,
        game: GameId,
        players: &ByColor<String>,
        seat: Color,
    ) -> Result<bool, StoreError> {
        Ok(self.has(&players[seat], &players[seat.opponent()]).await?
            || !self.note(game, seat).get().await?.is_empty())
    }

    /// Mutes a game's chat for a seat, or ends that.
    pub async fn mute_chat(&self, game: GameId, seat: Color, muted: bool) -> Result<(), Refusal> {
        let (note, new) = (self.note(game, seat), if muted { "1" } else { "" });
        for _ in 0..MAX_ATTEMPTS {
            let old = note.get().await?;
            if old == new.as_bytes() || note.replace(&mut self.store.begin(), old, new).await? {
                return Ok(());
            }
        }
        Err(Reason::Contended.into())
    }

    /// Erases the ids of players who are leaving from another's blocks.
    pub async fn forget(&self, player: &str, leaving: &HashSet<String>) -> Result<(), StoreError> {
        for id in self.list(player).await?.iter().filter(|&id| leaving.contains(id)) {
            let (key, hash, mut transaction) =
                (self.key(player), self.leavers.hash(id), self.store.begin());
            transaction
                .check("HGET", &key, &hash, id)
                .write("HSET", &key, (&hash, ""))
                .commit()
                .await?;
        }
        Ok(())
    }

    fn note(&self, game: GameId, seat: Color) -> Note<'_> {
        self.games.logs.note(game, format_args!("muted {}", Initial(seat)))
    }

    fn key(&self, player: &str) -> String {
        self.store.player_key(BLOCKS, player)
    }
}
