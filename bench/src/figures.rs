//! Counts of what was right, as rows of a table and as JSON.

use std::fmt;

use serde_json::{Value, json};

/// So many out of so many.
#[derive(Clone, Copy)]
pub struct Share {
    hits: usize,
    tries: usize,
}

impl Share {
    pub fn of(outcomes: impl Iterator<Item = bool>) -> Self {
        outcomes.fold(Self { hits: 0, tries: 0 }, |Self { hits, tries }, hit| Self {
            hits: hits + usize::from(hit),
            tries: tries + 1,
        })
    }

    pub fn percent(self) -> Option<f64> {
        (self.tries > 0).then(|| 100.0 * self.hits as f64 / self.tries as f64)
    }

    pub fn json(self) -> Value {
        json!({ "count": self.hits, "of": self.tries, "percent": self.percent().map(rounded) })
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.percent() {
            Some(percent) => f.pad(&format!("{}/{} {percent:5.1}%", self.hits, self.tries)),
            None => f.pad("-"),
        }
    }
}

/// `None` for no values.
pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    let (low, high) = (values.len().checked_sub(1)? / 2, values.len() / 2);
    Some((values[low] + values[high]) / 2.0)
}

pub fn rounded(figure: f64) -> f64 {
    (figure * 100.0).round() / 100.0
}
