//! One game from its first move to its result.
//!
//! Dependencies point inward: `api` and `store` know `domain`, which knows neither. `games` joins
//! the two for commands, and `watch` for streams.

pub(crate) mod api;
pub(crate) mod domain;
mod games;
mod id;
mod policy_flags;
mod proposals;
mod record;
pub(crate) mod store;
pub(crate) mod watch;

pub(crate) use games::{Executed, Games, Order};
pub(crate) use id::GameId;
pub(crate) use proposals::Proposer;
pub(crate) use record::{Entry, Head, Record, Request, Stamp};
