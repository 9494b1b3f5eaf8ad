//! Stored records as each reader may see them. Every field is named, so that one which is added to
//! a record reaches nobody until it is added here.

mod moderator;
mod player;

pub use moderator::{case, event, game, sla_report, whole_case};
pub use player::{complaint, sanction};
