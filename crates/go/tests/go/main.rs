//! The game of Go through its public API.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod benson;
mod captures;
mod corpus;
mod counting;
mod diagram;
mod geometry;
mod handicap;
mod naive;
mod properties;
mod repetition;
