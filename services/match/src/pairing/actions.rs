//! Beginning, renewing and ending a seek.

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;

use super::seek::{Pool, Seek};
use super::{Pairing, SeekJob};
use crate::player::Withdrawal;
use crate::shard::MAX_ATTEMPTS;

impl Pairing {
    /// Puts a seek with this id in the place of the player's last one, and looks for a partner. A
    /// repeat renews it.
    pub async fn begin(&self, player: &str, id: u64, pool: Pool) -> Result<Seek, Refusal> {
        for _ in 0..MAX_ATTEMPTS {
            let mut transaction = self.store.begin();
            let last = self.read(&mut transaction, player).await?;
            match last {
                Some(seek) if seek.id == id && seek.pool != pool => {
                    return Err(Reason::RequestIdReused.into());
                }
                Some(seek) if seek.id == id => return self.update(player, id, true).await,
                // Its game must be in the lobby before the new seek can be paired.
                Some(Seek { game: Some(game), .. }) => self.settle(game).await?,
                _ => {}
            }
            self.seating.admit_offer(player, true).await?;
            let (rank, create_ms) =
                (self.players.profile(player).await?.seek_rank(), self.now_ms());
            let expire_ms = create_ms + self.life_ms(pool);
            let seek = Seek { id, pool, rank, create_ms, expire_ms, game: None };
            self.put(&mut transaction, player, last, seek).commit().await?;
        }
        Err(Reason::Contended.into())
    }

    /// Renews a waiting seek and looks for a partner or, unless `staying`, ends it.
    pub async fn update(&self, player: &str, id: u64, staying: bool) -> Result<Seek, Refusal> {
        let mut written = false;
        for _ in 0..MAX_ATTEMPTS {
            let mut transaction = self.store.begin();
            let seek = self.read(&mut transaction, player).await?.filter(|seek| seek.id == id);
            let seek = seek.ok_or(Reason::SeekNotFound)?;
            if let Some(game) = seek.game {
                self.settle(game).await?;
            }
            let now_ms = self.now_ms();
            if !seek.is_waiting(now_ms) {
                return Ok(seek);
            }
            if !written {
                let expire_ms = if staying { now_ms + self.life_ms(seek.pool) } else { 0 };
                let updated = Seek { expire_ms, ..seek };
                written = self.put(&mut transaction, player, Some(seek), updated).commit().await?;
            } else if !self.find_partner(player, seek).await?
                // Another player's call may have paired it meanwhile.
                && self.latest(player).await?.is_none_or(|latest| latest.game.is_none())
            {
                return Ok(seek);
            }
        }
        Err(Reason::Contended.into())
    }

    /// A player's latest seek. If it has been paired, its game has begun.
    pub async fn get(&self, player: &str) -> Result<Option<Seek>, Refusal> {
        let seek = self.latest(player).await?;
        if let Some(game) = seek.and_then(|it| it.game) {
            self.settle(game).await?;
        }
        Ok(seek)
    }

    /// Does a [`SeekJob`], with the player's rank as it is now.
    pub async fn look_again(&self, SeekJob(player): SeekJob) -> Result<(), Refusal> {
        let mut transaction = self.store.begin();
        let stands = |it: &Seek| it.pool.correspondence && it.is_waiting(self.now_ms());
        let Some(old) = self.read(&mut transaction, &player).await?.filter(stands) else {
            return Ok(());
        };
        let seek = Seek { rank: self.players.profile(&player).await?.seek_rank(), ..old };
        if !self.put(&mut transaction, &player, Some(old), seek).commit().await? {
            return Err(Reason::Contended.into());
        }
        self.find_partner(&player, seek).await.map(drop)
    }

    /// Erases the seek of a player who is leaving, with its job.
    pub async fn forget(&self, player: &str) -> Result<(), Refusal> {
        let mut transaction = self.store.begin();
        self.store.dequeue(&mut transaction, &SeekJob(player.into()));
        Ok(transaction.delete(&self.seek_key(player)).commit().await.map(drop)?)
    }

    /// Does a [`Withdrawal`]: ends the player's seek, if it is for that.
    pub async fn withdraw(&self, withdrawal: &Withdrawal) -> Result<(), Refusal> {
        let covered =
            |seek: &Seek| withdrawal.covers(!seek.pool.correspondence, true, seek.create_ms);
        if let Some(seek) = self.latest(withdrawal.player()).await?.filter(covered) {
            match self.update(withdrawal.player(), seek.id, false).await {
                Err(refusal) if refusal.reason != Reason::SeekNotFound => return Err(refusal),
                _ => {}
            }
        }
        Ok(())
    }
}
