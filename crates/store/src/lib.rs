//! Redis, as every service uses it: one node or a cluster, with keys in shards.

mod connection;
mod error;
mod shard;
mod subscription;
mod swap;
mod uptime;

pub use connection::Redis;
pub use error::StoreError;
pub use shard::{Shard, Shards};
pub use subscription::Delivery;
pub use swap::Swap;
pub use uptime::{Reading, UPTIME_LUA, Uptime};
