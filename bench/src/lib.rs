//! What the benchmarks share.

pub mod endings;
pub mod figures;
pub mod gnugo;

use std::path::PathBuf;

use anyhow::Context;
use rustix::time::{ClockId, clock_gettime};

/// The folder of real games that `HOSHI_CORPUS` names.
pub fn corpus() -> anyhow::Result<PathBuf> {
    let folder = std::env::var_os("HOSHI_CORPUS");
    folder.map(PathBuf::from).context("set HOSHI_CORPUS to a corpus folder: see docs/testing.md")
}

/// What `work` returns, and the milliseconds of CPU time that this process spent on it.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let cpu_ms = || {
        let now = clock_gettime(ClockId::ProcessCPUTime);
        now.tv_sec as f64 * 1e3 + now.tv_nsec as f64 / 1e6
    };
    let start = cpu_ms();
    (work(), cpu_ms() - start)
}
