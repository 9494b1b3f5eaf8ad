//! Time: its units, the time systems, and their form in the API.

pub(crate) mod api;
mod control;
mod standstill;
mod units;

pub use control::{Remaining, TimeControl};
pub use standstill::ClockTime;
pub use units::{Millis, Moment};
