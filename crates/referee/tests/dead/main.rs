//! Dead stones and estimates, on diagrams and on real games.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod corpus;
mod diagram;
mod estimates;
mod guarantees;
mod shapes;
mod winner;
