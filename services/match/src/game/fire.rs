//! Turns a timer that has fallen due into a command to its game.

use hoshi_proto::Refusal;

use super::domain::Command;
use super::games::{Games, Order};
use super::record::Record;
use super::timers::{Initial, Timer};
use crate::clock::Millis;
use crate::presence::{Cause, Link};

impl Games {
    /// Acts on a timer that fell due at `due_ms` of its shard's uptime. It is safe to do twice, and
    /// the commit moves or removes the timer.
    pub async fn fire(&self, timer: Timer, due_ms: i64) -> Result<(), Refusal> {
        let id = timer.game();
        let late = || Millis(self.store.now(id.shard()).uptime_ms() - due_ms);
        let order = |record: &Record| {
            Ok(match timer {
                Timer::Streams(pod, _) => {
                    let (link, cause) = (Link::Pod(pod), Cause::ServerLost);
                    Command::Unlink { color: None, link, ago: late(), cause }.into()
                }
                Timer::Lease(_, Initial(color)) => {
                    let (color, link, cause) = (Some(color), Link::Lease, Cause::Dropped);
                    let ago = late() + record.game.terms.policy.presence_lease;
                    Order { lapsed: color, ..Command::Unlink { color, link, ago, cause }.into() }
                }
                Timer::Deadline(_) => Order { reschedule: true, ..Command::Tick.into() },
            })
        };
        let fired = self.execute(id, order).await?;
        if matches!(timer, Timer::Deadline(_)) && !fired.events.is_empty() {
            self.metrics.timer_fired(late());
        }
        Ok(())
    }
}
