//! The rules of complaints, claims, deadlines and sanctions. Nothing here reads a clock, draws a
//! random number or does I/O.

mod case;
mod claim;
mod complaint;
mod docket;
mod evidence;
mod mask;
mod policy;
mod quota;
mod sanction;
pub mod sla;
#[cfg(test)]
mod tests;
mod verdict;
pub mod words;

pub use claim::Moderator;
pub use complaint::Filing;
pub use docket::Docket;
pub use mask::Mask;
pub use policy::Policy;
pub use sanction::Order;
pub use verdict::{Answer, Ruling};
