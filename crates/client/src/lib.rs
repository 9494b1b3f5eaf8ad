//! Calling Hoshi: tokens, retries, streams that resume, and calls spread over processes.

mod channel;
mod client;
mod link;
mod peers;
mod retry;
mod roster;
mod watch;

pub use channel::channel;
pub use client::{Client, ClientError, Credentials, Transport};
pub use link::Link;
pub use peers::Peers;
pub use retry::retry;
pub use watch::GameWatch;
