//! Beginning, renewing and ending a seek, and finding it a partner.

use hoshi_go::{ByColor, Settings, Size};
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;

use super::seek::{Pool, Seek, Window};
use super::store::Held;
use crate::clock::TimeControl;
use crate::club::{Club, MAX_ATTEMPTS};
use crate::game::GameId;
use crate::game::domain::Terms;
use crate::outbox::Errand;
use crate::player::suggest;

impl Club {
    pub(super) fn window(&self) -> Window {
        Window { ranks: self.config.pairing_window, widens_every: self.config.pairing_widens_every }
    }

    pub(super) fn pairing_now_ms(&self) -> i64 {
        self.now_ms(Errand::PAIRING_SHARD)
    }

    pub(super) async fn begin_seek(
        &self,
        player: &str,
        id: u64,
        pool: Pool,
    ) -> Result<Seek, Refusal> {
        for _ in 0..MAX_ATTEMPTS {
            let held = self.seek_of(player).await?;
            match held.seek {
                Some(seek) if seek.id == id && seek.pool != pool => {
                    return Err(Reason::RequestIdReused.into());
                }
                Some(seek) if seek.id == id => return self.update_seek(player, id, true).await,
                // Its game must be in the lobby before the new seek can be paired.
                Some(Seek { game: Some(game), .. }) => self.settle_pairing(game).await?,
                _ => {}
            }
            self.headroom.check()?;
            self.check_may_start(player).await?;
            let (rank, create_ms) =
                (self.profile(player).await?.rating.rank(), self.pairing_now_ms());
            let expire_ms = create_ms + self.config.policy.presence_lease.0;
            self.replace_seek(&held, &Seek { id, pool, rank, create_ms, expire_ms, game: None })
                .await?;
        }
        Err(Reason::Contended.into())
    }

    /// Renews a waiting seek and looks for a partner, or if not `staying`, ends it.
    pub(super) async fn update_seek(
        &self,
        player: &str,
        id: u64,
        staying: bool,
    ) -> Result<Seek, Refusal> {
        let mut written = false;
        for _ in 0..MAX_ATTEMPTS {
            let held = self.seek_of(player).await?;
            let seek = held.seek.filter(|seek| seek.id == id).ok_or(Reason::SeekNotFound)?;
            if let Some(game) = seek.game {
                self.settle_pairing(game).await?;
            }
            let now_ms = self.pairing_now_ms();
            if !seek.is_waiting(now_ms) {
                return Ok(seek);
            }
            if !written {
                let expire_ms =
                    if staying { now_ms + self.config.policy.presence_lease.0 } else { 0 };
                written = self.replace_seek(&held, &Seek { expire_ms, ..seek }).await?;
            } else if !self.find_partner(&held, &seek).await? {
                return Ok(seek);
            }
        }
        Err(Reason::Contended.into())
    }

    /// Whether the seek has changed, as it has once it is paired.
    async fn find_partner(&self, held: &Held, seek: &Seek) -> Result<bool, Refusal> {
        let (window, now_ms) = (self.window(), self.pairing_now_ms());
        for player in self.neighbours(seek, seek.reach(window, now_ms)).await? {
            if player == held.player {
                continue;
            }
            let other = self.seek_of(&player).await?;
            let Some(theirs) =
                other.seek.filter(|theirs| theirs.is_waiting(now_ms) && theirs.pool == seek.pool)
            else {
                self.leave_pool(&other, seek.pool).await?;
                continue;
            };
            if !seek.suits(&theirs, window, now_ms) {
                continue;
            }
            if !self.is_free(&held.player).await? {
                return Ok(false);
            }
            if !self.is_free(&player).await? {
                // Out of the way of those behind, until their next renewal.
                self.leave_pool(&other, seek.pool).await?;
                continue;
            }

            let is_black =
                if seek.rank == theirs.rank { rand::random() } else { seek.rank < theirs.rank };
            let (mine, partner) = ((held, seek), (&other, &theirs));
            let seats = if is_black {
                ByColor { black: mine, white: partner }
            } else {
                ByColor { black: partner, white: mine }
            };
            let id = GameId::new(rand::random(), self.games.store.shards);
            if self
                .pair(seats, id, &self.paired_terms(seek.pool, (seek.rank - theirs.rank).abs())?)
                .await?
                || self.seek_of(&held.player).await?.seek.as_ref() != Some(seek)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn is_free(&self, player: &str) -> Result<bool, Refusal> {
        let games = self.unfinished_games(player).await?;
        Ok(games.len() < self.config.max_player_games as usize
            && !games.iter().any(|record| record.game.terms.is_live())
            && !self.is_suspended(player).await?)
    }

    fn paired_terms(&self, pool: Pool, ranks_apart: f64) -> Result<Terms, Refusal> {
        let size =
            Size::new(pool.lines.into(), pool.lines.into()).map_err(|_| Reason::RecordDamaged)?;
        let even = Settings::builder().size(size).build().map_err(|_| Reason::Internal)?;
        let limit = if pool.correspondence {
            self.config.correspondence_move_time
        } else {
            self.config.default_move_time
        };
        Ok(Terms {
            settings: suggest(&even, ranks_apart),
            control: TimeControl::PerMove { limit },
            policy: self.config.policy,
            private: false,
            rated: true,
        })
    }
}
