//! Doing what has fallen due.

use futures_util::future::join_all;
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;

use crate::clock::Millis;
use crate::club::Club;
use crate::game::domain::Command;
use crate::game::store::Chore;
use crate::game::{Order, Record};
use crate::presence::{Cause, Link};

impl Club {
    /// Whether all went well.
    pub(super) async fn do_chores(&self, chores: &[Chore]) -> bool {
        let mut succeeded = true;
        for kind in chores
            .chunk_by(|one, other| std::mem::discriminant(one) == std::mem::discriminant(other))
        {
            succeeded &= !join_all(kind.iter().map(|&chore| self.attempt_chore(chore)))
                .await
                .contains(&false);
        }
        succeeded
    }

    async fn attempt_chore(&self, chore: Chore) -> bool {
        let store = &self.games.store;
        match self.do_chore(chore).await {
            Ok(()) => true,
            Err(refusal)
                if matches!(refusal.reason, Reason::GameNotFound | Reason::ChallengeNotFound) =>
            {
                store.strike_off(chore).await.is_ok()
            }
            Err(refusal) if matches!(refusal.reason, Reason::RecordDamaged | Reason::Internal) => {
                tracing::error!(game = %chore.game(), error = %refusal, "a game's timer is set aside");
                store.set_aside(chore).await.is_ok()
            }
            Err(_) => false,
        }
    }

    async fn do_chore(&self, chore: Chore) -> Result<(), Refusal> {
        let (games, store) = (&self.games, &self.games.store);
        let since = |uptime_ms| Millis(store.now(chore.shard()).uptime_ms() - uptime_ms);
        match chore {
            Chore::Deadline { id, due_ms } => {
                let fired = games
                    .execute(id, |_| Ok(Order { reschedule: true, ..Command::Tick.into() }))
                    .await?;
                if !fired.events.is_empty() {
                    games.metrics.timer_fired(since(due_ms));
                }
            }
            Chore::Lapsed { id, color, expired_ms } => {
                let lapse = |record: &Record| {
                    let ago = since(expired_ms) + record.game.terms.policy.presence_lease;
                    let unlink = Command::Unlink {
                        color: Some(color),
                        link: Link::Lease,
                        ago,
                        cause: Cause::Dropped,
                    };
                    Ok(Order { lapsed: Some(color), ..unlink.into() })
                };
                games.execute(id, lapse).await?;
            }
            Chore::Orphaned { id, pod, last_beat_ms } => {
                let (link, cause) = (Link::Pod(pod), Cause::ServerLost);
                let unlink = |_: &Record| {
                    Ok(Command::Unlink { color: None, link, ago: since(last_beat_ms), cause }
                        .into())
                };
                games.execute(id, unlink).await?;
            }
            Chore::Errand(errand) => self.run_errand(errand).await?,
        }
        Ok(())
    }
}
