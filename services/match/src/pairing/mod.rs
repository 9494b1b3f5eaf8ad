//! Automatic pairing. A player's own calls do the looking, so only a player who is there looks.

mod api;
mod matchmaker;
mod seek;
mod store;
