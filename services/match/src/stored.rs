//! The stored formats, and how a value says which version it is in.

use hoshi_go::Color;
use hoshi_store::StoreError;
use prost::Message;

#[allow(clippy::all)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/hoshi.stored.v1.rs"));
}

pub use generated::*;

const FORMAT: u8 = 1;

pub fn pack(message: &impl Message) -> Vec<u8> {
    hoshi_store::pack(FORMAT, message)
}

pub fn unpack<M: Message + Default>(bytes: &[u8]) -> Result<M, StoreError> {
    hoshi_store::unpack(FORMAT, bytes)
}

/// A choice is stored as its place in a list, which therefore only ever grows at the end.
pub fn place<T: PartialEq>(list: &[T], choice: T) -> u32 {
    list.iter().position(|other| *other == choice).map_or(u32::MAX, |place| place as u32)
}

pub fn choice<T: Copy>(list: &[T], place: u32) -> Result<T, StoreError> {
    list.get(place as usize).copied().ok_or(StoreError::TooNew("a choice"))
}

pub fn seat(color: impl Into<Option<Color>>) -> i32 {
    match color.into() {
        None => Seat::Unspecified.into(),
        Some(Color::Black) => Seat::Black.into(),
        Some(Color::White) => Seat::White.into(),
    }
}

pub fn color(stored: i32) -> Result<Color, StoreError> {
    let found = Color::BOTH.into_iter().find(|&color| seat(color) == stored);
    found.ok_or(StoreError::Damaged("a seat"))
}
