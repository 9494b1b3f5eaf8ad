//! The moderation service: anonymous complaints, the queue and its deadlines, and sanctions.

mod api;
mod background;
mod config;
mod desk;
mod domain;
mod evidence;
mod id;
mod matches;
mod metrics;
mod page;
mod service;
mod store;
mod time;
mod webhook;

pub use config::{Config, ConfigError};
pub use page::page;
pub use service::Moderation;
pub use webhook::Webhook;

/// What the benchmark needs to drive the queue with no gRPC in front of it.
pub mod bench {
    pub use crate::desk::Desk;
    pub use crate::domain::{Filing, Moderator};
    pub use crate::stored::Evidence;
}

/// The stored formats, which are also the domain's state.
#[allow(clippy::all)]
mod stored {
    include!(concat!(env!("OUT_DIR"), "/hoshi.stored.moderation.v1.rs"));
}
