//! Offers of a game. A challenge's game takes its id, so one challenge can make only one game.

mod actions;
mod api;
mod domain;
mod limits;
mod store;
mod view;

pub(crate) use view::news;
