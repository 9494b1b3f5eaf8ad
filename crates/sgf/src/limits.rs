//! Bounds on the time and memory that one file can cost.

/// Something of which a file may have only so many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Bytes in the file.
    Bytes,
    /// Nodes in the first game, variations included.
    Nodes,
    /// Variations within variations. Some servers open one for every move.
    Depth,
    /// Moves and set-up nodes on the main line. Each move is compared with all earlier positions.
    Steps,
    /// Values on the main line, of the properties that are read. Comments and markup do not count.
    Values,
}

impl Limit {
    /// How many are allowed.
    pub const fn most(self) -> usize {
        match self {
            Self::Bytes => 8 << 20,
            Self::Nodes => 500_000,
            Self::Depth | Self::Values => 100_000,
            Self::Steps => 20_000,
        }
    }

    pub(crate) const fn unit(self) -> &'static str {
        match self {
            Self::Bytes => "bytes",
            Self::Nodes => "nodes",
            Self::Depth => "levels of nesting",
            Self::Steps => "moves and set-ups on its main line",
            Self::Values => "values on its main line",
        }
    }
}
