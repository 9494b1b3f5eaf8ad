//! Measures the CPU time that a piece of code takes.
//!
//! The time of day would blame a caller for a thread that the system had stopped. The thread's own
//! clock does not, but reading it is a system call, so it is read only about once a millisecond.

use std::cell::Cell;
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

const PRECISION: Duration = Duration::from_millis(1);

thread_local! {
    /// When this thread's clock was last read, and what it showed.
    static CHECKPOINT: Cell<Option<(Instant, Duration)>> = const { Cell::new(None) };
}

/// Runs `work`, and returns its CPU time too. That is too high by at most [`PRECISION`].
pub(super) fn measure<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let began = Instant::now();
    let recent = CHECKPOINT.get().filter(|&(at, _)| began.duration_since(at) < PRECISION);
    let checkpoint = recent.unwrap_or_else(|| (began, thread_time()));
    CHECKPOINT.set(Some(checkpoint));
    let output = work();
    match began.elapsed() {
        short if short < PRECISION => (output, short),
        long => (output, long.min(thread_time().saturating_sub(checkpoint.1))),
    }
}

fn thread_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn computing_is_counted_and_a_stopped_thread_is_not() {
        let time = Duration::from_millis(50);
        let until = thread_time() + time;
        assert!(measure(|| while thread_time() < until {}).1 > time / 2);
        assert!(measure(|| std::thread::sleep(time)).1 < time / 2);
    }
}
