//! Bounds on the time and memory that one file can cost.

/// The largest file that is read: 8 MiB.
pub const MAX_BYTES: usize = 8 << 20;

/// Nodes in the first game, variations included.
pub(crate) const MAX_NODES: usize = 500_000;

/// Variations within variations. Some servers open one for every move.
pub(crate) const MAX_DEPTH: usize = 100_000;

/// Moves and set-up nodes on the main line. Each move is compared with all earlier positions.
pub(crate) const MAX_STEPS: usize = 20_000;

/// Values on the main line, of the properties that are read. Comments and markup do not count.
pub(crate) const MAX_VALUES: usize = 100_000;
