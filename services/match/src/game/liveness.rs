//! Keeps a flag from falling on a player whose pod may have crashed.
//!
//! A crash is known only once the pod has been silent for a while. Until then its players look
//! present, and their clocks look as if they ran.

use hoshi_store::{Reading, StoreError};

use super::record::Record;
use super::timers::{Initial, Timer};
use crate::presence::Link;
use crate::shard::{DEAD_AFTER, Store, TimerSet};

/// What is known of the pods through which the player to move is present.
pub(super) enum Liveness {
    /// The player's time is not up, or no crash can be the reason that it is.
    Sure,
    /// None of them has been heard from since the player's time ran out.
    Unknown,
    /// They have all died, the one that held this link after a last beat at that uptime.
    Dead(Link, i64),
}

/// Asks Redis only if the player's time is up.
pub(super) async fn check(
    store: &Store,
    record: &Record,
    reading: Reading,
) -> Result<Liveness, StoreError> {
    let now = record.stamp(reading).at;
    let Some(timing) = record.game.timing().filter(|timing| timing.deadline() <= now) else {
        return Ok(Liveness::Sure);
    };
    let (shard, mut latest) = (record.id.shard(), None);
    for &link in record.game.seats[timing.color].presence_state.links() {
        let (streams, mut last) = (store.timers(shard, TimerSet::Streams), None);
        for (pod, beat_ms) in store.last_beats(shard).await? {
            let leased = Timer::LeasedStream(pod, record.id, Initial(timing.color)).to_string();
            if link == Link::Pod(pod)
                || (link == Link::Lease && streams.contains(leased.as_bytes()).await?)
            {
                last = last.max(Some(if pod == store.pod { i64::MAX } else { beat_ms }));
            }
        }
        match last.filter(|&beat_ms| beat_ms < record.uptime_ms(timing.deadline())) {
            None => return Ok(Liveness::Sure),
            Some(beat_ms) if latest.is_none_or(|(_, latest_ms)| latest_ms < beat_ms) => {
                latest = Some((link, beat_ms));
            }
            Some(_) => {}
        }
    }
    Ok(match latest {
        None => Liveness::Sure,
        Some((_, beat_ms)) if reading.uptime_ms() - beat_ms <= DEAD_AFTER.0 => Liveness::Unknown,
        Some((link, beat_ms)) => Liveness::Dead(link, beat_ms),
    })
}
