//! Turns a timer that has fallen due into a command to its game.

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;

use super::domain::Command;
use super::games::{CommandRequest, Games};
use super::record::Record;
use super::timers::{Initial, Timer};
use crate::clock::Millis;
use crate::presence::{Cause, Link};

/// How soon a deadline is tried again when its player's pod has yet to be heard from.
const RETRY: Millis = Millis(25);

impl Games {
    /// Acts on a timer that fell due at `due_ms` of its shard's uptime. It is safe to do twice, and
    /// the commit moves or removes the timer.
    pub async fn fire(&self, timer: Timer, due_ms: i64) -> Result<(), Refusal> {
        let id = timer.game();
        let late = || Millis(self.store.now(id.shard()).uptime_ms() - due_ms);
        let order = |record: &Record| {
            let (command, lapsed) = match timer {
                Timer::Streams(pod, _) => {
                    let (link, cause) = (Link::Pod(pod), Cause::ServerLost);
                    (Command::Unlink { color: None, link, ago: late(), cause }, None)
                }
                Timer::LeasedStream(_, _, Initial(color)) => {
                    let (color, link, cause) = (Some(color), Link::Lease, Cause::ServerLost);
                    (Command::Unlink { color, link, ago: late(), cause }, None)
                }
                Timer::Lease(_, Initial(color)) => {
                    let (color, link, cause) = (Some(color), Link::Lease, Cause::Dropped);
                    let ago = late() + record.game.terms.policy.presence_lease;
                    (Command::Unlink { color, link, ago, cause }, color)
                }
                Timer::Deadline(_) => (Command::Tick, None),
            };
            Ok(CommandRequest { lapsed, is_timer: true, ..command.into() })
        };
        match (timer, self.execute(id, order).await) {
            (Timer::Deadline(_), Ok(fired)) if !fired.events.is_empty() => {
                self.metrics.timer_fired(late());
            }
            (Timer::Deadline(_), Err(Refusal { reason: Reason::Contended, .. })) => {
                let again_ms = self.store.now(id.shard()).uptime_ms() + RETRY.0;
                let deadlines = self.store.timers(id.shard(), timer.set());
                deadlines.reschedule(id.as_str().as_bytes(), Some(again_ms)).await?;
            }
            // The log does not say which pod holds such a stream, so no commit removes its timer.
            (Timer::LeasedStream(..), Ok(_)) => {
                let streams = self.store.timers(id.shard(), timer.set());
                streams.reschedule(timer.to_string().as_bytes(), None).await?;
            }
            (_, fired) => drop(fired?),
        }
        Ok(())
    }
}
