//! Where games are listed. Lists hold only ids; a player's unfinished games are sorted on reading.

mod api;
mod store;
