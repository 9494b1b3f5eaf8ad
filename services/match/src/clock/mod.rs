//! Time: its units, the time systems, and their form in the API.

pub(crate) mod api;
mod control;
mod units;

pub use control::{Remaining, TimeControl};
pub use units::{Millis, Moment};
