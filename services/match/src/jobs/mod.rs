//! The work that no call starts: beating the shards, firing timers and emptying the outboxes.
//!
//! Every pod does this for every shard, and Redis shares the work out.

mod dispatch;
pub mod gauges;
mod scheduler;
mod worker;

pub use self::dispatch::Handlers;
pub use self::scheduler::Scheduler;
pub use self::worker::Worker;
