//! Redis, as every service uses it: one node or a cluster, with keys in shards.

mod call;
mod census;
mod checkup;
mod command;
mod connection;
mod courier;
mod dial;
mod error;
mod format;
mod gathering;
mod line;
mod page;
mod shard;
mod subscription;
mod swap;
mod topology;
mod uptime;

pub use census::Census;
pub use connection::Redis;
pub use dial::Options;
pub use error::StoreError;
pub use format::{pack, unpack};
pub use page::Order;
pub use shard::{Shard, Shards};
pub use subscription::{Delivery, Subscriber};
pub use swap::Swap;
pub use uptime::{Reading, UPTIME_LUA, Uptime};
