//! The stateless rules service.

mod api;
mod config;
mod dead_stones;
mod pool;
mod position;
mod score;
mod validate;

pub use api::Rules;
pub use config::Config;
