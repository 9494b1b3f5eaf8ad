//! Judgement about a position, beyond what the rules decide.

pub mod dead;
pub mod estimate;
mod search;
pub mod tactics;
