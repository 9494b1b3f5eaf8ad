//! Judgement about a position, beyond what the rules decide.

pub mod dead;
pub mod tactics;
