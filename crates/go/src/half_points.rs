use std::fmt;
use std::ops::{Add, Neg, Sub};

/// An exact score or komi, counted in halves of a point. It prints as `7.5` or `7`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct HalfPoints(pub i32);

impl HalfPoints {
    /// No points.
    pub const ZERO: Self = Self(0);

    /// A number of whole points.
    pub fn whole(points: usize) -> Self {
        Self(i32::try_from(points).unwrap_or(i32::MAX).saturating_mul(2))
    }

    /// `None` unless `points` is a finite multiple of one half.
    pub fn from_f64(points: f64) -> Option<Self> {
        let halves = Self((points * 2.0) as i32);
        (halves.to_f64() == points).then_some(halves)
    }

    /// The value in points, which a float holds exactly.
    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / 2.0
    }
}

impl Add for HalfPoints {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for HalfPoints {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Neg for HalfPoints {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl fmt::Display for HalfPoints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f64().fmt(f)
    }
}
