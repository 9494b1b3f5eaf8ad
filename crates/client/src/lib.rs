//! Calling Hoshi: tokens, retries and streams that resume.

mod client;
mod retry;
mod watch;

pub use client::{Client, ClientError, Credentials, Transport, channel};
pub use retry::retry;
pub use watch::GameWatch;
