//! Warm words after a game, and the club's mood that they make.

mod api;
mod mood;
mod phrases;
mod store;

pub(crate) use phrases::{PHRASES, Phrase};
