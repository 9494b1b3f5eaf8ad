//! Dead stones, on diagrams and on real games.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod diagram;
mod shapes;
