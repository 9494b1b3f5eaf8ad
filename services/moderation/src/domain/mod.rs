//! The rules of complaints, claims, deadlines and sanctions. Nothing here reads a clock, draws a
//! random number or does I/O.

mod case;
mod claim;
mod complaint;
mod direct;
mod evidence;
pub mod former;
mod mask;
pub mod phrases;
mod policy;
mod quota;
mod sanction;
pub mod sla;
#[cfg(test)]
mod tests;
mod update;
mod verdict;

pub use claim::Moderator;
pub use complaint::Filing;
pub use direct::Charge;
pub use mask::Mask;
pub use policy::Policy;
pub use sanction::Order;
pub use update::CaseUpdate;
pub use verdict::{Answer, Ruling};
