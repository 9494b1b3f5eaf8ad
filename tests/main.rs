//! Black-box tests: real processes and real Redis, over gRPC.
//!
//! With `HOSHI_TEST_CLUSTER=1` each Redis is a one-node cluster, which refuses any script that
//! crosses slots.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod harness;

mod around;
mod bad_input;
mod clients;
mod clocks;
mod corpus;
mod dev;
mod durability;
mod lobby;
mod moderation;
mod play;
mod pods;
mod rules;
mod rulesets;
mod sgf;
mod shell;
