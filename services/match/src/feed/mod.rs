//! What players should be told of.
//!
//! Each item goes into two Redis streams under one id: its player's, and its player's shard's,
//! which backends read.

mod api;
mod cursor;
mod item;
mod listeners;
mod news;
mod reader;
mod store;

pub(crate) use item::Item;
pub(crate) use listeners::Listeners;
pub(crate) use news::{Kind, news};
