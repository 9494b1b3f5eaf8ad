//! Keeps a flag from falling on a player whose pod may have crashed.
//!
//! A crash is known only once the pod has been silent for a while. Until then its players look
//! present, and their clocks look as if they ran.

use hoshi_store::{Reading, StoreError};

use super::record::Record;
use crate::presence::{Link, PodId};
use crate::shard::{DEAD_AFTER, Store};

/// What is known of the pods through which the player to move is present.
pub(super) enum Liveness {
    /// The player's time is not up, or no crash can be the reason that it is.
    Sure,
    /// None of them has been heard from since the player's time ran out.
    Unknown,
    /// They have all died, this one after a last beat at that uptime.
    Dead(PodId, i64),
}

/// Asks Redis only if the player's time is up and all their links are to other pods.
pub(super) async fn check(
    store: &Store,
    record: &Record,
    reading: Reading,
) -> Result<Liveness, StoreError> {
    let now = record.stamp(reading).at;
    let Some(timing) = record.game.timing().filter(|timing| timing.deadline() <= now) else {
        return Ok(Liveness::Sure);
    };
    let mut latest = None;
    for &link in record.game.seats[timing.color].attendance.links() {
        let beat_ms = match link {
            Link::Pod(pod) if pod != store.pod => {
                store.last_beat(record.id.shard(), pod).await?.map(|beat_ms| (beat_ms, pod.0))
            }
            Link::Pod(_) | Link::Lease => None,
        };
        if beat_ms.is_none_or(|(beat_ms, _)| beat_ms >= record.uptime_ms(timing.deadline())) {
            return Ok(Liveness::Sure);
        }
        latest = latest.max(beat_ms);
    }
    Ok(match latest {
        None => Liveness::Sure,
        Some((beat_ms, _)) if reading.uptime_ms() - beat_ms <= DEAD_AFTER.0 => Liveness::Unknown,
        Some((beat_ms, pod)) => Liveness::Dead(PodId(pod), beat_ms),
    })
}
