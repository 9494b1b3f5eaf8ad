//! What the benchmarks share.

use std::path::PathBuf;

use anyhow::Context;

/// The folder of real games that `HOSHI_CORPUS` names.
pub fn corpus() -> anyhow::Result<PathBuf> {
    let folder = std::env::var_os("HOSHI_CORPUS");
    folder.map(PathBuf::from).context("set HOSHI_CORPUS to a corpus folder: see docs/testing.md")
}
