//! The stored formats, which are generated from `proto/`, and the small values inside them.

use hoshi_go::Color;
use hoshi_proto::v1;
use hoshi_store::StoreError;

#[allow(clippy::all)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/hoshi.stored.v1.rs"));
}

pub use generated::rating_changes::Change as RatingChange;
pub use generated::*;

/// A [`RatingChange`] counts in these parts of a point.
pub const BILLION: f64 = 1e9;

/// What has become of a challenge. Its number is stored in the challenge and in feeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
pub enum ChallengeState {
    Pending = 0,
    Accepted = 1,
    Declined = 2,
    Cancelled = 3,
    Expired = 4,
}

impl From<ChallengeState> for v1::ChallengeState {
    fn from(state: ChallengeState) -> Self {
        match state {
            ChallengeState::Pending => Self::Pending,
            ChallengeState::Accepted => Self::Accepted,
            ChallengeState::Declined => Self::Declined,
            ChallengeState::Cancelled => Self::Cancelled,
            ChallengeState::Expired => Self::Expired,
        }
    }
}

impl From<RatingChange> for v1::RatingChange {
    fn from(change: RatingChange) -> Self {
        Self { before: change.before as f64 / BILLION, change: change.rating as f64 / BILLION }
    }
}

/// The variant of an enum that has this stored number.
pub fn variant<E: TryFrom<i32>>(number: u32) -> Result<E, StoreError> {
    E::try_from(number as i32).map_err(|_| StoreError::TooNew("a choice"))
}

/// A choice is stored as its place in a list, which therefore only ever grows at the end.
pub fn place<T: PartialEq>(list: &[T], choice: T) -> u32 {
    debug_assert!(list.contains(&choice), "a new choice needs a place in its list");
    list.iter().position(|other| *other == choice).map_or(u32::MAX, |place| place as u32)
}

/// The choice that has this place in its list.
pub fn choice<T: Copy>(list: &[T], place: u32) -> Result<T, StoreError> {
    list.get(place as usize).copied().ok_or(StoreError::TooNew("a choice"))
}

/// A colour, or none, as a stored `Seat`.
pub fn seat(color: impl Into<Option<Color>>) -> i32 {
    match color.into() {
        None => Seat::Unspecified.into(),
        Some(Color::Black) => Seat::Black.into(),
        Some(Color::White) => Seat::White.into(),
    }
}

/// The colour of a stored `Seat`, which must have one.
pub fn color(stored: i32) -> Result<Color, StoreError> {
    let found = Color::BOTH.into_iter().find(|&color| seat(color) == stored);
    found.ok_or(StoreError::Damaged("a seat"))
}
