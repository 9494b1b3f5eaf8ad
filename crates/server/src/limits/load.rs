//! Calls in flight, and which are refused first.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;

use super::settings::Limits;

/// A long message counts as one more call for each of these, which bounds their memory.
const BYTES_A_SLOT: usize = 64 << 10;
const RETRY_OVERLOAD_AFTER: Duration = Duration::from_millis(250);

/// Each value is the quarters of the limit up to which such a call is taken.
#[derive(Clone, Copy)]
pub(crate) enum Priority {
    NewGame = 2,
    Ordinary = 3,
    RunningGame = 4,
}

/// The calls in flight in this process.
pub(crate) struct Load {
    most: usize,
    taken: Arc<AtomicUsize>,
}

/// A call's share of the process, given back when dropped.
pub(crate) struct Slot {
    taken: Arc<AtomicUsize>,
    held: usize,
    ceiling: usize,
}

impl Load {
    pub fn new(limits: &Limits) -> Self {
        Self { most: limits.max_calls as usize, taken: Arc::default() }
    }

    /// Counts a call, or refuses it with `OVERLOADED`.
    pub fn enter(&self, priority: Priority) -> Result<Slot, Refusal> {
        let ceiling = self.most * priority as usize / 4;
        let mut slot = Slot { taken: Arc::clone(&self.taken), held: 0, ceiling };
        slot.take(1)?;
        Ok(slot)
    }
}

impl Slot {
    /// Counts the call once more for each part of a long message.
    pub fn weigh(&mut self, message_bytes: usize) -> Result<(), Refusal> {
        // However low the limit, a process with nothing else to do takes the longest message.
        match (message_bytes / BYTES_A_SLOT).min(self.ceiling - self.held) {
            0 => Ok(()),
            more => self.take(more),
        }
    }

    /// A refused call is never counted, or a flood of new games could push out a move.
    fn take(&mut self, more: usize) -> Result<(), Refusal> {
        let fits = |taken| Some(taken + more).filter(|&taken| taken <= self.ceiling);
        self.taken
            .fetch_update(Relaxed, Relaxed, fits)
            .map_err(|_| overloaded("the server has too many calls in flight"))?;
        self.held += more;
        Ok(())
    }
}

/// The refusal for a process that is full, whoever has filled it.
pub(crate) fn overloaded(why: &str) -> Refusal {
    Refusal::new(Reason::Overloaded, why).retry_after(RETRY_OVERLOAD_AFTER)
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.taken.fetch_sub(self.held, Relaxed);
    }
}
