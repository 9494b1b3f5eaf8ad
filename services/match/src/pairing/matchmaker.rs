//! Beginning, renewing and ending a seek, and finding it a partner.

use hoshi_go::{ByColor, Settings, Size};
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;

use super::Pairing;
use super::seek::{Pool, Seek};
use crate::clock::TimeControl;
use crate::game::domain::Terms;
use crate::game::{GameId, Origin};
use crate::player::suggest;
use crate::seating::NewGame;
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
            self.seating.admit_offer(player).await?;
            let (rank, create_ms) =
                (self.players.profile(player).await?.rating.rank(), self.now_ms());
            let expire_ms = create_ms + self.policy.presence_lease.0;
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
                let expire_ms = if staying { now_ms + self.policy.presence_lease.0 } else { 0 };
                let updated = Seek { expire_ms, ..seek };
                written = self.put(&mut transaction, player, Some(seek), updated).commit().await?;
            } else if !self.find_partner(player, seek).await? {
                return Ok(seek);
            }
        }
        Err(Reason::Contended.into())
    }

    /// Returns whether the seek has changed, as it has once it is paired.
    async fn find_partner(&self, player: &str, seek: Seek) -> Result<bool, Refusal> {
        let (window, now_ms) = (self.window(), self.now_ms());
        for other in self.neighbours(&seek, seek.reach(window, now_ms)).await? {
            if other == player {
                continue;
            }
            let mut transaction = self.store.begin();
            let theirs = self.read(&mut transaction, &other).await?;
            let theirs = theirs.filter(|it| it.is_waiting(now_ms) && it.pool == seek.pool);
            if theirs.is_some_and(|theirs| !seek.suits(&theirs, window, now_ms)) {
                continue;
            }
            if self.seating.obstacle(player, Origin::Pairing).await?.is_some() {
                return Ok(false);
            }
            let is_free = self.seating.obstacle(&other, Origin::Pairing).await?.is_none();
            let Some(theirs) = theirs.filter(|_| is_free) else {
                // Out of the way of those behind, until their next renewal.
                self.leave_pool(&mut transaction, &other, seek.pool).commit().await?;
                continue;
            };

            if self.read(&mut transaction, player).await? != Some(seek) {
                return Ok(true);
            }
            let game = self.game_for((player, &seek), (&other, &theirs))?;
            for (player, seek) in [(player, seek), (&other, theirs)] {
                self.put(
                    &mut transaction,
                    player,
                    Some(seek),
                    Seek { game: Some(game.id), ..seek },
                );
            }
            if self.agree(&mut transaction, &game).commit().await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The weaker player takes Black, with the suggested handicap.
    fn game_for(&self, one: (&str, &Seek), other: (&str, &Seek)) -> Result<NewGame, Refusal> {
        let (pool, gap) = (one.1.pool, other.1.rank - one.1.rank);
        let one_is_black = if gap == 0.0 { rand::random() } else { gap > 0.0 };
        let (black, white) = if one_is_black { (one.0, other.0) } else { (other.0, one.0) };
        let size = Size::new(pool.lines.into(), pool.lines.into());
        let even = Settings::builder().size(size.map_err(|_| Reason::RecordDamaged)?).build();
        let limit = match pool.correspondence {
            true => self.config.correspondence_move_time,
            false => self.live_move_time,
        };
        Ok(NewGame {
            id: GameId::new(rand::random(), self.store.shards),
            players: ByColor { black: black.to_owned(), white: white.to_owned() },
            terms: Terms {
                settings: suggest(&even.map_err(|_| Reason::Internal)?, gap.abs()),
                control: TimeControl::PerMove { limit },
                policy: self.policy,
                private: false,
                rated: true,
            },
            origin: Origin::Pairing,
        })
    }
}
