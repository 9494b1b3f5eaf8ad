//! Players: their ratings, their Authority and what they are restricted from.

mod api;
mod authority;
mod handicap;
mod ledger;
mod rating;
mod restriction;
mod store;

pub(crate) use handicap::suggest;
pub(crate) use rating::Change;
pub(crate) use store::RatingLocks;
