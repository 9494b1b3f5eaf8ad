//! Playouts, and the tree search that is built on them.

mod dice;
mod eyes;
mod few;
mod grid;
mod patterns;
mod playout;
mod policy;
mod priors;
mod reading;
mod restraint;

pub(crate) use grid::Cell;
pub(crate) use playout::Playout;
pub(crate) use reading::Reading;
