//! Each player's unfinished games. The lobby holds only ids, and sorts them when it is read.

mod api;
mod store;

pub(crate) use api::LobbyApi;
pub(crate) use store::Lobby;
