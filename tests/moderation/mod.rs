//! Complaints, the queue, deadlines and sanctions.

mod anonymity;
mod audit;
mod bounds;
mod complaints;
mod deadlines;
mod direct;
pub mod fixture;
mod queue;
mod races;
mod receivers;
mod sanctions;
mod starting;
